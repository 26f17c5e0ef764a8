package cover_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/report"
)

func render(t *testing.T, format report.Format, r *cover.Report) string {
	t.Helper()
	var out strings.Builder
	if err := cover.Write(&out, format, r, report.Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestARefusalForCostNamesTheBound(t *testing.T) {
	const pairs = `x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a.name == b.name))"}]`
	const items = "items: {type: object, properties: {name: {type: string%s}, note: {type: string}}}"
	dear := strings.Repeat(`{rule: "self.all(a, self.all(b, a == b))"}, `, 14)
	for name, test := range map[string]struct{ schema, want string }{
		"a list and its strings": {
			"type: array, " + pairs + ", " + fmt.Sprintf(items, ""),
			"add maxItems on spec.pots (line 30) and maxLength on spec.pots[*].name (line 30); it fits with each at 250",
		},
		"only the strings": {
			"type: array, maxItems: 50, " + pairs + ", " + fmt.Sprintf(items, ""), "add maxLength on spec.pots[*].name (line 30); it fits",
		},
		"bounds that are too high": {
			"type: array, maxItems: 9000, " + pairs + ", " + fmt.Sprintf(items, ", maxLength: 500"), "lower maxItems on spec.pots (line 30) and maxLength on",
		},
		"the map above the rule": {
			`type: object, additionalProperties: {type: string, maxLength: 900, x-kubernetes-validations: [{rule: "self.matches('^[a-z]+$')"}]}`,
			"add maxProperties on spec.pots (line 30); it fits",
		},
		"rules that are too dear together": {
			"type: array, maxItems: 1200, items: {type: integer}, x-kubernetes-validations: [" + dear + "]", "together have an estimated cost",
		},
	} {
		t.Run(name, func(t *testing.T) {
			suite := kilns(t, "crd.yaml", "shelves: {", "pots: {"+test.schema+"}\n                shelves: {")
			r, err := cover.Run(t.Context(), suite, inprocess.Engine{}, cover.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if r.Status() != spec.StatusError || r.Summary.Rules[cover.Pinned] > 0 {
				t.Errorf("the status is %s, with %+v", r.Status(), r.Summary)
			}
			for _, format := range []report.Format{report.Text, report.JSON, report.JUnit, report.Markdown, report.GitHub} {
				if got := render(t, format, r); !strings.Contains(got, test.want) {
					t.Fatalf("%s lacks %q:\n%s", format, test.want, got)
				}
			}
		})
	}
}
