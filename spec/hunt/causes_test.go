package hunt_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt"
)

func TestRulesOfOneFieldWithLikeMessagesAreToldApart(t *testing.T) {
	t.Parallel()

	const rules = `x-kubernetes-validations: [
  {rule: "self != 'lead'", message: %q}, {rule: "self != 'silk'", message: %q}]`

	for name, messages := range map[string][]string{
		"a digit in a word": {"must not be an IPv4 address", "must not be an IPv6 address"},
		"after a heading":   {`the wool is wrong: "metal" is too heavy`, `the wool is wrong: "moth" needs a licence`},
		"a value":           {"lead cannot be woven", "silk cannot be woven"},
		"a number":          {"must weigh under 5 grams", "must weigh under 70 grams"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			suite := looms(in("wool", fmt.Sprintf(rules, messages[0], messages[1])), side{})
			suite.Cases = append(suite.Cases,
				creating("lead", `{"width":4,"wool":"lead"}`), creating("silk", `{"width":4,"wool":"silk"}`))

			got := lists.Map(run(t, suite, 1).Findings, func(f hunt.Finding) string { return f.Gaps[0].Message })
			if !slices.Equal(got, messages) {
				t.Errorf("got gaps for %q, want %q", got, messages)
			}
		})
	}
}

func TestADigitTellsAWebhooksRulesApartUnlessItIsInAValue(t *testing.T) {
	t.Parallel()

	suite := looms(side{judge: func(l loom) string {
		wool := l.Spec.Wool
		return refuseIf(len(wool) == 5, "spec.wool: %s is no yarn of the v1 range", wool) +
			refuseIf(len(wool) == 6, "spec.wool: %s is no yarn of the v2 range", wool)
	}}, side{})
	for _, wool := range []string{"lead1", "lead2", "v1.a3", "silky", "merino"} {
		suite.Cases = append(suite.Cases, creating(wool, fmt.Sprintf(`{"width":4,"wool":%q}`, wool)))
	}

	if found := run(t, suite, 1).Findings; len(found) != 2 {
		t.Errorf("want two findings, got %q", requests(found))
	}
}

func TestRulesThatShareAHeadingAreToldApart(t *testing.T) {
	t.Parallel()

	webhook := side{judge: func(l loom) string {
		if strings.Contains(l.Spec.Wool, " ") {
			return fmt.Sprintf("spec.wool: the wool is not sound: %q has a space", l.Spec.Wool)
		}
		return refuseIf(l.Spec.Wool == "-1", "spec.wool: the wool is not sound: %q is a number", l.Spec.Wool)
	}}

	suite := looms(webhook, side{})
	for _, wool := range []string{"raw silk", "-1"} {
		suite.Cases = append(suite.Cases, creating(wool, fmt.Sprintf(`{"width":4,"wool":%q}`, wool)))
	}

	if found := run(t, suite, 1).Findings; len(found) != 2 {
		t.Errorf("want two findings, got %q", requests(found))
	}
}

func TestEachLostDefaultOfAMapIsAFinding(t *testing.T) {
	t.Parallel()

	const add = `JSONPatch{op: 'add', path: '/spec/tags/%s', value: 'set'}`
	defaults := side{mutation: "has($s) && has($s.tags) ? [" +
		fmt.Sprintf(add, "shed") + ", " + fmt.Sprintf(add, "shift") + "] : []"}

	names := lists.Map(run(t, looms(defaults, side{}), 300).Findings, func(f hunt.Finding) string { return f.Name })
	if !anyContains(names, "spec.tags.shed") || !anyContains(names, "spec.tags.shift") {
		t.Errorf("found %q", names)
	}
}

func TestAnIndexThatAWebhookRepeatsSplitsNoRule(t *testing.T) {
	t.Parallel()

	suite := looms(side{judge: func(l loom) string {
		indexes := strings.Repeat("[0]", max(0, min(int(l.Spec.Width)-4, 3)))
		return refuseIf(indexes != "", "spec.threads%s.colour: has run", indexes)
	}}, side{})
	for _, width := range []string{"5", "6", "7"} {
		suite.Cases = append(suite.Cases, creating(width, `{"width":`+width+`}`))
	}

	if found := run(t, suite, 1).Findings; len(found) != 1 {
		t.Errorf("want one finding, got %q", requests(found))
	}
}

func TestStoredFaultsThatOnlyTheSchemaRefusesOnCreateAreOneFinding(t *testing.T) {
	t.Parallel()

	bounds := map[string]string{"width": "maximum: 50", "height": "maximum: 50"}
	suite := looms(side{schema: bounds, judge: func(l loom) string {
		return refuseIf(l.Spec.Width > 50, "spec.width: is too wide") +
			refuseIf(l.Spec.Height > 50, "spec.height: is too high")
	}}, side{schema: bounds})

	for _, body := range []string{`{"width":51}`, `{"width":4,"height":51}`} {
		c := creating(body, body)
		c.Request.OldObject, c.Request.Legacy = c.Request.Object, true
		suite.Cases = append(suite.Cases, c)
	}

	if found := run(t, suite, 1).Findings; len(found) != 1 || len(found[0].Gaps) != 2 {
		t.Errorf("want one finding with a gap for each field, got %+v", found)
	}
}
