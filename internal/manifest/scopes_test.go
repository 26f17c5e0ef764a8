package manifest_test

import "testing"

// scalable is the CRD with a scale subresource in place of its status.
var scalable = edit(crd, "{status: {}}", "{scale: {specReplicasPath: .spec.lots, statusReplicasPath: .status.lots}}")

func TestScopesOfSubresources(t *testing.T) {
	on := func(group, operations, resources string) string {
		return edit(registration, "[dye.example.com]", group, "CREATE", operations, "[vats]", resources)
	}
	const ours, core, every = "[dye.example.com]", `[""]`, `"*"`

	for name, test := range map[string]struct{ registration, want string }{
		"a scale":             {on(ours, "CREATE, UPDATE", "[vats/scale]"), "UPDATE v1 vats/scale"},
		"the resource alone":  {on(ours, "UPDATE", "[vats]"), "UPDATE v1 vats"},
		"one that is lacking": {on(ours, "UPDATE", "[vats/status]"), "UPDATE v1 vats/status"},
		"the wrong operation": {on(ours, "DELETE", "[vats/scale]"), "DELETE v1 vats/scale"},
		"an eviction":         {on(core, every, "[pods/eviction]"), "CREATE v1 pods/eviction"},
		"an exec":             {on(core, "CONNECT", "[pods/exec]"), "CONNECT v1 pods/exec"},
		"an exec beside a pod": {
			on(core, "CREATE, CONNECT", "[pods, pods/exec]"), "CREATE v1 pods, CONNECT v1 pods/exec",
		},
		"all of a pod":          {on(core, "UPDATE, CONNECT", "[pods/*]"), "UPDATE v1 pods/*, CONNECT v1 pods/*"},
		"all of a secret":       {on(core, "UPDATE, CONNECT", "[secrets/*]"), "UPDATE v1 secrets/*"},
		"all of a CRD":          {on(ours, "CREATE, CONNECT", "[vats/*]"), "CREATE v1 vats"},
		"one of an unknown API": {on("[a.test]", "CONNECT", "[mills/console]"), "CONNECT a.test/v1 mills/console"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := scopes(onlyEnforcer(t, scalable, test.registration)); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestCRDRulesGuardAScale(t *testing.T) {
	const object = "CREATE v1 vats, UPDATE v1 vats"

	for field, want := range map[string]string{"spec": object + ", UPDATE v1 vats/scale", "status": object} {
		ruled := edit(scalable, field+": {type", field+": {x-kubernetes-validations: [{rule: 'true'}], type")
		if got := scopes(onlyEnforcer(t, ruled)); got != want {
			t.Errorf("a rule on the %s: got %s, want %s", field, got, want)
		}
	}
}
