package admit

import (
	"sync"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/crdschema/crdcel"
	"github.com/unhook/unhook/internal/manifest"
)

// schemaIndex holds the schema of each version of each CRD, which is built when it is first needed.
type schemaIndex map[schema.GroupVersionResource]func() (*structuralschema.Structural, error)

func indexSchemas(bundle *manifest.Bundle) schemaIndex {
	index := schemaIndex{}
	for _, crd := range bundle.CRDs {
		name := schema.GroupResource{Group: crd.Value.Spec.Group, Resource: crd.Value.Spec.Names.Plural}
		for _, version := range crd.Value.Spec.Versions {
			index[name.WithVersion(version.Name)] = sync.OnceValues(func() (*structuralschema.Structural, error) {
				return crdcel.Structural(version.Schema.OpenAPIV3Schema)
			})
		}
	}
	return index
}
