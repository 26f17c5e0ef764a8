package manifest

import (
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// TypedCRD is a CRD of a [Bundle].
type TypedCRD = Typed[apiextensionsv1.CustomResourceDefinition]

// stripConversion leaves each CRD that has a conversion webhook only its storage version. To keep the
// others would let a server hand an unconverted object to a webhook that is registered for one of them.
func (b *Bundle) stripConversion() {
	isStored := func(version apiextensionsv1.CustomResourceDefinitionVersion) bool { return version.Storage }

	for _, crd := range b.CRDs {
		if !Converts(crd.Value) {
			continue
		}

		written := crd
		written.Value = crd.Value.DeepCopy()
		b.Unstripped = append(b.Unstripped, written)

		var dropped []string
		for _, version := range crd.Value.Spec.Versions {
			if !version.Storage {
				dropped = append(dropped, version.Name)
			}
		}

		crd.Value.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.NoneConverter}
		crd.Value.Spec.Versions = lists.Filter(crd.Value.Spec.Versions, isStored)

		if dropped != nil {
			b.addFinding(spec.FindingStrippedConversion, spec.StatusPass, crd.Object,
				"ran without its conversion webhook, which must stay, and without %s", strings.Join(dropped, ", "))
		}
	}
}

// InPlace returns a CRD whose versions stand where its manifest has them, for one who edits that.
// Those that stripConversion took are there again, and are not served.
func (b *Bundle) InPlace(crd TypedCRD) TypedCRD {
	for _, written := range b.Unstripped {
		if written.Name != crd.Name {
			continue
		}

		crd.Value = written.Value.DeepCopy()
		for i, version := range crd.Value.Spec.Versions {
			crd.Value.Spec.Versions[i].Served = version.Served && version.Storage
		}
	}
	return crd
}

// lostVersions reports whether stripConversion took versions from a CRD.
func (b *Bundle) lostVersions(crd *apiextensionsv1.CustomResourceDefinition) bool {
	return slices.ContainsFunc(b.Unstripped, func(written TypedCRD) bool {
		return written.Name == crd.Name && len(written.Value.Spec.Versions) > len(crd.Spec.Versions)
	})
}
