package manifest_test

import (
	"strings"
	"testing"
)

// staged returns a binding with its own name, an action, and any matchResources.
func staged(name, action, match string) string {
	text := edit(binding, "{name: depth}", "{name: "+name+"}", "Deny", action)
	return withSpec(text, "matchResources: {"+match+"}")
}

func TestOnlyTheStrongestBindingsWidenAPolicy(t *testing.T) {
	const (
		trial = "namespaceSelector: {matchLabels: {stage: trial}}"
		told  = "namespaceSelector stage=trial"
	)
	wide := edit(policy, "CREATE", "CREATE, UPDATE")

	for name, test := range map[string]struct{ narrow, other, otherMatch, want string }{
		"the other denies everywhere": {narrow: "Deny", other: "Deny"},
		"the other only audits":       {narrow: "Deny", other: "Audit", want: told},
		"the other only warns":        {narrow: "Deny", other: "Warn", want: told},
		"only the narrow one warns":   {narrow: "Warn", other: "Audit", want: told},
		"the narrow one only audits":  {narrow: "Audit", other: "Deny"},
		"the other denies only a create": {
			narrow: "Deny", other: "Deny", otherMatch: "resourceRules: [" + vatRule + "]", want: told,
		},
	} {
		t.Run(name, func(t *testing.T) {
			narrow, other := staged("a", test.narrow, trial), staged("b", test.other, test.otherMatch)
			enforcer := onlyEnforcer(t, crd, wide, narrow, other)
			if got := strings.Join(enforcer.Selectors, ", "); got != test.want {
				t.Errorf("got the selectors %q, want %q", got, test.want)
			}
		})
	}
}

func TestAParameterInEachNamespaceIsTold(t *testing.T) {
	const (
		configMaps = "{apiVersion: v1, kind: ConfigMap}"
		vats       = "{apiVersion: dye.example.com/v1, kind: Vat}"
		allow      = "name: limits, parameterNotFoundAction: Allow"
		deny       = "selector: {}, parameterNotFoundAction: Deny"
	)

	for name, test := range map[string]struct{ crd, kind, ref, action, want string }{
		"Allow":                    {crd, configMaps, allow, "Deny", "the policy does nothing"},
		"Deny":                     {crd, configMaps, deny, "Deny", "the policy fails"},
		"a custom kind":            {crd, vats, allow, "Deny", "the policy does nothing"},
		"a namespace":              {crd, configMaps, allow + ", namespace: dye", "Deny", ""},
		"a cluster's kind":         {crd, "{apiVersion: v1, kind: Namespace}", allow, "Deny", ""},
		"a cluster's custom kind":  {edit(crd, "Namespaced", "Cluster"), vats, allow, "Deny", ""},
		"a binding that does less": {crd, configMaps, allow, "Audit", ""},
	} {
		t.Run(name, func(t *testing.T) {
			target := targetOf(test.crd, withSpec(policy, "paramKind: "+test.kind), binding,
				withSpec(staged("local", test.action, ""), "paramRef: {"+test.ref+"}"))

			got := strings.Join(describe(load(t, target).Setup("", "").Findings), "\n")
			isAdvice := strings.HasPrefix(got, "pass untried-selector all.yaml:")
			if isAdvice != (test.want != "") || !strings.Contains(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
