package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"

	"github.com/unhook/unhook/internal/limited"
)

// MaxAnswerSize bounds a webhook's answer. The API server takes objects of 3 MiB.
const MaxAnswerSize = 16 << 20

// ServeHTTP passes a review on, so that many servers can share one running webhook.
func (b *Backend) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	serve(w, request, func(review []byte) ([]byte, error) {
		return b.call(request.Context(), request.URL.EscapedPath(), review)
	})
}

// serve writes the answer to a review, or its failure as a bad gateway.
func serve(w http.ResponseWriter, request *http.Request, answerTo func(review []byte) ([]byte, error)) {
	review, err := io.ReadAll(io.LimitReader(request.Body, MaxAnswerSize))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}

	answer, err := answerTo(review)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}

	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(answer) // the caller sees a short answer as a failure
}

// call posts a review, and returns the answer.
func (b *Backend) call(ctx context.Context, path string, review []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, b.url+path, bytes.NewReader(review))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{
		"Content-Type": {"application/json"},
		"Accept":       {"application/json"},
		// This is not sent. It lets the transport post again if the webhook had closed an idle connection.
		"Idempotency-Key": nil,
	}

	send := b.sendOverNetwork
	if b.handler != nil {
		send = b.sendToHandler
	}

	body := &limited.Buffer{Max: MaxAnswerSize}
	code, err := send(request, body)
	if err != nil && !errors.Is(err, limited.ErrTooLarge) {
		return nil, err
	}

	answer, err := body.Bytes()
	switch {
	case err != nil:
		return nil, fmt.Errorf("its answer is larger than the limit of %d MiB", MaxAnswerSize>>20)
	case code != http.StatusOK:
		return nil, fmt.Errorf("it answered HTTP %d at %s: %.200q", code, path, bytes.TrimSpace(answer))
	}
	return answer, nil
}

func (b *Backend) sendOverNetwork(request *http.Request, body io.Writer) (code int, err error) {
	response, err := b.transport.RoundTrip(request)
	if err != nil {
		return 0, b.explain(request.Context(), err)
	}
	defer func() { _ = response.Body.Close() }()

	_, err = io.Copy(body, response.Body)
	if err != nil && !errors.Is(err, limited.ErrTooLarge) {
		return 0, b.explain(request.Context(), err)
	}
	return response.StatusCode, err
}

// explain words the failure of a connection, in the same way on every run.
func (b *Backend) explain(ctx context.Context, err error) error {
	if ctx.Err() == nil && b.program != nil && b.program.isExiting() {
		return fmt.Errorf("it %s", b.program.describeExit())
	}

	if network, ok := errors.AsType[*net.OpError](err); ok {
		err = network.Err // its addresses differ from run to run
	}
	if errors.Is(err, io.EOF) {
		return errors.New("it closed the connection with no answer, as a Go server does after a panic")
	}
	return err
}

// sendToHandler runs the handler in a goroutine of its own, since it may hang, panic
// or call runtime.Goexit. One that hangs is left behind, and may still write to body.
func (b *Backend) sendToHandler(request *http.Request, body io.Writer) (code int, err error) {
	writer := answerWriter{head: httptest.NewRecorder(), Writer: body}

	done := make(chan error, 1)
	go func() {
		failure := errors.New("its goroutine exited")
		defer func() {
			if reason := recover(); reason != nil {
				failure = fmt.Errorf("it panicked: %v", reason)
			}
			done <- failure
		}()

		b.handler.ServeHTTP(writer, request)
		failure = nil
	}()

	select {
	case err := <-done:
		return writer.head.Code, err
	case <-request.Context().Done():
		return 0, request.Context().Err()
	}
}

// answerWriter is a response writer whose body goes to a writer with a limit.
type answerWriter struct {
	head *httptest.ResponseRecorder
	io.Writer
}

func (w answerWriter) Header() http.Header  { return w.head.Header() }
func (w answerWriter) WriteHeader(code int) { w.head.WriteHeader(code) }
