package manifest

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/spec"
)

// outlineOf describes a CRD for the judgement of an upgrade.
func outlineOf(crd Typed[apiextensionsv1.CustomResourceDefinition]) spec.CRD {
	written := crd.Value.Spec
	outline := spec.CRD{
		Position: crd.Position(), Name: crd.Name, Group: written.Group, Kind: written.Names.Kind,
		Scope: string(written.Scope), Converts: Converts(crd.Value), TooLargeToApply: isTooLargeToApply(*crd.Value),
	}

	rules := map[string]int{}
	crdschema.Walk(crd.Value, func(node *crdschema.Node) { rules[node.Version.Name] += len(node.Rules()) })

	onceStored := lists.Map(crd.Node.Get("status", "storedVersions").Items(), source.Node.Text)
	for _, version := range written.Versions {
		outline.Versions = append(outline.Versions, spec.CRDVersion{
			Name: version.Name, Served: version.Served, Stored: version.Storage || slices.Contains(onceStored, version.Name),
			Subresources: subresourcesOf(version), Rules: rules[version.Name],
		})
	}
	return outline
}

func subresourcesOf(version apiextensionsv1.CustomResourceDefinitionVersion) []string {
	var names []string
	if version.Subresources != nil && version.Subresources.Status != nil {
		names = append(names, subresource.Status)
	}
	if version.Subresources != nil && version.Subresources.Scale != nil {
		names = append(names, subresource.Scale)
	}
	return names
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
