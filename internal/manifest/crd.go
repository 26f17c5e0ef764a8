package manifest

import (
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/wording"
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
}

// Resources lists the served versions of the CRDs.
func (b *Bundle) Resources() []Resource {
	var resources []Resource
	for _, each := range b.CRDs {
		crd := each.Value.Spec
		for _, version := range crd.Versions {
			if version.Served {
				resources = append(resources, Resource{
					GroupVersionResource: schema.GroupVersionResource{Group: crd.Group, Version: version.Name, Resource: crd.Names.Plural},
					Kind:                 crd.Names.Kind, Namespaced: crd.Scope == apiextensionsv1.NamespaceScoped, Custom: true,
					Status: version.Subresources != nil && version.Subresources.Status != nil,
					Scale:  version.Subresources != nil && version.Subresources.Scale != nil,
				})
			}
		}
	}
	return resources
}

// GVK returns the resource's group, version and kind.
func (r Resource) GVK() schema.GroupVersionKind { return r.GroupVersion().WithKind(r.Kind) }

// Find returns the resource of a kind.
func Find(resources []Resource, kind schema.GroupVersionKind) (Resource, error) {
	if i := slices.IndexFunc(resources, func(r Resource) bool { return r.GVK() == kind }); i >= 0 {
		return resources[i], nil
	}
	name := func(kind schema.GroupVersionKind) string { return kind.GroupVersion().String() + " " + kind.Kind }
	var names []string
	for _, resource := range resources {
		names = append(names, name(resource.GVK()))
	}
	if near, ok := wording.Nearest(name(kind), names); ok {
		return Resource{}, fmt.Errorf("the target does not serve %s; did you mean %s?", name(kind), near)
	}
	return Resource{}, fmt.Errorf("the target does not serve %s; add its CRD to the manifests", name(kind))
}

// Converts reports whether a CRD has a conversion webhook.
func Converts(crd *apiextensionsv1.CustomResourceDefinition) bool {
	return crd.Spec.Conversion != nil && crd.Spec.Conversion.Strategy == apiextensionsv1.WebhookConverter
}

// WalkSchemas visits every schema in a CRD, which visit may change. A path is a
// list of property names, with "*" for the items of a list or the values of a map.
func WalkSchemas(crd *apiextensionsv1.CustomResourceDefinition, visit func(version string, path []string, schema *apiextensionsv1.JSONSchemaProps)) {
	for _, version := range crd.Spec.Versions {
		if version.Schema != nil {
			walk(nil, version.Schema.OpenAPIV3Schema, func(path []string, schema *apiextensionsv1.JSONSchemaProps) { visit(version.Name, path, schema) })
		}
	}
}

func walk(path []string, schema *apiextensionsv1.JSONSchemaProps, visit func([]string, *apiextensionsv1.JSONSchemaProps)) {
	if schema == nil {
		return
	}
	visit(path, schema)
	path = slices.Clip(path)
	for name, property := range schema.Properties {
		walk(append(path, name), &property, visit)
		schema.Properties[name] = property
	}
	if schema.Items != nil {
		walk(append(path, "*"), schema.Items.Schema, visit)
	}
	if schema.AdditionalProperties != nil {
		walk(append(path, "*"), schema.AdditionalProperties.Schema, visit)
	}
	for _, branches := range [][]apiextensionsv1.JSONSchemaProps{schema.AllOf, schema.AnyOf, schema.OneOf} {
		for i := range branches {
			walk(path, &branches[i], visit)
		}
	}
	walk(path, schema.Not, visit)
}

func (b *Bundle) stripCEL() {
	for _, crd := range b.CRDs {
		WalkSchemas(crd.Value, func(_ string, _ []string, schema *apiextensionsv1.JSONSchemaProps) { schema.XValidations = nil })
	}
}

// ConversionConfig returns how a CRD's conversion webhook is addressed, if it has one.
func ConversionConfig(crd *apiextensionsv1.CustomResourceDefinition) (admissionv1.WebhookClientConfig, bool) {
	if !Converts(crd) || crd.Spec.Conversion.Webhook == nil || crd.Spec.Conversion.Webhook.ClientConfig == nil {
		return admissionv1.WebhookClientConfig{}, false
	}
	config := crd.Spec.Conversion.Webhook.ClientConfig
	return admissionv1.WebhookClientConfig{URL: config.URL, Service: (*admissionv1.ServiceReference)(config.Service)}, true
}
