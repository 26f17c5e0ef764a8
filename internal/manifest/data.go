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

// addData sorts the objects that do not configure admission into Data, Siblings,
// Certificates and Skipped. It finds no fault in what it skips, since helm would install that.
func (b *Bundle) addData(objects []Object, target spec.Target) error {
	readable := b.readableKinds()
	authorizes := b.UsesAuthorizer() != nil

	var data []Object
	for _, object := range objects {
		switch kind := object.GroupKind(); {
		case object.namesParts():
			b.addParts(object)
		case kind == certificateKind:
			b.Certificates = append(b.Certificates, object)
		case kind == serviceKind && object.Node.Get("spec", "externalName").Exists():
			b.Skipped = append(b.Skipped, object.String()) // no address in a manifest may be called
		case slices.Contains(readable, kind) || (authorizes && kind.Group == rbacv1.GroupName):
			data = append(data, object)
		case b.isSibling(object, target):
			b.Siblings = append(b.Siblings, object)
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

// readableKinds lists the kinds whose objects the target's policies or webhook may need.
func (b *Bundle) readableKinds() []schema.GroupKind {
	kinds := []schema.GroupKind{namespaceKind, serviceKind, {Kind: "ConfigMap"}, {Kind: "Secret"}}
	return append(kinds, lists.Map(b.ParamKinds(), schema.GroupVersionKind.GroupKind)...)
}

func (b *Bundle) isSibling(object Object, target spec.Target) bool {
	// Only a command is told where the server is.
	canRead := target.Webhook != nil && len(target.Webhook.Command) > 0
	defines := func(resource Resource) bool { return resource.GVK().GroupKind() == object.GroupKind() }

	return canRead && object.Name != "" && slices.ContainsFunc(b.Resources(), defines)
}

// SkipSiblings is for an engine that gives a webhook no cluster to read.
func (b *Bundle) SkipSiblings() {
	b.Skipped = append(b.Skipped, lists.Map(b.Siblings, Object.String)...)
	slices.Sort(b.Skipped)
	b.Siblings = nil
}
