package karpenterv1_test

import (
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
)

// The baseline words its refusals otherwise, so the case files cannot ask for these.
func TestAMessageNamesTheItem(t *testing.T) {
	taint := func(key string) fields { return fields{"key": key, "effect": "NoSchedule"} }
	node := func(field string, items ...fields) fields { return pool(nil, fields{field: items}, nil) }
	kubelet := func(field string, entries fields) fields { return with(nodeClass(1, 1, 1), entries, "kubelet", field) }
	budgets := []fields{{"nodes": "1"}, {"nodes": "0", "schedule": "0 25 * * *", "duration": "1h"}}

	tests := []struct {
		object fields
		want   string
	}{
		{pool(nil, nil, fields{"a": "b", "cost\ncentre": "b"}), `metadata.labels: the key "cost\ncentre" must be`},
		{pool(nil, nil, fields{"a": "b", "team": "-"}), `metadata.labels: the value of "team" must be`},
		{annotated(pool(nil, nil, nil), fields{"a": "", "a b": ""}), `metadata.annotations: the key "a b" must be`},
		{annotationsOf(256<<10 + 1), "metadata.annotations: must fit on a NodeClaim"},
		{pool(fields{"limits": fields{"cpu": 1, "pods": "1e1.5"}}, nil, nil), `limits: the limit for "pods" must be`},
		{node("taints", taint("a"), taint("-")), "spec.taints[1].key: must be"},
		{node("taints", taint("a"), taint("b"), taint("a")), "spec.taints[2]: has the same key and effect"},
		{node("startupTaints", taint("a"), taint("a")), "spec.startupTaints[1]: has the same key and effect"},
		{node("requirements", capacityTypes(1), requirement("a", "m7g.*", 1)), "spec.requirements[1].values: a value"},
		{with(pool(fields{"disruption": disruption(0)}, nil, nil), budgets, "disruption", "budgets"),
			`budgets[1].schedule: "0 25 * * *" must be`},
		{overlay(fields{"capacity": fields{"a": 1, "habana.ai/gaudi": 1}}), `works out "habana.ai/gaudi" itself`},
		{overlay(fields{"priceAdjustment": "10%"}), `spec.priceAdjustment: "10%" must be`},
		{kubelet("kubeReserved", fields{"cpu": "1", "pid": "1e1.5"}), `kubeReserved: "pid" must be`},
		{kubelet("evictionHard", fields{"nodefs.available": ""}), `evictionHard: "nodefs.available" must be`},
	}

	var cases []spec.Case
	for _, test := range tests {
		cases = append(cases, edit(t, test.want, test.object, spec.Rejected))
	}

	for i, result := range runMade(t, cases).Cases {
		if got := result.Outcomes["policies"].Message; !strings.Contains(got, tests[i].want) {
			t.Errorf("got %q, want it to have %q", got, tests[i].want)
		}
	}
}
