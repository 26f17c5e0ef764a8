package v1beta1

import (
	"slices"

	"gomodules.xyz/jsonpatch/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/unhook/unhook/apis/internal/rules"
)

var defaultRequirements = []Requirement{
	{Key: "kubernetes.io/arch", Operator: "In", Values: []RequirementValue{"amd64"}},
	{Key: "karpenter.sh/capacity-type", Operator: "In", Values: []RequirementValue{"on-demand"}},
}

var requirementsPath = []string{"spec", "template", "spec", "requirements"}

// DefaultNodePool returns the patch that gives a NodePool an architecture and a
// capacity type, where its requirements lack the key and have room.
//
// Mutation runs before the schema, so raw may be anything. A malformed object
// gets no patch, and the schema then says what is wrong with it.
func DefaultNodePool(raw []byte) []jsonpatch.Operation {
	var object map[string]any
	if err := utiljson.Unmarshal(raw, &object); err != nil {
		return nil
	}

	found, _, _ := unstructured.NestedFieldNoCopy(object, requirementsPath...)
	requirements, ok := found.([]any)
	if !ok {
		return nil
	}

	var keys []string
	for _, item := range requirements {
		requirement, ok := item.(map[string]any)
		if !ok {
			return nil
		}
		key, _ := requirement["key"].(string)
		keys = append(keys, key)
	}

	var patch []jsonpatch.Operation
	for _, requirement := range defaultRequirements {
		if len(keys)+len(patch) < maxRequirements && !slices.Contains(keys, requirement.Key) {
			patch = append(patch, jsonpatch.NewOperation("add", "/spec/template/spec/requirements/-", requirement))
		}
	}

	return patch
}

// DefaultNodePoolChange is DefaultNodePool for an admission request; oldRaw is
// empty on a create. It leaves alone the requirements that an update leaves
// alone: adding to a stored list would have all of it judged again, and an old
// fault in it would then block even the removal of a finalizer.
func DefaultNodePoolChange(raw, oldRaw []byte) []jsonpatch.Operation {
	root, errs := rules.Decode(raw, oldRaw, &struct{}{})
	if len(errs) > 0 || root.Child(requirementsPath...).Unchanged() {
		return nil
	}
	return DefaultNodePool(raw)
}
