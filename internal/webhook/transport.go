package webhook

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/unhook/unhook/internal/limited"
)

// MaxAnswerSize bounds a webhook's answer. The API server takes objects of 3 MiB.
const MaxAnswerSize = 16 << 20

var errTooLarge = fmt.Errorf("its answer is larger than the limit of %d MiB", MaxAnswerSize>>20)

// brokenError is the failure of a webhook that took a call and gave no answer, which is how a panic looks.
type brokenError struct{ error }

// ServeHTTP passes a call on, so that many servers can share one running webhook.
func (b *Backend) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	onward := request.Clone(request.Context())
	onward.RequestURI = ""

	response, err := b.RoundTrip(onward)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}

	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.StatusCode)
	_, _ = io.Copy(w, response.Body) // the caller sees a short answer as a failure
}

// RoundTrip sends a request to the webhook, whatever host it names, and reads the whole answer.
func (b *Backend) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Accept-Encoding", "gzip")

	send := b.sendOverNetwork
	if b.handler != nil {
		send = b.sendToHandler
	}
	response, body, err := send(request)
	if err != nil {
		return nil, err
	}

	if strings.EqualFold(response.Header.Get("Content-Encoding"), "gzip") {
		body, err = gunzip(body)
		response.Header.Del("Content-Encoding")
	}
	if err != nil {
		return nil, err
	}

	response.Header.Del("Content-Length")
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	response.Request = request
	return response, nil
}

func gunzip(packed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, fmt.Errorf("its answer is said to be compressed, and is not: %w", err)
	}
	return readAnswer(reader)
}

func readAnswer(reader io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(reader, MaxAnswerSize+1))
	if len(body) > MaxAnswerSize {
		return nil, errTooLarge
	}
	return body, err
}

func (b *Backend) sendOverNetwork(request *http.Request) (*http.Response, []byte, error) {
	if request.Host == "" {
		request.Host = request.URL.Host
	}
	request.URL.Scheme, request.URL.Host = "https", b.address

	response, err := b.transport.RoundTrip(request)
	if err != nil {
		return nil, nil, b.explain(request.Context(), err)
	}
	defer func() { _ = response.Body.Close() }()

	body, err := readAnswer(response.Body)
	if err != nil && !errors.Is(err, errTooLarge) {
		err = b.explain(request.Context(), err)
	}
	return response, body, err
}

// explain words the failure of a connection, in the same way on every run.
func (b *Backend) explain(ctx context.Context, err error) error {
	if ctx.Err() == nil && b.program != nil && b.program.isExiting() {
		return brokenError{fmt.Errorf("it %s", b.program.describeExit())}
	}

	if network, ok := errors.AsType[*net.OpError](err); ok {
		err = network.Err // its addresses differ from run to run
	}
	if errors.Is(err, io.EOF) {
		err = errors.New("it closed the connection with no answer, as a Go server does after a panic")
	}
	return brokenError{err}
}

// sendToHandler runs the handler in a goroutine of its own, since it may hang, panic
// or call runtime.Goexit. One that hangs is left behind.
func (b *Backend) sendToHandler(request *http.Request) (*http.Response, []byte, error) {
	ctx := request.Context()
	writer := &answerWriter{head: httptest.NewRecorder(), body: limited.Buffer{Max: MaxAnswerSize}}

	done := make(chan error, 1)
	go func() {
		failure := errors.New("its goroutine exited")
		defer func() {
			if reason := recover(); reason != nil {
				notePanic(ctx, reason)
				failure = brokenError{fmt.Errorf("it panicked: %v", reason)}
			}
			done <- failure
		}()

		b.handler.ServeHTTP(writer, asReceived(request))
		failure = nil
	}()

	select {
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	case err := <-done:
		if err != nil {
			return nil, nil, err
		}
	}

	body, err := writer.body.Bytes()
	if err != nil {
		return nil, nil, errTooLarge
	}
	return writer.head.Result(), body, nil
}

// asReceived returns a client's request as a server hands it to a handler.
func asReceived(sent *http.Request) *http.Request {
	received := sent.Clone(sent.Context())
	received.Host, received.RequestURI = sent.URL.Host, sent.URL.RequestURI()
	received.URL.Scheme, received.URL.Host = "", ""
	if received.Body == nil {
		received.Body = http.NoBody
	}
	return received
}

// answerWriter is a response writer whose body has a limit.
type answerWriter struct {
	head *httptest.ResponseRecorder
	body limited.Buffer
}

func (w *answerWriter) Header() http.Header { return w.head.Header() }
func (w *answerWriter) Flush()              { w.WriteHeader(http.StatusOK) }

func (w *answerWriter) WriteHeader(code int) {
	if code >= http.StatusOK { // a client passes over the informational ones
		w.head.WriteHeader(code)
	}
}

func (w *answerWriter) Write(data []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	if w.head.Code == http.StatusNoContent {
		return 0, http.ErrBodyNotAllowed
	}
	return w.body.Write(data)
}
