package inprocess

import (
	"encoding/json"
	"errors"
	"fmt"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/unhook/unhook/internal/manifest"
)

// This file refuses the CRDs that pass the server's validation, and still would never be served.

const (
	// maxRequestSize is the API server's limit, and maxStoredSize is etcd's default.
	maxRequestSize = 3 << 20
	maxStoredSize  = 1536 << 10
	// storageOverhead is about what the key, the server's metadata and the status add, as measured on 1.34.
	storageOverhead = 700
)

// checkSize leaves out managedFields, which a server drops from an object that would not fit with them.
func checkSize(sent *apiextensionsv1.CustomResourceDefinition, internal *apiextensions.CustomResourceDefinition) error {
	// A server stores a CRD as v1beta1, which holds a schema once if all versions share it.
	stored, err := runtime.Encode(apiserver.Codecs.LegacyCodec(apiextensionsv1beta1.SchemeGroupVersion), internal)
	if err != nil {
		return err
	}
	request, _ := json.Marshal(sent) // it was decoded from JSON

	const tooLarge = "it is too large: %d bytes of JSON, where %s takes %d; shorten its descriptions, or drop a version"
	switch {
	case len(request) > maxRequestSize:
		return fmt.Errorf(tooLarge, len(request), "the API server", maxRequestSize)
	case len(stored)+storageOverhead > maxStoredSize:
		return fmt.Errorf(tooLarge, len(stored)+storageOverhead, "etcd", maxStoredSize)
	}
	return nil
}

// checkNameConflicts does what the server's naming controller does, whose logic is not exported.
// In a group, no two CRDs may share a name of their resources, or one of their kinds.
func checkNameConflicts(crds []manifest.Typed[apiextensionsv1.CustomResourceDefinition]) error {
	type claim struct{ group, sort, name string }
	owners := map[claim]string{}

	var errs []error
	for _, crd := range crds {
		var conflicts []string
		take := func(sort string, names ...string) {
			for _, name := range names {
				key := claim{crd.Value.Spec.Group, sort, name}
				if owner, isTaken := owners[key]; !isTaken {
					owners[key] = crd.Name
				} else if owner != crd.Name {
					conflicts = append(conflicts, fmt.Sprintf("%q is already in use by %s; rename one", name, owner))
				}
			}
		}

		names := crd.Value.Spec.Names
		take("resource", names.Plural, names.Singular)
		take("resource", names.ShortNames...)
		take("kind", names.Kind, names.ListKind)

		if conflicts != nil {
			errs = append(errs, crd.Refusal(manifest.Reasons(conflicts)))
		}
	}
	return errors.Join(errs...)
}
