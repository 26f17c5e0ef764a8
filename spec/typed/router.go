package typed

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/subresource"
)

// router passes each call to its hook. One path may serve several resources.
type router map[address]route

type address struct {
	path     string
	resource schema.GroupVersionResource
}

func (routes router) add(to route) error {
	at := address{to.Path, to.resource.GroupVersionResource}
	if _, taken := routes[at]; taken {
		return fmt.Errorf("two hooks for %s are at %s; give each a Path of its own", to.Kind.Kind, at.path)
	}

	routes[at] = to
	return nil
}

func (routes router) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	var review admissionv1.AdmissionReview
	body, err := io.ReadAll(request.Body)
	if err != nil || json.Unmarshal(body, &review) != nil || review.Request == nil || review.Kind != "AdmissionReview" {
		http.Error(w, "hooks do not convert; set the target's StripConversion", http.StatusBadRequest)
		return
	}
	request.Body = io.NopCloser(bytes.NewReader(body))

	asked := review.Request
	to, found := routes[address{path.Clean("/" + request.URL.Path), schema.GroupVersionResource(asked.Resource)}]

	switch {
	case !found:
		http.Error(w, "no hook was given for this webhook of "+asked.Resource.Resource+"; add one", http.StatusNotFound)
	case to.probesStatus && asked.SubResource == subresource.Status:
		probeStatus(to.Handler, w, request)
	default:
		to.Handler.ServeHTTP(w, request)
	}
}

// probeStatus passes on a hook's answer to a write of the status only if it is as good as no call.
func probeStatus(handler http.Handler, w http.ResponseWriter, request *http.Request) {
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, request)

	var review admissionv1.AdmissionReview
	if json.Unmarshal(answer.Body.Bytes(), &review) == nil && review.Response != nil && matters(review.Response) {
		http.Error(w, "the hook objects to this write of the status, or changes it, and may not be registered "+
			"for that; set its Subresources to an empty list, or list status", http.StatusNotImplemented)
		return
	}

	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w) // the caller sees a short answer as a failure
}

// matters reports whether a response does anything to a write of the status, which takes no other field.
func matters(response *admissionv1.AdmissionResponse) bool {
	var patch []struct{ Path string }
	_ = json.Unmarshal(response.Patch, &patch) // the server refuses a bad one

	changesStatus := slices.ContainsFunc(patch, func(operation struct{ Path string }) bool {
		return operation.Path == "" || strings.HasPrefix(operation.Path+"/", "/status/")
	})
	return !response.Allowed || len(response.Warnings) > 0 || changesStatus
}
