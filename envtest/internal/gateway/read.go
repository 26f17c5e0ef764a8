package gateway

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/unhook/unhook/internal/admit"
)

// subject is what a list or a watch asks for.
type subject struct {
	resource                     schema.GroupVersionResource
	namespace                    string
	labelSelector, fieldSelector string
	metadataOnly                 bool
}

func subjectOf(r *http.Request, info *request.RequestInfo) subject {
	query := r.URL.Query()
	s := subject{
		resource:  schema.GroupVersionResource{Group: info.APIGroup, Version: info.APIVersion, Resource: info.Resource},
		namespace: info.Namespace, labelSelector: query.Get("labelSelector"), fieldSelector: query.Get("fieldSelector"),
		metadataOnly: strings.Contains(r.Header.Get("Accept"), "as=PartialObjectMetadata"),
	}

	// The older form of a watch has the name in its path.
	if info.Name != "" && s.fieldSelector == "" {
		s.fieldSelector = fields.OneTermEqualSelector(metav1.ObjectNameField, info.Name).String()
	}
	return s
}

// covers reports whether the object is of the subject's resource and namespace. The selectors may still leave it out.
func (s subject) covers(object admit.Object) bool {
	// A get of a Namespace is parsed as being in that namespace.
	return s.resource.GroupResource() == object.Resource.GroupResource() &&
		(s.namespace == "" || object.Namespace == "" || s.namespace == object.Namespace)
}

// withTerm returns a field selector that has one more term.
func withTerm(selector string, term fields.Selector) string {
	return strings.TrimPrefix(selector+","+term.String(), ",")
}

// prepareRead makes a get or a list consistent. It returns what notes the answer.
func (g *Gateway) prepareRead(r *http.Request, info *request.RequestInfo) (follow func(*http.Response) error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()

	query, of := r.URL.Query(), subjectOf(r, info)
	g.read.Insert(of.resource.GroupResource())

	if info.Verb == "list" && g.fillsCache(of, query) {
		byReflector := isReflectorsList(query)
		follow = func(response *http.Response) error {
			if response.StatusCode == http.StatusOK {
				g.noteList(of, byReflector)
			}
			return nil
		}
		query.Set("fieldSelector", g.fieldSelectorOf(of))
	} else if query.Get("continue") == "" { // a later page is as old as the first
		asked, revision := time.Now(), g.lastRevision()
		follow = func(response *http.Response) error {
			if response.StatusCode == http.StatusOK || response.StatusCode == http.StatusNotFound {
				g.noteRead(of, asked, revision)
			}
			return nil
		}
	}

	// With a resourceVersion the server may answer out of its own cache, which can be behind too.
	if query.Get("resourceVersionMatch") != string(metav1.ResourceVersionMatchExact) {
		query.Del("resourceVersion")
		query.Del("resourceVersionMatch")
	}

	r.URL.RawQuery = query.Encode()
	return follow
}

// fieldSelectorOf returns that of a cache, with what is withheld left out. The mutex must be held.
func (g *Gateway) fieldSelectorOf(of subject) string {
	if g.withheld.Name == "" || !of.covers(g.withheld) {
		return of.fieldSelector
	}
	return withTerm(of.fieldSelector, fields.OneTermNotEqualSelector(metav1.ObjectNameField, g.withheld.Name))
}

// isReflectorsList knows the first list of client-go's informers, by its options.
func isReflectorsList(query url.Values) bool {
	return query.Get("resourceVersion") == "0" && query.Get("limit") == "500"
}
