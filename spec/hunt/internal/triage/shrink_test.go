package triage

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// loom returns an object with a spec, which is written in YAML.
func loom(t *testing.T, body string) jsonval.Map {
	t.Helper()
	if body == "" {
		return nil
	}

	raw, err := yaml.YAMLToJSON([]byte("{apiVersion: example.com/v1, kind: Loom, spec: " + body + "}"))
	if err != nil {
		t.Fatal(err)
	}
	return jsonval.Object(raw)
}

func field(object jsonval.Map, name string) jsonval.Value {
	return jsonval.Get(object, jsonval.ParsePath("spec."+name))
}

func number(object jsonval.Map, name string) int64 {
	written, _ := field(object, name).(json.Number)
	value, _ := written.Int64()
	return value
}

func word(object jsonval.Map, name string) string {
	value, _ := field(object, name).(string)
	return value
}

// lostRules returns the answers of a baseline that rejects with the messages which rules
// gives, and of a candidate that accepts everything.
func lostRules(rules func(probe.Probe) []string) Ask {
	targets := []string{"before", "after"}
	suite := &spec.Suite{Targets: []spec.Target{{Name: "before"}, {Name: "after"}}}

	return func(p probe.Probe) (Witness, bool) {
		before, after := spec.Outcome{Verdict: spec.Accepted}, spec.Outcome{Verdict: spec.Accepted}
		for _, message := range rules(p) {
			before.Verdict, before.Layer = spec.Rejected, spec.LayerWebhook
			before.Errors = append(before.Errors, spec.Cause{Message: message})
		}

		result := suite.Judge(spec.Case{}, map[string]spec.Outcome{"before": before, "after": after}, "")
		answered := probe.Answered{Probe: p, Result: result, Outcomes: []spec.Outcome{before, after}}
		return Examine(answered, targets, nil, func(spec.Difference, spec.Cause) bool { return false }), true
	}
}

func lostRule(rejects func(probe.Probe) bool) Ask {
	return lostRules(func(p probe.Probe) []string {
		if rejects(p) {
			return []string{"is refused"}
		}
		return nil
	})
}

// shrunk returns the smallest request that has the first symptom of p, as a change of a loom of width 4.
func shrunk(t *testing.T, p probe.Probe, ask Ask) string {
	t.Helper()

	base := loom(t, "{width: 4}")
	p.Kind = shape.Read(nil).KindOf(probe.Encode(base))

	w, _ := ask(p)
	if len(w.Symptoms) == 0 {
		t.Fatal("the request to shrink shows nothing")
	}

	smallest := shrink(Entry{Symptom: w.Symptoms[0], Witness: w, Base: base}, ask, func(Witness) bool { return false })
	return casefile.RequestLine(probe.Encode(base), smallest.Request())
}

func TestShrinkObjects(t *testing.T) {
	for _, test := range []struct {
		name     string
		old, new string
		rejects  func(old, object jsonval.Map) bool
		want     string
	}{
		{
			name: "other fields go back to the base", new: "{height: 7, wool: merino, drive: {speed: 1}}",
			rejects: func(_, o jsonval.Map) bool { return word(o, "wool") == "merino" },
			want:    "{patch: {spec: {wool: merino}}}",
		},
		{
			name: "a number goes to its bound", new: "{width: 9223372036854775807}",
			rejects: func(_, o jsonval.Map) bool { return number(o, "width") > 7310 },
			want:    "{patch: {spec: {width: 7311}}}",
		},
		{
			name: "the least number does not overflow", new: "{width: -9223372036854775808}",
			rejects: func(_, o jsonval.Map) bool { return number(o, "width") < -5 },
			want:    "{patch: {spec: {width: -6}}}",
		},
		{
			name: "a run of one letter goes to its bound", new: "{width: 4, wool: " + strings.Repeat("a", 900) + "}",
			rejects: func(_, o jsonval.Map) bool { return len(word(o, "wool")) > 10 },
			want:    "{patch: {spec: {wool: aaaaaaaaaaa}}}",
		},
		{
			name: "a long string keeps its ends", new: "{width: 4, wool: X" + strings.Repeat("é", 90) + "Y}",
			rejects: func(_, o jsonval.Map) bool { return strings.HasSuffix(word(o, "wool"), "Y") },
			want:    `{patch: {spec: {wool: "XééY"}}}`,
		},
		{
			name: "an empty string goes unless it matters", new: "{width: 4, wool: '', motto: ''}",
			rejects: func(_, o jsonval.Map) bool {
				return field(o, "wool") == "" && field(o, "motto") != jsonval.Absent
			},
			want: `{patch: {spec: {motto: a, wool: ""}}}`,
		},
		{
			name: "a list keeps its bad item", new: "{width: 4, dyes: [a, b, c, d, lead, e, f, g, h]}",
			rejects: func(_, o jsonval.Map) bool {
				dyes, _ := field(o, "dyes").(jsonval.List)
				return slices.Contains(dyes, "lead")
			},
			want: "{patch: {spec: {dyes: [lead]}}}",
		},
		{
			name: "an emptied list is no null", new: "{width: 4, dyes: [a]}",
			rejects: func(_, o jsonval.Map) bool { return field(o, "dyes") != jsonval.Absent },
			want:    "{patch: {spec: {dyes: []}}}",
		},
		{
			name: "a key that two maps need together goes from both", new: "{width: 4, warp: {a: 1}, weft: {a: 1}}",
			rejects: func(_, o jsonval.Map) bool {
				return field(o, "warp") != jsonval.Absent && jsonval.Equal(field(o, "warp"), field(o, "weft"))
			},
			want: "{patch: {spec: {warp: {}, weft: {}}}}",
		},
		{
			name: "an update becomes a create", old: "{width: 9}", new: "{width: 99}",
			rejects: func(_, o jsonval.Map) bool { return number(o, "width") > 50 },
			want:    "{patch: {spec: {width: 51}}}",
		},
		{
			name: "an update loses what its objects share",
			old:  "{width: 9, wool: merino, height: 1}", new: "{width: 9, wool: alpaca, height: 2}",
			rejects: func(old, o jsonval.Map) bool {
				return word(old, "wool") == "merino" && word(o, "wool") == "alpaca"
			},
			want: "{oldPatch: {spec: {wool: merino}}, patch: {spec: {wool: alpaca}}}",
		},
		{
			name: "a delete stays one", old: "{width: 9, locked: true}",
			rejects: func(old, o jsonval.Map) bool { return o == nil && field(old, "locked") == true },
			want:    "{operation: DELETE, oldPatch: {spec: {locked: true}}}",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := probe.Probe{Old: loom(t, test.old), Object: loom(t, test.new)}
			ask := lostRule(func(p probe.Probe) bool { return test.rejects(p.Old, p.Object) })

			if got := shrunk(t, p, ask); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestShrinkKeepsOnlyTheContextThatMatters(t *testing.T) {
	p := probe.Probe{
		Old: loom(t, "{width: 4}"), Object: loom(t, "{width: 4}"), Legacy: true, Subresource: "status",
		Given: []jsonval.Map{loom(t, "{}")},
		User:  &spec.User{Name: "ann", Groups: []string{"dyers", "weavers", "spinners"}},
	}
	ask := lostRule(func(p probe.Probe) bool { return p.User != nil && slices.Contains(p.User.Groups, "weavers") })

	got := shrunk(t, p, ask)
	if !strings.Contains(got, "groups: [weavers]") || regexp.MustCompile(`given|legacy|status|old`).MatchString(got) {
		t.Errorf("got %s, want a plain create by a weaver", got)
	}
}

func TestShrinkDoesNotSlipToAnotherFault(t *testing.T) {
	ask := lostRules(func(p probe.Probe) []string {
		var messages []string
		if number(p.Object, "width") > 50 {
			messages = append(messages, "is too wide")
		}
		if number(p.Object, "width") > 50 && word(p.Object, "wool") == "" {
			messages = append(messages, "needs wool")
		}
		return messages
	})

	got := shrunk(t, probe.Probe{Object: loom(t, "{width: 99, wool: merino}")}, ask)
	if want := "{patch: {spec: {width: 51, wool: merino}}}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestShrinkIsBounded(t *testing.T) {
	p := probe.Probe{Object: loom(t, "{dyes: ["+strings.Repeat("[1, 2, 3, 4, 5, 6, 7, 8, 9], ", 24)+"]}")}

	asked := 0
	shrunk(t, p, lostRule(func(other probe.Probe) bool {
		asked++
		return jsonval.Equal(other.Object, p.Object)
	}))

	if asked != 1+maxSteps {
		t.Errorf("asked %d times, want once and then %d", asked, maxSteps)
	}
}

func TestShrinkingAWideObjectTakesFewSteps(t *testing.T) {
	var fields, items []string
	for i := range 500 {
		fields = append(fields, fmt.Sprintf("part%03d: {size: %d}", i, i))
		items = append(items, fmt.Sprintf("dye%d", i))
	}
	p := probe.Probe{Object: loom(t, "{dyes: ["+strings.Join(items, ", ")+"], "+strings.Join(fields, ", ")+"}")}

	asked := 0
	got := shrunk(t, p, lostRule(func(p probe.Probe) bool {
		asked++
		dyes, _ := field(p.Object, "dyes").(jsonval.List)
		return field(p.Object, "part007") != jsonval.Absent && field(p.Object, "part498") != jsonval.Absent &&
			slices.Contains(dyes, "dye470")
	}))

	if want := "{patch: {spec: {dyes: [dye470], part007: {}, part498: {}}}}"; got != want || asked > 100 {
		t.Errorf("got %s after %d steps, want %s within 100", got, asked, want)
	}
}

func TestShrinkingTakesNothingFromTheBase(t *testing.T) {
	base := loom(t, "{warp: {ends: 2}, weft: {ends: 2}}")
	p := probe.Probe{
		Kind:   shape.Read(nil).KindOf(probe.Encode(base)),
		Object: loom(t, "{warp: {ends: 2}, weft: {ends: 2}, wool: merino}"),
	}

	ask := lostRule(func(p probe.Probe) bool { return word(p.Object, "wool") == "merino" })
	w, _ := ask(p)
	smallest := shrink(Entry{Symptom: w.Symptoms[0], Witness: w, Base: base}, ask, func(Witness) bool { return false })

	if got := casefile.RequestLine(probe.Encode(base), smallest.Request()); got != "{patch: {spec: {wool: merino}}}" {
		t.Errorf("got %s", got)
	}
}
