package hunt_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

// withCRDText returns the suite with one text of each of these targets' manifests replaced.
func withCRDText(suite *spec.Suite, old, next string, targets ...int) *spec.Suite {
	for _, i := range targets {
		manifest := &suite.Targets[i].Manifests[0]
		manifest.Data = bytes.ReplaceAll(manifest.Data, []byte(old), []byte(next))
	}
	return suite
}

// scalable gives the looms of these targets a scale, which sets the width.
func scalable(suite *spec.Suite, targets ...int) *spec.Suite {
	const scale = "scale: {specReplicasPath: .spec.width, statusReplicasPath: .status.rows}"
	return withCRDText(suite, "subresources: {", "subresources: {"+scale+", ", targets...)
}

func TestFaultsThatOnlyRealRequestsShow(t *testing.T) {
	t.Parallel()

	const (
		threads  = "threads: {"
		byColour = threads + "x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [colour], "
		// A loom for satin gets a wool when it is made. One side then keeps it from leaving satin with that wool.
		woolForSatin = "has($s) && $s.?weave.orValue('') == 'satin' && !has($s.wool) ? " +
			"[JSONPatch{op: 'add', path: '/spec/wool', value: 'zq' + 'x'}] : []"
		leavesSatin = `oldPatch: {spec: {weave: satin}}, patch: {spec: {weave: \w+}}}$`
		keepsSatin  = "$s.?weave.orValue('') == 'satin' || $s.?wool.orValue('') != 'z' + 'qx'"
	)
	stuck := func() *spec.Suite {
		return looms(side{mutation: woolForSatin}, side{mutation: woolForSatin, rule: keepsSatin})
	}
	patching := stuck()
	patching.Method = spec.MethodPatch

	for name, test := range map[string]struct {
		suite *spec.Suite
		want  string
	}{
		"a rule in the CRD also guards the scale": {
			scalable(looms(side{rule: narrow}, in("width", crdRule("self <= 50"))), 0, 1),
			`^{subresource: scale, oldPatch: {}, patch: {spec: {replicas: 51}}}$`,
		},
		"a bound in the schema does too": {
			scalable(looms(side{rule: narrow}, in("width", "maximum: 50")), 0, 1), `scale, .*{replicas: 51}`,
		},
		"a list is no longer a map": {
			withCRDText(looms(side{}, in("root", crdRule("true"))), threads, byColour, 0),
			`^{method: apply, manager: another, oldPatch: {spec: {threads: .*}}, ` +
				`object: .* spec: {threads: [^:]*(: \w+)?}?\]}}}$`,
		},
		"a patch keeps a default":  {stuck(), `^{method: patch, ` + leavesSatin},
		"the suite sends by patch": {patching, `^{` + leavesSatin},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)

			report := run(t, test.suite, 1200)
			g.Expect(requests(report.Findings)).To(ContainElement(MatchRegexp(test.want)))

			// Each finding, once written, is a case that shows it again.
			path := filepath.Join(t.TempDir(), "found.yaml")
			g.Expect(report.WriteCases(path)).To(Succeed())
			cases, err := spec.LoadCases(os.DirFS(filepath.Dir(path)))
			g.Expect(err).NotTo(HaveOccurred())

			test.suite.Cases = cases
			again, err := spec.Run(t.Context(), test.suite, inprocess.Engine{})
			g.Expect(err).NotTo(HaveOccurred())

			// The file has the cases by their base, and so not in the findings' order.
			outcomes := map[string]map[string]spec.Outcome{}
			for _, finding := range report.Findings {
				outcomes[finding.Name] = finding.Outcomes
			}
			g.Expect(again.Cases).To(HaveLen(len(report.Findings)))
			for _, result := range again.Cases {
				g.Expect(result.StatusOf("before")).To(Equal(spec.StatusPass), result.Name)
				g.Expect(result.Outcomes).To(Equal(outcomes[result.Name]), result.Name)
			}
		})
	}
}

func TestOnlyWhatEveryTargetServesIsHunted(t *testing.T) {
	t.Parallel()

	const served, unserved = "v2, served: true", "v2, served: false"
	alike := func() *spec.Suite { return looms(side{rule: narrow}, side{rule: narrow}) }

	for want, suite := range map[string]*spec.Suite{
		"serves v2, which the baseline does not": withCRDText(alike(), served, unserved, 0),
		"no longer serves v2":                    withCRDText(alike(), served, unserved, 1),
		"scale":                                  scalable(alike(), 0),
	} {
		report := run(t, suite, 200)

		g := NewWithT(t)
		g.Expect(report.Findings).NotTo(ContainElement(HaveField("Status", spec.StatusError)), want)
		g.Expect(report.Problems).To(BeEmpty(), want)
		g.Expect(report.NotShown).To(ContainElement(HaveField("Message", ContainSubstring(want))))
	}
}

// A request that the hunt changed on the way would be another, and might hide the case's difference.
func TestACasesOwnRequestIsHunted(t *testing.T) {
	t.Parallel()

	const needsHeight = "oldObject == null || !has($o.height) || has($s.height) || $o.height != 7 * 1117"
	addsHeight := "oldObject == null ? [JSONPatch{op: 'add', path: '/spec/height', value: 7 * 1117}] : []"

	suite := looms(side{mutation: addsHeight}, side{mutation: addsHeight, rule: needsHeight})
	suite.Method = spec.MethodPatch
	suite.Cases = append(suite.Cases, spec.Case{Name: "a default is removed", Request: spec.Request{
		OldObject: suite.Cases[0].Request.Object, Patch: []byte(`[{"op":"remove","path":"/spec/height"}]`),
	}})

	NewWithT(t).Expect(requests(run(t, suite, 1).Findings)).To(
		ConsistOf(`{oldPatch: {}, patch: [{op: remove, path: /spec/height}]}`))
}
