package manifest

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// outlineOf describes a CRD for the judgement of an upgrade.
func outlineOf(crd Typed[apiextensionsv1.CustomResourceDefinition]) spec.CRD {
	outline := spec.CRD{
		Position: crd.Position(), Name: crd.Name, Kind: crd.Value.Spec.Names.Kind, Scope: string(crd.Value.Spec.Scope),
		Converts: Converts(crd.Value), TooLargeToApply: isTooLargeToApply(*crd.Value),
	}

	var exported []string
	for _, version := range crd.Node.Get("status", "storedVersions").Items() {
		exported = append(exported, version.Text())
	}

	for _, version := range crd.Value.Spec.Versions {
		outline.Versions = append(outline.Versions, version.Name)
		if version.Served {
			outline.Served = append(outline.Served, version.Name)
		}
		if version.Storage || slices.Contains(exported, version.Name) {
			outline.Stored = append(outline.Stored, version.Name)
		}
	}
	return outline
}

// isTooLargeToApply makes the annotation as kubectl does: with HTML escapes, so that && takes twelve bytes.
func isTooLargeToApply(crd apiextensionsv1.CustomResourceDefinition) bool {
	annotations := map[string]string{}
	maps.Copy(annotations, crd.Annotations)
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	crd.Annotations = annotations

	applied, _ := json.Marshal(crd) // it was decoded from JSON
	annotations[corev1.LastAppliedConfigAnnotation] = string(applied)

	return validation.ValidateAnnotationsSize(annotations) != nil
}

// stripConversion leaves each CRD that has a conversion webhook only its storage version. To keep the
// others would let a server hand an unconverted object to a webhook that is registered for one of them.
func (b *Bundle) stripConversion() {
	isStored := func(version apiextensionsv1.CustomResourceDefinitionVersion) bool { return version.Storage }

	for _, crd := range b.CRDs {
		if !Converts(crd.Value) {
			continue
		}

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

// lostVersions reports whether stripConversion took versions from a CRD.
func (b *Bundle) lostVersions(crd *apiextensionsv1.CustomResourceDefinition) bool {
	return slices.ContainsFunc(b.outlines, func(written spec.CRD) bool {
		return written.Name == crd.Name && len(written.Versions) > len(crd.Spec.Versions)
	})
}
