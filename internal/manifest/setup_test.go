package manifest_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// moreVersions adds to the CRD a version with a scale, and one that is not served.
const moreVersions = "    - {name: v2, served: true, subresources: {scale: {}}}\n    - {name: v3}\n"

// scopes lists an enforcer's scopes, without the group of the CRD.
func scopes(enforcer spec.Enforcer) string {
	joined := strings.Join(lists.Map(enforcer.Scopes, spec.Scope.String), ", ")
	return strings.ReplaceAll(joined, "dye.example.com/", "")
}

func onlyEnforcer(t *testing.T, documents ...string) spec.Enforcer {
	t.Helper()

	enforcers := load(t, targetOf(documents...)).Setup("", "").Enforcers
	if len(enforcers) != 1 {
		t.Fatalf("got the enforcers %+v", enforcers)
	}
	return enforcers[0]
}

func TestScopesOfAWebhook(t *testing.T) {
	const vat = "Vat.dye.example.com"
	exact := withHookField("matchPolicy: Exact")

	for name, test := range map[string]struct{ registration, scopes, kinds string }{
		"an exact version":     {exact, "CREATE v1 vats", vat},
		"equivalent versions":  {registration, "CREATE v1 vats, CREATE v2 vats", vat},
		"every operation":      {edit(exact, "CREATE", `"*"`), "CREATE v1 vats, UPDATE v1 vats, DELETE v1 vats", vat},
		"CONNECT":              {edit(exact, "CREATE", "CONNECT"), "CONNECT v1 vats", vat},
		"the status":           {edit(exact, "CREATE", `"*"`, "[vats]", "[vats/status]"), "UPDATE v1 vats/status", vat},
		"the other scope":      {edit(exact, "[vats]", "[vats], scope: Cluster"), "", ""},
		"a repeat":             {edit(exact, "[vats]", `[vats, "*"]`), "CREATE v1 vats", vat},
		"a misspelt resource":  {edit(exact, "[vats]", "[vats, vat]"), "CREATE v1 vats, CREATE v1 vat", ""},
		"an unserved version":  {edit(registration, "apiVersions: [v1]", "apiVersions: [v3]"), "CREATE v3 vats", vat},
		"a built-in resource":  {edit(exact, "[dye.example.com]", `[""]`, "[vats]", "[pods]"), "CREATE v1 pods", "Pod"},
		"a wildcard for group": {edit(exact, "[dye.example.com]", `["*"]`), "CREATE v1 vats, CREATE */v1 vats", ""},
		"every subresource": {
			edit(registration, "CREATE", "UPDATE", "[vats]", "[vats/*]"),
			"UPDATE v1 vats, UPDATE v1 vats/status, UPDATE v2 vats, UPDATE v2 vats/scale", vat,
		},
	} {
		t.Run(name, func(t *testing.T) {
			enforcer := onlyEnforcer(t, crd+moreVersions, test.registration)
			got := []string{scopes(enforcer), strings.Join(enforcer.Kinds, " ")}
			wantList(t, got, []string{test.scopes, test.kinds})
		})
	}
}

func TestScopesOfAPolicy(t *testing.T) {
	const both = "CREATE v1 vats, UPDATE v1 vats"
	wide := edit(policy, "CREATE", "CREATE, UPDATE")
	warning := edit(binding, "Deny", "Warn")
	mutatesAll := edit(mutatingPolicy, "CREATE", `"*"`)
	namedRule := edit(vatRule, "[vats]", "[vats], resourceNames: [indigo]")
	excluding := func(rule string) string {
		return edit(wide, "{resourceRules", "{excludeResourceRules: ["+rule+"], resourceRules")
	}
	narrowed := func(rule string) string { return withSpec(binding, "matchResources: {resourceRules: ["+rule+"]}") }

	for name, test := range map[string]struct {
		policy, binding, scopes string
		advisory                bool
	}{
		"a binding for all":          {policy: wide, binding: binding, scopes: both},
		"no binding":                 {policy: wide, advisory: true},
		"a binding that warns":       {policy: wide, binding: warning, scopes: both, advisory: true},
		"a binding for some":         {policy: wide, binding: narrowed(vatRule), scopes: "CREATE v1 vats"},
		"a binding for one object":   {policy: wide, binding: narrowed(namedRule), scopes: "CREATE v1 vats"},
		"an exclusion":               {policy: excluding(vatRule), binding: binding, scopes: "UPDATE v1 vats"},
		"an exclusion of one object": {policy: excluding(namedRule), binding: binding, scopes: both},
		"no mutation of a DELETE":    {policy: mutatesAll, binding: mutatingBinding, scopes: both},
	} {
		t.Run(name, func(t *testing.T) {
			enforcer := onlyEnforcer(t, crd, test.policy, test.binding)
			if scopes(enforcer) != test.scopes || enforcer.Advisory != test.advisory {
				t.Errorf("got the scopes %q, and advisory is %v", scopes(enforcer), enforcer.Advisory)
			}
		})
	}
}

func TestScopesOfCRDRules(t *testing.T) {
	const (
		object     = "CREATE v1 vats, UPDATE v1 vats"
		withStatus = object + ", UPDATE v1 vats/status"
	)
	on := func(field string) string {
		return edit(crd, field+": {type", field+": {x-kubernetes-validations: [{rule: 'true'}], type")
	}
	atRoot := func(rule string) string {
		return crd + `          x-kubernetes-validations: [{rule: "` + rule + "\"}]\n"
	}

	for name, test := range map[string]struct{ crd, want string }{
		"on the spec":                   {on("spec"), object},
		"on the status":                 {on("status"), withStatus},
		"on a status of no subresource": {edit(on("status"), "{status: {}}", "{}"), object},
		"at the root, about the status": {atRoot("has(self.status)"), withStatus},
		"at the root, with the word":    {atRoot("self.spec.statusCode == 'status'"), object},
	} {
		t.Run(name, func(t *testing.T) {
			if got := scopes(onlyEnforcer(t, test.crd+moreVersions)); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}

			stripped := targetOf(test.crd)
			stripped.StripCEL = true
			if enforcers := load(t, stripped).Setup("", "").Enforcers; len(enforcers) > 0 {
				t.Errorf("stripCEL left %+v", enforcers)
			}
		})
	}
}

func TestFind(t *testing.T) {
	resources := load(t, targetOf(crd)).Resources()

	vats, err := manifest.Find(resources, schema.FromAPIVersionAndKind("dye.example.com/v1", "Vat"))
	if err != nil || vats.Resource != "vats" || !vats.Namespaced || !vats.Status || vats.Scale {
		t.Errorf("got %+v, and %v", vats, err)
	}

	_, err = manifest.Find(resources, schema.FromAPIVersionAndKind("dye.example.com/v2", "Vat"))
	wantError(t, err, "did you mean dye.example.com/v1 Vat?")

	_, err = manifest.Find(resources, schema.FromAPIVersionAndKind("other.test/v1", "Loom"))
	wantError(t, err, "add its CRD to the manifests")
}
