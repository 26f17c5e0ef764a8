package crdcel_test

import (
	"math"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/crdschema/crdcel"
)

// compileAll compiles every rule of a CRD whose one field, pots, has the schema.
func compileAll(t *testing.T, pots string) []crdcel.Rule {
	t.Helper()

	crd := &apiextensionsv1.CustomResourceDefinition{}
	versions := "[{name: v1, schema: {openAPIV3Schema: {type: object, properties: {pots: {" + pots + "}}}}}]"
	if err := yaml.UnmarshalStrict([]byte(versions), &crd.Spec.Versions); err != nil {
		t.Fatal(err)
	}

	var rules []crdcel.Rule
	for _, node := range crdschema.Roots(crd)[0].All() {
		compiled, err := crdcel.Compile(node, node.Rules())
		if err != nil {
			t.Fatal(err)
		}
		rules = append(rules, compiled...)
	}
	return rules
}

// rule returns the keyword that gives a schema one rule, so many times.
func rule(text string, times int) string {
	return "x-kubernetes-validations: [" + strings.Repeat(`{rule: "`+text+`"}, `, times) + "]"
}

func TestEstimateCountsEveryValue(t *testing.T) {
	number := "{type: integer, " + rule("self > 0", 1) + "}"
	list := func(bound, items string) string { return "type: array, " + bound + " items: " + items }

	const once = 2 // reading self, and comparing it
	const largestRequest = 3 << 20

	for name, test := range map[string]struct {
		pots string
		want uint64
	}{
		"one value":      {strings.Trim(number, "{}"), once},
		"a bounded list": {list("maxItems: 7,", number), 7 * once},
		"a bounded map":  {"type: object, maxProperties: 3, additionalProperties: " + number, 3 * once},
		"nested lists":   {list("maxItems: 7,", "{"+list("maxItems: 5,", number)+"}"), 35 * once},
		"no bound":       {list("", number), largestRequest / uint64(len("0,")) * once},
		"an overflow": {
			list("maxItems: 4000000000000,", "{"+list("maxItems: 4000000000000,", number)+"}"), math.MaxUint64,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := compileAll(t, test.pots)[0].Estimate; got != test.want {
				t.Errorf("got %d, want %d", got, test.want)
			}
		})
	}
}

func TestARuleThatDoesNotCompileSaysWhy(t *testing.T) {
	compiled := compileAll(t, "type: integer, "+rule("self.size() > 0", 1))[0]

	if compiled.Error == nil || !strings.Contains(compiled.Error.Detail, "no matching overload") {
		t.Errorf("got %v", compiled.Error)
	}
}

func TestAdvise(t *testing.T) {
	unique := rule("self.all(a, self.exists_one(b, a.name == b.name))", 1)
	items := func(bound string) string {
		return ", items: {type: object, properties: {name: {type: string, " + bound + "}, note: {type: string}}}"
	}

	for name, test := range map[string]struct{ pots, want string }{
		"a rule within its budget": {
			pots: "type: array, maxItems: 10, " + unique + items("maxLength: 10"),
		},
		"a list and its strings": {
			pots: "type: array, " + unique + items(""),
			want: "add maxItems on pots (line 1) and maxLength on pots[*].name (line 3); it fits with each at 250",
		},
		"only the strings": {
			pots: "type: array, maxItems: 50, " + unique + items(""),
			want: "times the budget; add maxLength on pots[*].name (line 3); it fits",
		},
		"bounds that are too high": {
			pots: "type: array, maxItems: 9000, " + unique + items("maxLength: 500"),
			want: "times the budget; lower maxItems on pots (line 1) and maxLength on pots[*].name (line 3)",
		},
		"the map above the rule": {
			pots: "type: object, additionalProperties: {type: string, maxLength: 900, " +
				rule("self.matches('^[a-z]+$')", 1) + "}",
			want: "add maxProperties on pots (line 1); it fits",
		},
		"rules that are too expensive only together": {
			pots: "type: array, maxItems: 1200, items: {type: integer}, " +
				rule("self.all(a, self.all(b, a == b))", 14),
			want: "the rules of Kiln together have an estimated cost",
		},
	} {
		t.Run(name, func(t *testing.T) {
			depth := func(n *crdschema.Node) int { return len(n.Steps()) }

			advice := crdcel.Advise(compileAll(t, test.pots), "Kiln", depth)

			if (len(advice) == 0) != (test.want == "") {
				t.Fatalf("got %d pieces of advice", len(advice))
			}
			for _, piece := range advice {
				if !strings.Contains(piece.Message, test.want) {
					t.Errorf("got %s", piece.Message)
				}
			}
		})
	}
}
