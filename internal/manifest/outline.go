package manifest

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/spec"
)

// outline notes what the core must know of the CRDs, and strips their CEL rules if it is told to.
func (b *Bundle) outline(stripCEL bool) {
	for _, crd := range b.CRDs {
		var stripped []string
		if stripCEL {
			stripped = rulesOf(crd)
			crdschema.Edit(crd.Value, func(node *crdschema.Node) { node.Schema.XValidations = nil })
		}

		outline := outlineOf(crd)
		outline.Stripped = stripped
		b.outlines = append(b.outlines, outline)
	}
}

func outlineOf(crd TypedCRD) spec.CRD {
	written := crd.Value.Spec
	outline := spec.CRD{
		Position: crd.Position(), Name: crd.Name, Group: written.Group, Kind: written.Names.Kind,
		Scope: string(written.Scope), Converts: Converts(crd.Value), TooLargeToApply: isTooLargeToApply(*crd.Value),
		Rules: rulesOf(crd), ScaleRules: scaleRules(crd.Value),
	}

	rules, fields := map[string]int{}, map[string][]string{} // by version
	crdschema.Walk(crd.Value, func(node *crdschema.Node) {
		rules[node.Version.Name] += len(node.Rules())
		if node.Role == crdschema.Property {
			fields[node.Version.Name] = append(fields[node.Version.Name], strings.Join(node.Steps(), "."))
		}
	})

	onceStored := lists.Map(crd.Node.Get("status", "storedVersions").Items(), source.Node.Text)
	for _, version := range written.Versions {
		outline.Versions = append(outline.Versions, spec.CRDVersion{
			Name: version.Name, Served: version.Served,
			Stored:       version.Storage || slices.Contains(onceStored, version.Name),
			Subresources: subresourcesOf(version), Rules: rules[version.Name], Fields: fields[version.Name],
		})
	}
	return outline
}

// rulesOf is as in [spec.CRD]. Versions that agree count once.
func rulesOf(crd TypedCRD) []string {
	var rules []string
	crdschema.Walk(crd.Value, func(node *crdschema.Node) {
		for _, rule := range node.Rules() {
			path := strings.Join(append([]string{crd.Value.Spec.Names.Kind}, node.Steps()...), ".")
			rules = append(rules, path+": "+rule.Rule)
		}
	})
	return lists.Distinct(rules)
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
