package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/apiserver/pkg/endpoints/request"
)

// watch is the body of one watch of the program's. It passes on whole events, so that it can end between two.
type watch struct {
	subject
	gateway *Gateway
	cache   *cache
	// client is done if the program drops the watch, and cancel ends it from the gateway's side.
	client context.Context
	cancel context.CancelFunc

	// from is the revision after which it is sent events.
	from int64
	// fromState says that it is first sent every object, in place of a list. unsent holds
	// the resourceVersions of those still to come. Nothing acknowledges them.
	fromState bool
	unsent    map[types.NamespacedName]string
	// sent is the latest revision that it has passed on. The gateway's mutex guards it, and unsent.
	sent int64

	upstream io.Closer
	events   *json.Decoder
	unread   bytes.Buffer
}

// inJSON makes a client's Accept header ask for JSON. A client decodes by the type of the answer.
var inJSON = strings.NewReplacer(
	runtime.ContentTypeProtobuf, runtime.ContentTypeJSON, runtime.ContentTypeCBOR, runtime.ContentTypeJSON)

// prepareWatch returns the request to pass on, and what follows its answer.
func (g *Gateway) prepareWatch(r *http.Request, info *request.RequestInfo) (*http.Request, func(*http.Response) error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()

	ctx, cancel := context.WithCancel(r.Context())
	query := r.URL.Query()
	w := &watch{
		subject: subjectOf(r, info), gateway: g, client: r.Context(), cancel: cancel,
		from: revisionOf(query.Get("resourceVersion")),
	}
	g.read.Insert(w.resource.GroupResource())

	if w.from == 0 {
		w.from, w.fromState = g.lastRevision(), true

		// In any other form, a new server on an old etcd fails such a watch.
		query.Set("resourceVersion", "0")
		query.Del("allowWatchBookmarks")
	}

	query.Set("fieldSelector", g.fieldSelectorOf(w.subject))
	r.URL.RawQuery = query.Encode()
	r.Header.Set("Accept", inJSON.Replace(r.Header.Get("Accept")))
	return r.WithContext(ctx), w.follow
}

// follow puts the watch in place of the body of the server's answer.
func (w *watch) follow(response *http.Response) (err error) {
	if response.StatusCode != http.StatusOK {
		return nil
	}

	if w.fromState {
		w.unsent, err = w.gateway.plane.Versions(w.client, w.resource, w.namespace, metav1.ListOptions{
			LabelSelector: w.labelSelector, FieldSelector: response.Request.URL.Query().Get("fieldSelector"),
		})
		if err != nil {
			return err
		}
	}

	w.upstream, w.events = response.Body, json.NewDecoder(response.Body)
	response.Body = w
	w.gateway.noteWatch(w)
	return nil
}

func (w *watch) Read(data []byte) (int, error) {
	if w.unread.Len() > 0 {
		return w.unread.Read(data)
	}

	var raw json.RawMessage
	if w.events.Decode(&raw) != nil {
		w.end(false)
		return 0, io.EOF // however it ended, the program should resume
	}

	w.note(raw)
	w.unread.Write(raw)
	w.unread.WriteByte('\n')
	return w.unread.Read(data)
}

func (w *watch) note(raw json.RawMessage) {
	var event struct {
		Type   apiwatch.EventType
		Object struct {
			Metadata struct{ Namespace, Name, ResourceVersion string }
		}
	}
	_ = json.Unmarshal(raw, &event) // what is no event proves nothing

	if event.Type == apiwatch.Error {
		w.end(true)
		return
	}

	w.gateway.mutex.Lock()
	defer w.gateway.mutex.Unlock()

	metadata := event.Object.Metadata
	key := types.NamespacedName{Namespace: metadata.Namespace, Name: metadata.Name}
	revision := revisionOf(metadata.ResourceVersion)
	w.sent = max(w.sent, revision)

	if version, isUnsent := w.unsent[key]; isUnsent && revision >= revisionOf(version) {
		delete(w.unsent, key)
		w.gateway.changed = time.Now()
	}
}

// revisionOf returns zero for a resourceVersion that is empty, or that the server would refuse.
func revisionOf(resourceVersion string) int64 {
	revision, _ := strconv.ParseInt(resourceVersion, 10, 64)
	return revision
}

// end leaves the cache without a watch. It comes before the program hears of the end, and so before its next watch.
func (w *watch) end(failed bool) {
	w.gateway.mutex.Lock()
	defer w.gateway.mutex.Unlock()

	if w.cache.watch != w {
		return
	}
	w.cache.watch = nil

	// The program was trusted to take in the objects that the watch began with.
	if w.fromState && (failed || w.client.Err() != nil || len(w.unsent) > 0) {
		w.cache.position, w.cache.checked = 0, 0
	}
}

func (w *watch) Close() error {
	w.end(false)
	w.cancel()
	return w.upstream.Close()
}
