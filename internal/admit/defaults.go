package admit

import (
	"reflect"
	"sync"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/unhook/unhook/internal/crdschema/crdcel"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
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

// patchDiffers reports whether admission would get another object, were an update that names no method
// sent as a patch. Only what a webhook or policy added counts: a replace gets the schema's defaults again.
func (a *Asker) patchDiffers(request spec.Request, stored Object) bool {
	mutates := len(a.bundle.MutatingWebhooks)+len(a.bundle.MutatingPolicies) > 0
	if !mutates || request.Method != "" || request.Subresource != "" || request.Legacy {
		return false
	}

	change, _ := jsonval.MergePatchBetween(jsonval.Object(request.OldObject), jsonval.Object(request.Object))
	patched, _ := jsonval.Merge(stored.JSON, jsonval.Encode(change)) // both are JSON

	return !reflect.DeepEqual(a.schemas.decode(stored.with(patched)), a.schemas.decode(stored.with(request.Object)))
}

// decode returns what an update can change of an object, as admission would get it.
func (index schemaIndex) decode(object Object) unstructured.Unstructured {
	var decoded unstructured.Unstructured
	_ = utiljson.Unmarshal(object.JSON, &decoded.Object) // a request's objects are maps

	if build := index[object.Resource.GroupVersionResource]; build != nil {
		if structural, err := build(); err == nil {
			pruning.Prune(decoded.Object, structural, true)
			defaulting.PruneNonNullableNullsWithoutDefaults(decoded.Object, structural)
			defaulting.Default(decoded.Object, structural)
		}
	}

	if object.Resource.Status {
		delete(decoded.Object, "status")
	}
	metadata := metadataOf(object.JSON)
	delete(decoded.Object, "metadata")
	for _, key := range []string{"labels", "annotations", "finalizers", "ownerReferences"} {
		if value := jsonval.ValueOf(metadata[key]); !jsonval.Empty(value) {
			decoded.Object["metadata."+key] = value
		}
	}
	return decoded
}
