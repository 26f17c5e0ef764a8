package gateway

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/unhook/unhook/internal/admit"
)

const (
	// deliveryTimeout bounds the wait for an event that a watch may never be sent.
	deliveryTimeout = 5 * time.Second
	// keptBytes of each watch are searched, which is more than one event.
	keptBytes = 4 << 20
)

// watch is the body of one open watch of the program's.
type watch struct {
	io.ReadCloser
	gateway *Gateway
	info    *request.RequestInfo
	// selective says that it has a selector, and so may never be sent an object.
	selective bool
	// sent is what it was sent since the last Reset.
	sent []byte
}

// followWatch makes the gateway see what a watch is sent.
func (g *Gateway) followWatch(response *http.Response) error {
	info, err := requestParser.NewRequestInfo(response.Request)
	if err == nil && info.Verb == "watch" && response.StatusCode == http.StatusOK {
		query := response.Request.URL.Query()
		selective := query.Get("labelSelector") != "" || query.Get("fieldSelector") != ""
		w := &watch{ReadCloser: response.Body, gateway: g, info: info, selective: selective}
		response.Body = w

		g.mutex.Lock()
		defer g.mutex.Unlock()
		g.watches.Insert(w)
	}
	return nil
}

func (w *watch) Read(data []byte) (int, error) {
	n, err := w.ReadCloser.Read(data)

	w.gateway.mutex.Lock()
	defer w.gateway.mutex.Unlock()
	w.sent = append(w.sent, data[:n]...)
	w.sent = w.sent[max(len(w.sent)-keptBytes, 0):]
	return n, err
}

func (w *watch) Close() error {
	w.gateway.mutex.Lock()
	w.gateway.watches.Delete(w)
	w.gateway.mutex.Unlock()

	return w.ReadCloser.Close()
}

func (w *watch) covers(object admit.Object) bool {
	return w.info.APIGroup == object.Resource.Group && w.info.Resource == object.Resource.Resource &&
		(w.info.Namespace == "" || w.info.Namespace == object.Namespace)
}

// Reset drops what the watches were sent. It goes before a write that will be awaited.
func (g *Gateway) Reset() {
	if g == nil {
		return
	}

	g.mutex.Lock()
	defer g.mutex.Unlock()
	for w := range g.watches {
		w.sent = nil
	}
}

// AwaitDelivery returns once each watch of the object's resource has been sent
// it, and the program has had time to take that in.
func (g *Gateway) AwaitDelivery(ctx context.Context, object admit.Object) {
	if g == nil {
		return
	}

	var watched, pending bool
	delivered := func(context.Context) (bool, error) {
		watched, pending = g.deliveryOf(object)
		return !pending, nil
	}
	// A watch may rightly stay silent, as one of a single other name does, so a timeout is no error.
	_ = wait.PollUntilContextTimeout(ctx, time.Millisecond, deliveryTimeout, true, delivered)

	if watched {
		time.Sleep(g.CacheLag)
	}
}

// deliveryOf reports whether any watch covers the object, and whether one that must be sent it has not been.
func (g *Gateway) deliveryOf(object admit.Object) (watched, pending bool) {
	g.mutex.Lock()
	defer g.mutex.Unlock()

	for w := range g.watches {
		if w.covers(object) {
			// A name is plain text in JSON and in protobuf alike.
			watched = true
			pending = pending || (!w.selective && !bytes.Contains(w.sent, []byte(object.Name)))
		}
	}
	return watched, pending
}
