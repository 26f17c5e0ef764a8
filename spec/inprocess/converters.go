package inprocess

import (
	"context"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/controller/openapi/builder"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"

	"github.com/unhook/unhook/internal/manifest"
)

// converters holds the schemas by which an ApplyConfiguration is merged. Each is
// slow to build, and is built when a request first needs it.
type converters map[schema.GroupVersionKind]func() managedfields.TypeConverter

func newConverters(bundle *manifest.Bundle) converters {
	needsSchemas := hasApplyConfiguration(bundle)

	// A Scale has only scalars and maps, which merge alike with no schema.
	all := converters{autoscalingv1.SchemeGroupVersion.WithKind("Scale"): managedfields.NewDeducedTypeConverter}
	for _, crd := range bundle.CRDs {
		kind := schema.GroupKind{Group: crd.Value.Spec.Group, Kind: crd.Value.Spec.Names.Kind}

		for _, version := range crd.Value.Spec.Versions {
			build := managedfields.NewDeducedTypeConverter // a JSONPatch asks for one, and does not use it
			if needsSchemas {
				build = func() managedfields.TypeConverter { return converterOf(crd.Value, version.Name) }
			}
			all[kind.WithVersion(version.Name)] = sync.OnceValue(build)
		}
	}
	return all
}

func hasApplyConfiguration(bundle *manifest.Bundle) bool {
	for _, policy := range bundle.MutatingPolicies {
		for _, mutation := range policy.Value.Spec.Mutations {
			if mutation.PatchType == admissionv1.PatchTypeApplyConfiguration {
				return true
			}
		}
	}
	return false
}

// converterOf returns nil if it fails, which the dispatcher reports as a server's does.
func converterOf(crd *apiextensionsv1.CustomResourceDefinition, version string) managedfields.TypeConverter {
	published, err := builder.BuildOpenAPIV3(crd, version, builder.Options{})
	if err != nil {
		return nil
	}

	converter, err := managedfields.NewTypeConverter(published.Components.Schemas, false)
	if err != nil {
		return nil
	}
	return converter
}

func (c converters) GetTypeConverter(kind schema.GroupVersionKind) managedfields.TypeConverter {
	return c[kind]()
}

// Run has nothing to do, since the schemas never change.
func (converters) Run(context.Context) {}
