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
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
)

const defaultCacheLag = 100 * time.Millisecond

var requestParser = &request.RequestInfoFactory{
	APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api"),
}

// Phase says which of the program's writes are real. The others become dry runs.
type Phase int

// The phases. In none can the program change a resource under test.
const (
	// Starting is until the first case. The program may set up what it likes.
	Starting Phase = iota
	// Serving lets it change nothing, so that no case leaves a trace.
	Serving
	// Restarting lets it write only where a new certificate's authority goes.
	Restarting
)

// Gateway is a proxy of the API server.
type Gateway struct {
	// Token is the bearer token that the program must present.
	Token string
	// CacheLag is how long the program is given to act on what it has acknowledged.
	CacheLag time.Duration

	plane     *plane.Plane
	upstream  *url.URL
	transport http.RoundTripper
	underTest []manifest.Resource
	// isLagStated says that CacheLag is the suite's own, and so holds for a cache that polls and has no watch.
	isLagStated bool

	// mutex guards the rest, and each cache.
	mutex sync.Mutex
	phase Phase
	// lastCall is zero until the program calls the API server.
	lastCall time.Time
	// read holds each resource that it has ever asked for.
	read   sets.Set[schema.GroupResource]
	caches []*cache
	// changed is when a cache last began, or caught up.
	changed time.Time
	// writes are unhook's latest, oldest first.
	writes []plane.Write
	// snapshots and habits are of what it has asked for in a plain get or list.
	snapshots map[subject]*snapshot
	habits    map[subject]habit
	// withheld is kept out of the caches. Its Name is empty if nothing is.
	withheld admit.Object
	// ownCaches holds what the program has ever watched without client-go's reflector.
	ownCaches map[subject]bool
	// resumes says that the program has acknowledged a write, and fellSilent that it has failed to.
	resumes, fellSilent bool
}

// New returns a gateway to a plane, in the phase Starting.
func New(to *plane.Plane, underTest []manifest.Resource, cacheLag time.Duration) (*Gateway, error) {
	address, transport := to.Endpoint()
	upstream, err := url.Parse(address)
	if err != nil {
		return nil, err
	}

	g := &Gateway{
		Token: rand.Text(), CacheLag: cmp.Or(cacheLag, defaultCacheLag),
		plane: to, upstream: upstream, transport: transport, underTest: underTest, isLagStated: cacheLag > 0,
		read: sets.New[schema.GroupResource](), ownCaches: map[subject]bool{},
		snapshots: map[subject]*snapshot{}, habits: map[subject]habit{},
	}
	to.Observe(g.noteWrite)
	return g, nil
}

// IsUsed reports whether the program has ever called the API server.
func (g *Gateway) IsUsed() bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return !g.lastCall.IsZero()
}

// HasRead reports whether the program has ever read a resource.
func (g *Gateway) HasRead(resource schema.GroupResource) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.read.Has(resource)
}

// Serve begins the phase Serving.
func (g *Gateway) Serve() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.phase = Serving
}

// Restart forgets the caches of a program that has been stopped, and begins the phase Restarting.
// The next program's caches are not sent withheld, nor any object of its resource and name.
func (g *Gateway) Restart(withheld admit.Object) {
	g.mutex.Lock()
	defer g.mutex.Unlock()

	g.dropSnapshots()
	g.phase, g.caches, g.withheld, g.changed = Restarting, nil, withheld, time.Now()
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "Bearer "+g.Token {
		http.Error(w, "this server is for the webhook under test", http.StatusUnauthorized)
		return
	}
	info, err := requestParser.NewRequestInfo(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}

	g.mutex.Lock()
	g.lastCall = time.Now()
	phase := g.phase
	g.mutex.Unlock()

	out := r.Clone(r.Context())
	out.Header.Del("Authorization")   // the transport has the administrator's certificate
	out.Header.Del("Accept-Encoding") // the gateway reads what a watch is sent

	var follow func(*http.Response) error
	switch {
	case !info.IsResourceRequest:
	case r.URL.Query().Has("sendInitialEvents"):
		// Most servers in use refuse this too. The client then lists, and its watch shows that it decoded the list.
		http.Error(w, "unhook serves no streaming lists; list, and then watch", http.StatusUnprocessableEntity)
		return
	case info.Verb == "watch":
		out, follow = g.prepareWatch(out, info)
	case r.Method == http.MethodGet:
		follow = g.prepareRead(out, info)
	case !g.mayWrite(phase, info):
		makeDryRun(out)
	}

	proxy := httputil.ReverseProxy{
		Transport: g.transport, Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(g.upstream) },
		ModifyResponse: follow, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
	}
	proxy.ServeHTTP(w, out)
}

func (g *Gateway) mayWrite(phase Phase, info *request.RequestInfo) bool {
	switch phase {
	case Starting:
		return !slices.ContainsFunc(g.underTest, func(resource manifest.Resource) bool {
			return resource.Group == info.APIGroup && resource.Resource == info.Resource
		})
	case Restarting:
		return info.APIGroup == admissionv1.GroupName || info.APIGroup == apiextensionsv1.GroupName
	default:
		return false
	}
}

func makeDryRun(r *http.Request) {
	query := r.URL.Query()
	query.Set("dryRun", metav1.DryRunAll)
	r.URL.RawQuery = query.Encode()

	// The server reads a delete's options from the query only if there is no body, and client-go sends one.
	if r.Method == http.MethodDelete {
		r.Body, r.ContentLength = http.NoBody, 0
	}
}
