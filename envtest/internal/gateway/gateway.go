// Package gateway stands between a webhook's program and the API server. It
// keeps the program's controllers from changing the objects of a case, and sees
// when the program's watches are sent an object.
package gateway

import (
	"cmp"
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

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/internal/manifest"
)

const defaultCacheLag = 100 * time.Millisecond

var requestParser = &request.RequestInfoFactory{
	APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api"),
}

// Gateway is a proxy of the API server. A nil Gateway stands for a target with
// no program: it is never used, and has nothing to wait for.
type Gateway struct {
	// Token is the bearer token that the program must present.
	Token string
	// CacheLag is how long the program is given to take in what it was sent.
	CacheLag time.Duration

	proxy     *httputil.ReverseProxy
	upstream  *url.URL
	underTest []manifest.Resource
	used      atomic.Bool

	// mutex guards watches, and what each was sent.
	mutex   sync.Mutex
	watches sets.Set[*watch]
}

// New returns a gateway to a plane, which turns writes to the resources under test into dry runs.
func New(to *plane.Plane, underTest []manifest.Resource, cacheLag time.Duration) (*Gateway, error) {
	address, transport := to.Endpoint()
	upstream, err := url.Parse(address)
	if err != nil {
		return nil, err
	}

	g := &Gateway{
		Token: rand.Text(), CacheLag: cmp.Or(cacheLag, defaultCacheLag),
		upstream: upstream, underTest: underTest, watches: sets.New[*watch](),
	}
	g.proxy = &httputil.ReverseProxy{
		Transport: transport, Rewrite: g.rewrite, ModifyResponse: g.followWatch,
		FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
	}
	return g, nil
}

// IsUsed reports whether the program has ever called the API server.
func (g *Gateway) IsUsed() bool { return g != nil && g.used.Load() }

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "Bearer "+g.Token {
		http.Error(w, "this server is for the webhook under test", http.StatusUnauthorized)
		return
	}

	g.used.Store(true)
	g.proxy.ServeHTTP(w, r)
}

func (g *Gateway) rewrite(r *httputil.ProxyRequest) {
	r.SetURL(g.upstream)
	r.Out.Header.Del("Authorization")   // the transport has the administrator's certificate
	r.Out.Header.Del("Accept-Encoding") // a name cannot be found in a compressed watch

	if r.In.Method != http.MethodGet && g.isUnderTest(r.In) {
		query := r.Out.URL.Query()
		query.Set("dryRun", metav1.DryRunAll)
		r.Out.URL.RawQuery = query.Encode()
	}
}

func (g *Gateway) isUnderTest(r *http.Request) bool {
	info, err := requestParser.NewRequestInfo(r)
	return err == nil && slices.ContainsFunc(g.underTest, func(resource manifest.Resource) bool {
		return resource.Group == info.APIGroup && resource.Resource == info.Resource
	})
}
