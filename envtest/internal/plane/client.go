package plane

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
)

// ResourceOf returns a cluster-scoped built-in resource.
func ResourceOf(groupVersion schema.GroupVersion, plural, kind string) manifest.Resource {
	return manifest.Resource{GroupVersionResource: groupVersion.WithResource(plural), Kind: kind}
}

// Create posts a cluster-scoped object, and returns the server's answer. The
// apiVersion and kind are the resource's, so T may be the Go type of another version with the same fields.
func Create[T any](ctx context.Context, p *Plane, resource manifest.Resource, object *T) (*T, error) {
	sent, err := toUnstructured(resource, object)
	if err != nil {
		return nil, err
	}
	return fromUnstructured[T](p.client(resource, "").Create(ctx, sent, metav1.CreateOptions{}))
}

// UpdateStatus writes the status of a cluster-scoped object.
func UpdateStatus[T any](ctx context.Context, p *Plane, resource manifest.Resource, object *T) error {
	sent, err := toUnstructured(resource, object)
	if err != nil {
		return err
	}

	_, err = p.client(resource, "").UpdateStatus(ctx, sent, metav1.UpdateOptions{})
	return err
}

// Get reads the object at an address.
func Get[T any](ctx context.Context, p *Plane, at admit.Object) (*T, error) {
	return fromUnstructured[T](p.client(at.Resource, at.Namespace).Get(ctx, at.Name, metav1.GetOptions{}))
}

// Versions returns the resourceVersion of each object in a list, by its namespace and name.
func (p *Plane) Versions(
	ctx context.Context, resource schema.GroupVersionResource, namespace string, options metav1.ListOptions,
) (map[types.NamespacedName]string, error) {
	list, err := p.dynamic.Resource(resource).Namespace(namespace).List(ctx, options)
	if err != nil {
		return nil, err
	}

	versions := map[types.NamespacedName]string{}
	for _, item := range list.Items {
		versions[types.NamespacedName{Namespace: item.GetNamespace(), Name: item.GetName()}] = item.GetResourceVersion()
	}
	return versions, nil
}

// AwaitServed returns once a new resource can be listed.
func (p *Plane) AwaitServed(ctx context.Context, resource manifest.Resource) error {
	return Await(ctx, "a list of "+resource.GroupResource().String(), func() (bool, error) {
		_, err := p.client(resource, "").List(ctx, metav1.ListOptions{})
		if _, answered := statusOf(err); answered {
			return false, nil
		}
		return true, err
	})
}

func (p *Plane) client(resource manifest.Resource, namespace string) dynamic.ResourceInterface {
	return p.dynamic.Resource(resource.GroupVersionResource).Namespace(namespace)
}

// toUnstructured goes through jsonval so that a number in a schema keeps its spelling.
func toUnstructured[T any](resource manifest.Resource, object *T) (*unstructured.Unstructured, error) {
	raw, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}

	converted := &unstructured.Unstructured{Object: jsonval.Object(raw)}
	converted.SetGroupVersionKind(resource.GVK())
	return converted, nil
}

// fromUnstructured takes the results of a call of the dynamic client.
func fromUnstructured[T any](object *unstructured.Unstructured, err error) (*T, error) {
	if err != nil {
		return nil, err
	}

	raw, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	converted := new(T)
	return converted, json.Unmarshal(raw, converted)
}

// statusOf returns the server's answer, if that is what err is.
func statusOf(err error) (metav1.Status, bool) {
	if answered, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return answered.Status(), true
	}
	return metav1.Status{}, false
}

// isRefusal tells a verdict on a request from a server that is failing or overloaded.
func isRefusal(status metav1.Status) bool {
	return status.Code < http.StatusInternalServerError && status.Code != http.StatusTooManyRequests
}

// InstallError places an error of [Create] at the manifest that caused it. The
// result is a [manifest.Refusal] only if the server judged the manifest.
func InstallError(object manifest.Object, err error) error {
	status, answered := statusOf(err)

	switch {
	case !answered:
		return err
	case !isRefusal(status):
		return object.Node.Errorf("%s could not be installed: %w", object, err)
	case status.Code != http.StatusUnprocessableEntity || status.Details == nil || len(status.Details.Causes) == 0:
		return object.Refusal(err)
	}

	return object.Refusal(manifest.Reasons(lists.Map(status.Details.Causes, func(cause metav1.StatusCause) string {
		return strings.TrimPrefix(cause.Field+": "+cause.Message, ": ")
	})))
}

// Resolve finds the resource of a kind among the custom ones, or else among the server's own.
func (p *Plane) Resolve(
	ctx context.Context, custom []manifest.Resource, kind schema.GroupVersionKind,
) (manifest.Resource, error) {
	if resource, err := manifest.Find(custom, kind); err == nil {
		return resource, nil
	}

	builtIn, err := p.discover(ctx, kind.GroupVersion())
	if err != nil {
		return manifest.Resource{}, err
	}
	return manifest.Find(slices.Concat(custom, builtIn), kind)
}

// discover returns the resources that the server has in a group and version.
func (p *Plane) discover(ctx context.Context, groupVersion schema.GroupVersion) ([]manifest.Resource, error) {
	// An apiVersion such as "apps" reads as a version of the core group, and client-go would ask for the group.
	if groupVersion.Version == "" || (groupVersion.Group == "" && groupVersion.Version != "v1") {
		return nil, nil
	}
	if known, ok := p.builtIn.Load(groupVersion); ok {
		return known.([]manifest.Resource), nil
	}

	list, err := p.discovery.ServerResourcesForGroupVersionWithContext(ctx, groupVersion.String())
	if status, answered := statusOf(err); answered && isRefusal(status) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}

	names := lists.Map(list.APIResources, func(each metav1.APIResource) string { return each.Name })
	var resources []manifest.Resource
	for _, each := range list.APIResources {
		if isSubresource := strings.Contains(each.Name, "/"); !isSubresource {
			resources = append(resources, manifest.Resource{
				GroupVersionResource: groupVersion.WithResource(each.Name), Kind: each.Kind,
				Namespaced: each.Namespaced, Status: slices.Contains(names, each.Name+"/status"),
			})
		}
	}

	p.builtIn.Store(groupVersion, resources)
	return resources, nil
}
