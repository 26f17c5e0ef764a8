package manifest

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

var (
	namespaceKind   = schema.GroupKind{Kind: "Namespace"}
	serviceKind     = schema.GroupKind{Kind: "Service"}
	certificateKind = schema.GroupKind{Group: "cert-manager.io", Kind: "Certificate"}
)

// addData sorts the objects that do not configure admission into Data, Certificates and
// Skipped. It finds no fault in what it skips, since helm would install that.
func (b *Bundle) addData(objects []Object, target spec.Target) error {
	readable := b.readableKinds(target)
	authorizes := b.UsesAuthorizer() != nil

	var data []Object
	for _, object := range objects {
		switch kind := object.GroupKind(); {
		case kind == certificateKind:
			b.Certificates = append(b.Certificates, object)
		case kind == serviceKind && object.Node.Get("spec", "externalName").Exists():
			b.Skipped = append(b.Skipped, object.String()) // no address in a manifest may be called
		case slices.Contains(readable, kind) || (authorizes && kind.Group == rbacv1.GroupName):
			data = append(data, object)
		default:
			b.Skipped = append(b.Skipped, object.String())
		}
	}
	slices.Sort(b.Skipped)

	data, err := distinct(data)
	b.Data = slices.Concat(
		lists.Filter(data, func(object Object) bool { return object.GroupKind() == namespaceKind }),
		lists.Filter(data, func(object Object) bool { return object.GroupKind() != namespaceKind }),
	)

	errs := []error{err}
	for _, object := range b.Data {
		if object.GroupKind() != serviceKind { // charts do repeat its labels, and nothing reads them
			errs = append(errs, object.jsonErr)
		}
	}
	return source.Sorted(errs...)
}

// readableKinds lists the kinds whose objects the target's policies or webhook may read.
func (b *Bundle) readableKinds(target spec.Target) []schema.GroupKind {
	kinds := []schema.GroupKind{namespaceKind, serviceKind, {Kind: "ConfigMap"}, {Kind: "Secret"}}
	kinds = append(kinds, lists.Map(b.ParamKinds(), schema.GroupVersionKind.GroupKind)...)

	// Only a command is told where the server is. It may list an object's siblings,
	// as a webhook that keeps a field unique does.
	if target.Webhook != nil && len(target.Webhook.Command) > 0 {
		for _, resource := range b.Resources() {
			kinds = append(kinds, resource.GVK().GroupKind())
		}
	}
	return kinds
}
