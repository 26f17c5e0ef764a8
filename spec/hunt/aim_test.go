package hunt_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
)

// cellar has a Go webhook, of which each rule needs a value that only its source names, and a candidate with no rule.
func cellar(t *testing.T) *spec.Suite {
	t.Helper()

	suite, err := spec.Load("testdata/cellar/unhook.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func TestEachRejectionIsReachedByItsGuardsAndToldAlone(t *testing.T) {
	t.Parallel()

	report := run(t, cellar(t), 800)

	refusals := lists.Map(report.Findings, func(f hunt.Finding) string {
		messages := lists.Map(f.Outcomes["webhook"].Errors, func(cause spec.Cause) string { return cause.Message })
		return strings.Join(messages, "\n")
	})
	slices.Sort(refusals)

	want := []string{
		"an apprentice fills only small casks", "such wood is wasted here", "such wood would burn",
		"the grape may not be grown", "the stamp is not ours to print", "the turns cannot be counted",
		"this wine does not keep", "this wine is never topped up", "two taps for tasting have one name",
	}
	if !slices.Equal(refusals, want) || len(report.Problems) > 0 {
		t.Errorf("found %q, want %q; problems: %q", refusals, want, report.Problems)
	}

	again := run(t, cellar(t), 800)
	if !slices.Equal(requests(again.Findings), requests(report.Findings)) {
		t.Errorf("the same seed found %q, and then %q", requests(report.Findings), requests(again.Findings))
	}
}

func TestAValueThatTheCandidateLeavesOffAListIsFound(t *testing.T) {
	t.Parallel()

	const policy = `
  {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: casks},
  spec: {matchConstraints: {resourceRules: [
      {apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [casks]}]},
    validations: [{expression: "!(object.spec.?grape.orValue('') in ['clinton', 'herbemont', 'jacquez', 'othello'])"}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: casks},
  spec: {policyName: casks, validationActions: [Deny]}}`

	suite := cellar(t)
	suite.Targets[1].Manifests = append(suite.Targets[1].Manifests, spec.Manifest{Data: []byte(policy)})

	if found := requests(run(t, suite, 800).Findings); !slices.Contains(found, "{patch: {spec: {grape: noah}}}") {
		t.Errorf("found only %q", found)
	}
}
