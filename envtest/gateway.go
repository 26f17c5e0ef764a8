package envtest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
)

// deliveryTimeout bounds the wait for an event that a watch may never be sent,
// since its selector leaves the object out.
const deliveryTimeout = 5 * time.Second

// gateway stands between a webhook's program and the API server. It sees when
// the program's caches are sent an object, and keeps its controllers from
// changing the objects of a case.
type gateway struct {
	server     *http.Server
	kubeconfig []byte
	lag        time.Duration
	used       atomic.Bool

	mutex   sync.Mutex
	watches map[*watch]bool
}

// watch is one open watch of the program's.
type watch struct {
	io.ReadCloser
	gateway  *gateway
	info     *request.RequestInfo
	selected bool
	// sent is what it was sent since the last write was awaited.
	sent []byte
}

func (s *server) openGateway(lag time.Duration) (*gateway, error) {
	g := &gateway{lag: cmp.Or(lag, 100*time.Millisecond), watches: map[*watch]bool{}}
	upstream, err := url.Parse(s.host)
	if err != nil {
		return nil, err
	}
	parser := &request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}
	custom, token := s.bundle.Resources(), rand.Text()
	proxy := &httputil.ReverseProxy{
		Transport: s.client.Transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(upstream)
			r.Out.Header.Del("Authorization")
			r.Out.Header.Del("Accept-Encoding")
			info, err := parser.NewRequestInfo(r.In)
			underTest := func(each manifest.Resource) bool {
				return each.Group == info.APIGroup && each.Resource == info.Resource
			}
			if err == nil && r.In.Method != http.MethodGet && slices.ContainsFunc(custom, underTest) {
				query := r.Out.URL.Query()
				query.Set("dryRun", "All")
				r.Out.URL.RawQuery = query.Encode()
			}
		},
		ModifyResponse: func(response *http.Response) error {
			if info, err := parser.NewRequestInfo(response.Request); err == nil && info.Verb == "watch" && response.StatusCode == http.StatusOK {
				query := response.Request.URL.Query()
				response.Body = g.add(&watch{ReadCloser: response.Body, gateway: g, info: info, selected: query.Get("labelSelector")+query.Get("fieldSelector") != ""})
			}
			return nil
		},
	}
	var address string
	g.server, address, err = serveLocally(s.certificate, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			http.Error(w, "this server is for the webhook under test", http.StatusUnauthorized)
			return
		}
		g.used.Store(true)
		proxy.ServeHTTP(w, r)
	}))
	if err != nil {
		return nil, err
	}
	g.kubeconfig = webhook.Kubeconfig(address, s.certificate.Cert, token)
	return g, nil
}

func (g *gateway) add(w *watch) *watch {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.watches[w] = true
	return w
}

func (w *watch) Read(data []byte) (int, error) {
	const kept = 4 << 20 // more than one event
	n, err := w.ReadCloser.Read(data)
	w.gateway.mutex.Lock()
	defer w.gateway.mutex.Unlock()
	w.sent = append(w.sent, data[:n]...)
	w.sent = w.sent[max(len(w.sent)-kept, 0):]
	return n, err
}

func (w *watch) Close() error {
	w.gateway.mutex.Lock()
	delete(w.gateway.watches, w)
	w.gateway.mutex.Unlock()
	return w.ReadCloser.Close()
}

// awaitWatchers returns once each watch of the object's kind has been sent it,
// and the program has had time to take that in.
func (g *gateway) awaitWatchers(ctx context.Context, object admit.Object) {
	if g == nil {
		return
	}
	// A name is plain text in JSON and in protobuf alike.
	name := []byte(object.Name)
	covers := func(w *watch) bool {
		return w.info.APIGroup == object.Resource.Group && w.info.Resource == object.Resource.Resource && (w.info.Namespace == "" || w.info.Namespace == object.Namespace)
	}
	for deadline := time.Now().Add(deliveryTimeout); ; time.Sleep(time.Millisecond) {
		g.mutex.Lock()
		watched, behind := false, false
		for w := range g.watches {
			watched, behind = watched || covers(w), behind || (covers(w) && !w.selected && !bytes.Contains(w.sent, name))
		}
		if behind = behind && time.Now().Before(deadline) && ctx.Err() == nil; behind {
			g.mutex.Unlock()
			continue
		}
		g.mutex.Unlock()
		if watched {
			time.Sleep(g.lag)
		}
		return
	}
}

// forget drops what the watches were sent, before a write that will be awaited.
func (g *gateway) forget() {
	if g == nil {
		return
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for w := range g.watches {
		w.sent = nil
	}
}

func (g *gateway) isUsed() bool { return g != nil && g.used.Load() }

func (g *gateway) close() {
	if g != nil {
		_ = g.server.Close() // its only error is that of a listener that is gone
	}
}
