package admit

import (
	"context"
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/manifest"
)

// Stage is an engine's server, for the length of one request.
type Stage interface {
	// Resolve finds the resource of a kind. given says that it is wanted for a given object.
	Resolve(ctx context.Context, kind schema.GroupVersionKind, given bool) (manifest.Resource, error)
	// EnsureNamespace creates a namespace if it is missing.
	EnsureNamespace(ctx context.Context, name string) error
	// Store writes an object past admission, until the request is over, and
	// returns its resourceVersion.
	Store(ctx context.Context, object Object) (string, error)
	// Give makes an object exist, for policies and webhooks to see, until the request is over.
	Give(ctx context.Context, object Object) error
	// Send makes a call. If the call creates a given object that exists, Send
	// makes it again as [Call.AsUpdate].
	Send(ctx context.Context, call Call) (Response, error)
}

// Object is an object and its address.
type Object struct {
	Resource manifest.Resource
	// Namespace is empty if the resource has none.
	Namespace, Name string
	JSON            json.RawMessage
}

// with returns the object at the same address with other content.
func (o Object) with(content json.RawMessage) Object {
	o.JSON = content
	return o
}
