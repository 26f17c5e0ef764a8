package plane

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/unhook/unhook/internal/admit"
)

// callTimeout is beyond the server's own limit on a request.
const callTimeout = 90 * time.Second

var errLost = errors.New("the API server has stopped")

// link carries every request to the API server. It waits out the 503 that a
// server gives while it takes in a new CRD, and notices a server that has died.
type link struct {
	host      string
	transport *http.Transport
	etcd      *clientv3.Client

	// lost says that the API server stopped answering.
	lost atomic.Bool
	// unavailable says that a 503 has outlasted a wait, so that no other is waited for.
	unavailable atomic.Bool
}

// answer is an HTTP response that has been read to its end.
type answer struct {
	http *http.Response
	admit.Response
}

// Send makes a dry run.
func (p *Plane) Send(ctx context.Context, call admit.Call) (admit.Response, error) {
	request, err := call.Request(ctx, p.link.host)
	if err != nil {
		return admit.Response{}, err
	}

	got, err := p.link.send(request)
	return got.Response, err
}

// RoundTrip lets client-go use the link.
func (l *link) RoundTrip(request *http.Request) (*http.Response, error) {
	got, err := l.send(request)
	if err != nil {
		return nil, err
	}

	// A new CRD's first list is told to come back in a second, which client-go
	// would sleep through. Polling takes a few milliseconds.
	got.http.Header.Del("Retry-After")
	got.http.Body = io.NopCloser(bytes.NewReader(got.Body))
	return got.http, nil
}

// send makes a request, and again while the answer is a 503 that may pass.
func (l *link) send(request *http.Request) (answer, error) {
	ctx := request.Context()

	var got answer
	err := Await(ctx, "an answer other than 503", func() (_ bool, err error) {
		got, err = l.sendOnce(request)
		return !l.mayPass(got), err
	})

	if err != nil && l.mayPass(got) && ctx.Err() == nil {
		l.unavailable.Store(true)
		return got, nil
	}
	return got, err
}

func (l *link) mayPass(got answer) bool {
	return got.Code == http.StatusServiceUnavailable && !got.DeniedByWebhook() && !l.unavailable.Load()
}

// sendOnce keeps a dead server from costing every further case a timeout.
func (l *link) sendOnce(request *http.Request) (answer, error) {
	if l.lost.Load() {
		return answer{}, errLost
	}

	ctx := request.Context()
	got, err := l.exchange(request, callTimeout)

	suspect := err != nil || got.Code == http.StatusInternalServerError || got.Code == http.StatusGatewayTimeout
	if suspect && !l.isAlive(ctx) && ctx.Err() == nil {
		l.lost.Store(true)
		return answer{}, errLost
	}
	return got, err
}

func (l *link) isAlive(ctx context.Context) bool {
	const timeout = waitTimeout / 2
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	ping, err := http.NewRequestWithContext(ctx, http.MethodGet, l.host+"/healthz/ping", nil)
	if err != nil {
		return false
	}
	if _, err := l.exchange(ping, timeout); err != nil {
		return false
	}

	_, err = l.etcd.Get(ctx, "/")
	return err == nil
}

// exchange sends a copy of the request, so that it can be sent again.
func (l *link) exchange(request *http.Request, timeout time.Duration) (answer, error) {
	ctx, cancel := context.WithTimeout(request.Context(), timeout)
	defer cancel()

	request = request.WithContext(ctx)
	if request.GetBody != nil {
		body, err := request.GetBody()
		if err != nil {
			return answer{}, err
		}
		request.Body = body
	}

	response, err := l.transport.RoundTrip(request)
	if err != nil {
		return answer{}, err
	}
	defer func() { _ = response.Body.Close() }()

	body, err := io.ReadAll(response.Body)
	if err != nil {
		return answer{}, err
	}
	return answer{http: new(*response), Response: admit.NewResponse(response.StatusCode, response.Header, body)}, nil
}
