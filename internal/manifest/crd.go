package manifest

import (
	"fmt"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// Resource is one version of a kind, as a server serves it.
type Resource struct {
	schema.GroupVersionResource
	Kind       string
	Namespaced bool
	// Status and Scale say that there are those subresources.
	Status, Scale bool
	// Custom says that a CRD defines it.
	Custom bool
	// Unconverted says that stripConversion took the kind's other versions away.
	Unconverted bool
}

// GVK returns the resource's group, version and kind.
func (r Resource) GVK() schema.GroupVersionKind { return r.GroupVersion().WithKind(r.Kind) }

// Scope returns an operation on the resource, or on one of its subresources.
func (r Resource) Scope(operation spec.Operation, subresource string) spec.Scope {
	return spec.Scope{
		Operation: operation, Group: r.Group, Version: r.Version,
		Resource: strings.TrimSuffix(r.Resource+"/"+subresource, "/"),
	}
}

// Resources lists the served versions of the CRDs.
func (b *Bundle) Resources() []Resource {
	var resources []Resource
	for _, crd := range b.CRDs {
		for _, resource := range resourcesOf(crd.Value) {
			resource.Unconverted = b.lostVersions(crd.Value)
			resources = append(resources, resource)
		}
	}
	return resources
}

func resourcesOf(crd *apiextensionsv1.CustomResourceDefinition) []Resource {
	name := schema.GroupResource{Group: crd.Spec.Group, Resource: crd.Spec.Names.Plural}

	var resources []Resource
	for _, version := range crd.Spec.Versions {
		if !version.Served {
			continue
		}

		resources = append(resources, Resource{
			GroupVersionResource: name.WithVersion(version.Name),
			Kind:                 crd.Spec.Names.Kind,
			Namespaced:           crd.Spec.Scope == apiextensionsv1.NamespaceScoped,
			Status:               version.Subresources != nil && version.Subresources.Status != nil,
			Scale:                version.Subresources != nil && version.Subresources.Scale != nil,
			Custom:               true,
		})
	}
	return resources
}

// Find returns the resource of a kind.
func Find(resources []Resource, kind schema.GroupVersionKind) (Resource, error) {
	for _, resource := range resources {
		if resource.GVK() == kind {
			return resource, nil
		}
		if resource.Unconverted && resource.GVK().GroupKind() == kind.GroupKind() {
			return Resource{}, fmt.Errorf("with stripConversion the target serves %s only as %s; write the object "+
				"in that version, or run the conversion webhook on envtest", kind.Kind, resource.GroupVersion())
		}
	}

	known := lists.Map(resources, func(resource Resource) string { return kindName(resource.GVK()) })
	if near, ok := wording.Nearest(kindName(kind), known); ok {
		return Resource{}, fmt.Errorf("the target does not serve %s; did you mean %s?", kindName(kind), near)
	}
	return Resource{}, fmt.Errorf("the target does not serve %s; add its CRD to the manifests", kindName(kind))
}

// kindName returns such as "apps/v1 Deployment".
func kindName(kind schema.GroupVersionKind) string {
	return kind.GroupVersion().String() + " " + kind.Kind
}

// Converts reports whether a CRD has a conversion webhook.
func Converts(crd *apiextensionsv1.CustomResourceDefinition) bool {
	return crd.Spec.Conversion != nil && crd.Spec.Conversion.Strategy == apiextensionsv1.WebhookConverter
}

// ConversionConfig returns how a CRD's conversion webhook is addressed, if it has one.
func ConversionConfig(crd *apiextensionsv1.CustomResourceDefinition) (admissionv1.WebhookClientConfig, bool) {
	if !Converts(crd) || crd.Spec.Conversion.Webhook == nil || crd.Spec.Conversion.Webhook.ClientConfig == nil {
		return admissionv1.WebhookClientConfig{}, false
	}

	config := crd.Spec.Conversion.Webhook.ClientConfig
	service := (*admissionv1.ServiceReference)(config.Service)
	return admissionv1.WebhookClientConfig{URL: config.URL, Service: service}, true
}
