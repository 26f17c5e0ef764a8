package envtest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// A namespace that is made for one case stays for the next, so that requests in it can
// run at once. It is removed only for a request that could tell.

var errStrayNamespaces = errors.New("the webhook could see the namespaces of other cases")

// namespaceUnderTest returns the name of the Namespace that a request is about, if it is about one.
func namespaceUnderTest(request spec.Request) string {
	object := objectUnderTest(request)
	if !mentionsKind(object, "Namespace") {
		return ""
	}

	if head := jsonval.HeadOf(object); head.Kind == "Namespace" {
		return head.Name
	}
	return ""
}

// mentionsKind is the quick test for an object of another kind, so that most need not be parsed.
func mentionsKind(object json.RawMessage, kind string) bool {
	return bytes.Contains(object, []byte(strconv.Quote(kind)))
}

// strayNamespaces returns those that were made for other requests, if the webhook's program has ever read namespaces.
func (s *server) strayNamespaces(request spec.Request) []string {
	if s.program == nil || !s.gateway.HasRead(corev1.Resource("namespaces")) {
		return nil
	}

	own := lists.Map(append([]json.RawMessage{objectUnderTest(request)}, request.Given...), namespaceOf)
	return slices.DeleteFunc(s.plane.MadeNamespaces(), func(name string) bool {
		return slices.Contains(own, name) || slices.Contains(s.installedNamespaces, name)
	})
}

// removeNamespaces removes the stray ones, and one that the request will create.
func (s *stage) removeNamespaces(ctx context.Context) error {
	if !s.alone {
		return nil
	}

	for _, name := range append(s.strayNamespaces(s.request), namespaceUnderTest(s.request)) {
		if err := s.plane.RemoveNamespace(ctx, name); err != nil {
			return err
		}
	}
	return nil
}
