package shipped

import (
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
)

// hook is one webhook of a registration.
type hook struct {
	// kind is the registration's.
	kind, name, path string
	service          service
	// resources are those of its rules. A knative program fills the rules in as it starts, so there may be none.
	resources []schema.GroupResource
}

type service struct{ namespace, name string }

func serviceOf(clientConfig source.Node) service {
	return service{clientConfig.Get("service", "namespace").Text(), clientConfig.Get("service", "name").Text()}
}

// PathOf returns the path that a webhook's clientConfig calls, by a Service or by a URL.
func PathOf(clientConfig source.Node) string {
	if address, err := url.Parse(clientConfig.Get("url").Text()); err == nil && address.Path != "" {
		return address.Path
	}
	return clientConfig.Get("service", "path").Text()
}

func hooksOf(objects []manifest.Object) []hook {
	var hooks []hook
	for _, registration := range lists.Filter(objects, IsRegistration) {
		for _, node := range registration.Node.Get("webhooks").Items() {
			hooks = append(hooks, hook{
				kind: registration.Kind, name: node.Get("name").Text(), resources: resourcesOf(node),
				path: PathOf(node.Get("clientConfig")), service: serviceOf(node.Get("clientConfig")),
			})
		}
	}
	return hooks
}

func resourcesOf(webhook source.Node) []schema.GroupResource {
	var resources []schema.GroupResource
	for _, rule := range webhook.Get("rules").Items() {
		for _, group := range rule.Get("apiGroups").Items() {
			for _, resource := range rule.Get("resources").Items() {
				name, _, _ := strings.Cut(resource.Text(), "/")
				resources = append(resources, schema.GroupResource{Group: group.Text(), Resource: name})
			}
		}
	}
	return resources
}

func isCustom(resource schema.GroupResource) bool {
	return resource.Group != "*" && !scheme.Scheme.IsGroupRegistered(resource.Group)
}

// matches reports whether a rule names a CRD's group, and its resource. A hook with no rules is named for its group.
func (h hook) matches(crd manifest.Object) bool {
	plural, group, _ := strings.Cut(crd.Name, ".")
	if h.resources == nil {
		return strings.HasSuffix(h.name, "."+group)
	}

	return slices.ContainsFunc(h.resources, func(r schema.GroupResource) bool {
		return r.Group == group && (r.Resource == plural || r.Resource == "*")
	})
}

// isFor returns a test for the CRDs that any of the hooks matches.
func isFor(hooks []hook) func(manifest.Object) bool {
	return func(object manifest.Object) bool {
		return IsCRD(object) && slices.ContainsFunc(hooks, func(h hook) bool { return h.matches(object) })
	}
}

// isLike reports whether two hooks are one, as two renderings have it. A name or a path is not enough,
// since many programs have /validate; nor is a built-in resource, since many watch Pods.
func (h hook) isLike(other hook) bool {
	isShared := func(resource schema.GroupResource) bool { return slices.Contains(other.resources, resource) }
	shared := lists.Filter(h.resources, isShared)

	switch {
	case h.kind != other.kind:
		return false
	case h.resources == nil || other.resources == nil:
		return h.name == other.name
	}
	return slices.ContainsFunc(shared, isCustom) || (shared != nil && (h.name == other.name || h.path == other.path))
}

// missingFrom returns the hooks that have no like among the others.
func missingFrom(others, hooks []hook) []hook {
	return lists.Filter(hooks, func(h hook) bool { return !slices.ContainsFunc(others, h.isLike) })
}

// hooksOnCRDs counts those that are for the component's own CRDs, or may be.
func (c *Component) hooksOnCRDs() int {
	own := lists.Filter(c.Objects, IsCRD)
	return len(lists.Filter(hooksOf(c.Objects), func(h hook) bool {
		return h.resources == nil || slices.ContainsFunc(own, h.matches)
	}))
}

// workloadBehind returns the name of what a Service selects, or "" if the objects do not say.
func workloadBehind(wanted service, objects []manifest.Object) string {
	at := slices.IndexFunc(objects, func(object manifest.Object) bool {
		isThere := object.Namespace == wanted.namespace || object.Namespace == ""
		return object.Kind == "Service" && object.Name == wanted.name && isThere
	})
	if at < 0 {
		return ""
	}

	selector, _ := objects[at].Node.Get("spec", "selector").Entries() // with none, it selects nothing
	for _, workload := range lists.Filter(objects, isWorkload) {
		labels := workload.Node.Get("spec", "template", "metadata", "labels")
		differs := func(label source.Entry) bool { return labels.Get(label.Key).Text() != label.Value.Text() }

		isSelected := len(selector) > 0 && !slices.ContainsFunc(selector, differs)
		if isSelected && workload.Namespace == objects[at].Namespace {
			return workload.Name
		}
	}
	return ""
}
