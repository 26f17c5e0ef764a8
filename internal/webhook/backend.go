package webhook

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/unhook/unhook/internal/limited"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// MaxAnswerSize bounds a webhook's answer. The API server takes objects of 3 MiB.
const MaxAnswerSize = 16 << 20

// Backend is a target's own webhook.
type Backend struct {
	handler   http.Handler
	url       string
	transport *http.Transport
	program   *program
	decoy     *decoy
}

// Cluster is what an engine offers a webhook's command.
type Cluster struct {
	// Kubeconfig is the content of the file that KUBECONFIG names.
	Kubeconfig []byte
	// Certificate is put where the program looks for one, for Names.
	Certificate Certificate
	Names       []string
	// OwnAuthorities returns the authorities that a program which issues its own
	// certificate has written into its registrations, or why they are not ready.
	OwnAuthorities func(context.Context) ([]byte, error)
}

// Start returns once the target's webhook can be called.
func Start(ctx context.Context, target spec.Target, cluster Cluster) (*Backend, error) {
	w := target.Webhook
	if w.Handler != nil {
		return &Backend{handler: w.Handler}, nil
	}
	if w.URL != "" {
		authority, err := source.ReadFile(w.CAFile)
		if err != nil {
			return nil, err
		}
		if !x509.NewCertPool().AppendCertsFromPEM(authority) {
			return nil, fmt.Errorf("%s holds no PEM certificate", w.CAFile)
		}
		return &Backend{url: strings.TrimSuffix(w.URL, "/"), transport: transport(clientConfig(authority, ""))}, nil
	}
	p, err := startProgram(ctx, target, cluster)
	if err != nil {
		return nil, err
	}
	config, err := p.awaitServing(ctx, cluster)
	if err != nil {
		return nil, errors.Join(err, p.stop())
	}
	return &Backend{url: "https://" + p.address, transport: transport(config), program: p}, nil
}

func clientConfig(authorities []byte, name string) *tls.Config {
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM(authorities)
	return &tls.Config{RootCAs: pool, ServerName: name, MinVersion: tls.VersionTLS12}
}

// transport takes no proxy from the environment, and follows no redirect.
func transport(config *tls.Config) *http.Transport {
	return &http.Transport{TLSClientConfig: config, MaxIdleConnsPerHost: 64, DisableCompression: true}
}

// Close stops the webhook. If its program died by itself, it says so.
func (b *Backend) Close() error {
	if b == nil || b.transport == nil {
		return nil
	}
	b.transport.CloseIdleConnections()
	if b.program == nil {
		return nil
	}
	if b.decoy != nil {
		defer b.decoy.close()
	}
	var died error
	if b.program.hasExited() {
		died = fmt.Errorf("the webhook %s during the run; %s", b.program.exit(), b.program.output)
	}
	return errors.Join(died, b.program.stop())
}

// call posts a review, and returns the answer.
func (b *Backend) call(ctx context.Context, path string, review []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, cmp.Or(b.url, "https://localhost")+path, bytes.NewReader(review))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}, "Idempotency-Key": nil}
	send := b.overNetwork
	if b.handler != nil {
		send = b.inProcess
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

func (b *Backend) overNetwork(request *http.Request, body io.Writer) (int, error) {
	response, err := b.transport.RoundTrip(request)
	if err == nil {
		defer func() { _ = response.Body.Close() }()
		if _, err = io.Copy(body, response.Body); err == nil || errors.Is(err, limited.ErrTooLarge) {
			return response.StatusCode, err
		}
	}
	if request.Context().Err() == nil && b.program != nil && b.program.isExiting() {
		return 0, fmt.Errorf("it %s", b.program.exit())
	}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		err = network.Err // its addresses differ from run to run
	}
	if errors.Is(err, io.EOF) {
		err = errors.New("it closed the connection with no answer, as a Go server does after a panic")
	}
	return 0, err
}

func (b *Backend) inProcess(request *http.Request, body io.Writer) (int, error) {
	writer := answerWriter{httptest.NewRecorder(), body}
	done := make(chan error, 1)
	go func() {
		err := errors.New("its goroutine exited")
		defer func() {
			if reason := recover(); reason != nil {
				err = fmt.Errorf("it panicked: %v", reason)
			}
			done <- err
		}()
		b.handler.ServeHTTP(writer, request)
		err = nil
	}()
	select {
	case err := <-done:
		return writer.head.Code, err
	case <-request.Context().Done():
		return 0, request.Context().Err()
	}
}

// answerWriter keeps a handler's answer within its limit.
type answerWriter struct {
	head *httptest.ResponseRecorder
	io.Writer
}

func (w answerWriter) Header() http.Header  { return w.head.Header() }
func (w answerWriter) WriteHeader(code int) { w.head.WriteHeader(code) }
