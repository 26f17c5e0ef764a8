package spec_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
)

const kilnBase = "base: {apiVersion: pottery.example.com/v1, kind: Kiln, metadata: {name: a}, " +
	"spec: {fuel: gas, heat: 900}}\n"

func TestSenselessRequestsDoNotLoad(t *testing.T) {
	const update = "oldPatch: {}, "

	for keys, want := range map[string]string{
		"method: patch":   "method: patch needs an old object",
		"method: replace": "method: replace needs an old object",
		"method: apply, patch: {metadata: {name: null, generateName: a-}}": "an apply needs metadata.name",

		update + "method: patch, operation: DELETE":     "this is a DELETE; remove method",
		update + "manager: m":                           "add `method: apply`, or remove manager",
		update + `method: apply, manager: "a\n"`:        "all of printable characters",
		update + "method: apply, legacy: true":          "a legacy object has no manager",
		update + "patch: [{op: remove, path: /spec/x}]": "the patch does not apply",

		update + "method: patch, patch: {metadata: {name: b}}": "cannot change the kind, name or namespace",

		"subresource: scale, patch: {spec: {replicas: 1}}":       "needs the object that it is for",
		update + "subresource: scale":                            "this scale sets nothing",
		update + "subresource: scale, object: {kind: Kiln}":      "scale takes the kind Scale",
		update + "subresource: exec":                             "list its webhook or policy under outOfScope",
		update + "subresource: log":                              "admission sees no reads",
		update + "subresource: ../../secrets":                    "no subresource can be named",
		update + "subresource: eviction, operation: UPDATE":      "is CREATE; remove operation",
		update + "subresource: eviction, method: apply":          "this is a CREATE; remove method",
		update + "subresource: ephemeralcontainers, manager: me": "remove manager",
	} {
		t.Run(keys, func(t *testing.T) {
			_, err := loadCaseText(kilnBase + "cases: [{name: a, expect: accepted, " + keys + "}]")
			NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring(":2: "), ContainSubstring(want))))
		})
	}
}

func TestSenselessRequestsInGoAreErrors(t *testing.T) {
	session := open(t, kilns(t))
	kiln := session.Try(t.Context(), kilns(t).Cases[0]).Outcomes["cel"].Stored
	hotter := json.RawMessage(`{"spec":{"heat":1234}}`)

	for want, request := range map[string]spec.Request{
		"use replace, patch or apply": {OldObject: kiln, Object: kiln, Method: "put"},
		"a patch needs an old object": {Object: kiln, Patch: hotter},
		"a patch must be a map":       {OldObject: kiln, Patch: []byte(`7`), Method: spec.MethodPatch, Object: kiln},
		"give only one of the two":    {OldObject: kiln, Object: kiln, Patch: hotter, Method: spec.MethodPatch},
		"the patch does not apply":    {OldObject: kiln, Patch: []byte(`[{"op":"remove","path":"/x"}]`)},
	} {
		outcome := session.Try(t.Context(), spec.Case{Request: request}).Outcomes["cel"]
		if outcome.Fault != spec.FaultCase || !strings.Contains(outcome.Message, want) {
			t.Errorf("got %+v, want %q", outcome, want)
		}
	}
}

func TestAWebhookForWhatNoCaseCanMakeIsUnreached(t *testing.T) {
	suite := kilns(t)
	addManifest(&suite.Targets[0], edited("webhook.yaml",
		"kilns.pottery", "exec.pottery", "name: kilns", "name: exec", "[pottery.example.com]", `[""]`,
		"[CREATE, UPDATE]", "[CONNECT]", "[kilns]", "[pods/exec]"))

	NewWithT(t).Expect(run(t, suite).Trust("webhook")).To(MatchError(ContainSubstring("CONNECT v1 pods/exec")))
}

// methodSuite loads a suite of the Kiln's CRD alone, with more keys for the suite and some cases.
func methodSuite(t *testing.T, keys, cases string) *spec.Suite {
	t.Helper()

	suite, err := loadFiles(t, map[string]string{
		"unhook.yaml": keys + "\ncases: [cases.yaml]\ntargets: [{name: cel, manifests: [crd.yaml]}]",
		"crd.yaml":    fixture.Files()["crd.yaml"],
		"cases.yaml":  kilnBase + "cases:\n" + cases,
	})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return suite
}

func TestUpdatesTakeTheSuitesMethod(t *testing.T) {
	const others = `
  - {name: a create has no method, expect: accepted}
  - {name: nor has a delete, operation: DELETE, oldPatch: {}, expect: accepted}
  - {name: a legacy object loses a field, legacy: true, oldPatch: {}, patch: {spec: {heat: null}}, expect: accepted,
     stored: {spec: {heat: null}}}
  - {name: a case may choose, method: replace, oldPatch: {}, patch: {spec: {heat: 1}}, expect: accepted}
`
	for method, own := range map[string]string{
		"patch": "{name: a, oldPatch: {}, patch: [{op: test, path: /spec/shelves, value: 3}], expect: accepted}",
		"apply": "{name: a, manager: m, oldPatch: {}, patch: {spec: {heat: 1}}, expect: rejected, layer: schema}",
	} {
		report := run(t, methodSuite(t, "method: "+method, "  - "+own+others))
		NewWithT(t).Expect(report.Cases).To(HaveEach(HaveField("Status", spec.StatusPass)), method)
	}
}

func TestARecordingKnowsHowItsRequestsWereSent(t *testing.T) {
	const (
		hotter  = "oldPatch: {}, patch: {spec: {heat: 1000}}"
		applied = hotter + ", method: apply"
		changed = "this case's request changed"
	)
	suiteOf := func(suiteKeys, caseKeys string) *spec.Suite {
		return methodSuite(t, suiteKeys, "  - {name: a, expect: accepted, "+caseKeys+"}")
	}

	for name, test := range map[string]struct{ recorded, suite, replayed, want string }{
		"a replace that is now named":    {hotter, "", hotter + ", method: replace", ""},
		"a patch, now by default":        {hotter + ", method: patch", "method: patch", hotter, ""},
		"a suite that gained a method":   {hotter, "method: patch", hotter, "give the case `method: replace`"},
		"a patch that became a replace":  {hotter + ", method: patch", "", hotter, changed},
		"an apply that gained a manager": {applied, "", applied + ", manager: m", changed},
		"a patch that now drops a default": {
			"oldPatch: {}, method: patch, patch: {}", "",
			"oldPatch: {}, method: patch, patch: {spec: {shelves: null}}", changed,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, recorded := NewWithT(t), suiteOf("", test.recorded)
			content, err := spec.Record(recorded, run(t, recorded), "cel")
			g.Expect(err).NotTo(HaveOccurred())
			path := filepath.Join(t.TempDir(), "cel.json")
			g.Expect(os.WriteFile(path, content, 0o644)).To(Succeed())

			replayed := suiteOf(test.suite, test.replayed)
			replayed.Targets = []spec.Target{{Name: "cel", Recording: path}}
			outcome := run(t, replayed).Cases[0].Outcomes["cel"]

			g.Expect(outcome.Answered()).To(Equal(test.want == ""), outcome.Message)
			g.Expect(outcome.Message).To(ContainSubstring(test.want))
		})
	}
}
