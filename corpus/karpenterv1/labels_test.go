package karpenterv1_test

import (
	"maps"
	"regexp"
	"slices"
	"testing"

	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"

	"github.com/unhook/unhook/corpus/karpenterv1/baseline"
	"github.com/unhook/unhook/spec"
)

// The policies list the labels, values and resources that Karpenter knows. A new release may know more.
func TestPoliciesKnowWhatKarpenterKnows(t *testing.T) {
	keys := karpv1.WellKnownLabels.Clone().Insert(slices.Collect(maps.Keys(karpv1.NormalizedLabels))...)
	karpenterKey := regexp.MustCompile(`karpenter\.(sh|k8s\.aws)/[-a-z0-9]+`)
	keys.Insert(karpenterKey.FindAllString(string(baseline.CRDs()), -1)...)

	requiring := func(key, value string) fields {
		return pool(nil, fields{"requirements": []fields{requirement(key, value, 1)}}, nil)
	}

	var cases []spec.Case
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		// With no expectation, the policies are held to whatever the baseline says.
		cases = append(cases,
			edit(t, "label "+key, pool(nil, nil, fields{key: "other"}), ""),
			edit(t, "requirement "+key, requiring(key, "other"), ""))
		for _, value := range slices.Sorted(maps.Keys(karpv1.WellKnownValuesForRequirements[key])) {
			cases = append(cases, edit(t, "requirement "+key+" "+value, requiring(key, value), spec.Accepted))
		}
	}

	for _, name := range sets.List(karpv1.WellKnownResources.Union(awsv1.WellKnownResources)) {
		adding := overlay(fields{"capacity": fields{string(name): 1}})
		cases = append(cases, edit(t, "capacity "+string(name), adding, ""))
	}

	runMade(t, cases)
}
