package spec_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresourcedefinition"
	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

const (
	anySchema  = "schema: {openAPIV3Schema: {type: object}}"
	storedV1   = "{name: v1, served: true, storage: true, " + anySchema + "}"
	servedV1   = "{name: v1, served: true, storage: false, " + anySchema + "}"
	storedV2   = "{name: v2, served: true, storage: true, " + anySchema + "}"
	servedV2   = "{name: v2, served: true, storage: false, " + anySchema + "}"
	converting = `, conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1],
  clientConfig: {service: {name: glazes, namespace: pottery}}}}`
)

// glazes returns a CRD with the versions, and with each old text replaced by the new one that follows it.
func glazes(versions string, oldAndNew ...string) string {
	return strings.NewReplacer(oldAndNew...).Replace(`{apiVersion: apiextensions.k8s.io/v1,
  kind: CustomResourceDefinition, metadata: {name: glazes.pottery.example.com},
  spec: {group: pottery.example.com, scope: Cluster, names: {kind: Glaze, plural: glazes},
  versions: ` + versions + `}}`)
}

func ruled(version, rule string) string {
	return strings.Replace(version, "{type: object}",
		"{type: object, x-kubernetes-validations: [{rule: '"+rule+"'}]}", 1)
}

// upgrading returns a suite whose cases are all about kilns, and whose targets also have these CRDs.
func upgrading(t *testing.T, before, after string) *spec.Suite {
	suite, _ := kilns(t).Select("webhook", "cel")
	for i, crd := range []string{before, after} {
		addManifest(&suite.Targets[i], spec.Manifest{Path: "glazes.yaml", Data: []byte(crd)})
		suite.Targets[i].StripConversion = true
	}
	return suite
}

// serverRefusesUpdate asks the server's own validation.
func serverRefusesUpdate(t *testing.T, before, after string) bool {
	strategy := customresourcedefinition.NewStrategy(apiserver.Scheme)
	decode := func(text string) *apiextensions.CustomResourceDefinition {
		written, crd := &apiextensionsv1.CustomResourceDefinition{}, &apiextensions.CustomResourceDefinition{}
		NewWithT(t).Expect(yaml.Unmarshal([]byte(text), written)).To(Succeed())
		apiserver.Scheme.Default(written)
		NewWithT(t).Expect(apiserver.Scheme.Convert(written, crd, nil)).To(Succeed())

		crd.ResourceVersion = "1"
		return crd
	}

	old, next := decode(before), decode(after)
	apiextensions.SetCRDCondition(old, apiextensions.CustomResourceDefinitionCondition{
		Type: apiextensions.Established, Status: apiextensions.ConditionTrue,
	})
	strategy.PrepareForUpdate(t.Context(), next, old)

	return len(strategy.ValidateUpdate(t.Context(), next, old)) > 0
}

func TestTheUpgradeOfACRD(t *testing.T) {
	const v1, both = "[" + storedV1 + "]", "[" + storedV1 + ", " + servedV2 + "]"
	// This is a sixth of the limit, until kubectl escapes it.
	large := []string{"{type: object}", "{type: object, description: '" + strings.Repeat("&", 44_000) + "'}"}

	for _, test := range []struct{ name, before, after, finding string }{
		{"no change", glazes(both), glazes(both), ""},
		{"a new storage version", glazes(v1), glazes("[" + servedV1 + ", " + storedV2 + "]"), "^pass .* serves v2"},
		{"the stored version goes", glazes(v1), glazes("[" + storedV2 + "]"), "^fail .* drops v1, .* server refuses"},
		{"a version goes that an export once stored",
			glazes(both, "spec: {", "status: {storedVersions: [v2, v1]}, spec: {"), glazes(v1),
			"^fail .* drops v2, .* server refuses"},
		{"another scope", glazes(v1), glazes(v1, "Cluster", "Namespaced"), "^fail .* scope .* server refuses"},
		{"another kind", glazes(v1), glazes(v1, "kind: Glaze,", "kind: Slip,"), "^fail .* kind .* server refuses"},
		{"a served version goes", glazes(both), glazes(v1), "^pass .* no longer serves v2"},
		{"the status subresource goes", glazes(v1, "storage: true", "storage: true, subresources: {status: {}}"),
			glazes(v1), "^fail .* lost the status subresource of v1"},
		{"another plural", glazes(v1), glazes(v1, "name: glazes.", "name: slips.", "plural: glazes", "plural: slips"),
			"^fail .* under another name"},
		{"a field goes", glazes(v1, "{type: object}", "{type: object, properties: {tint: {type: string}}}"), glazes(v1),
			"^pass .* no longer declares `tint` in v1"},
		{"a new version", glazes(v1), glazes(both), "^pass .* serves v2, which the baseline does not"},
		{"a version lacks the rules", glazes(both + converting),
			glazes("[" + ruled(storedV1, "true") + ", " + servedV2 + "]" + converting),
			"^pass .* serves v2 with 0 CEL rules, where v1 has 1"},
		{"conversion stays", glazes(both + converting), glazes(both + converting), ""},
		{"conversion goes", glazes(both + converting), glazes(both), "^fail .* lost its conversion webhook"},
		{"conversion goes with the other version", glazes(both + converting), glazes(v1), "^pass .* no longer serves"},
		{"conversion had nothing to convert", glazes(v1 + converting), glazes(v1), ""},
		{"it outgrows kubectl apply", glazes(v1), glazes(v1, large...), "^pass .* --server-side"},
		{"it had outgrown that before", glazes(v1, large...), glazes(v1, large...), ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			g := NewWithT(t)
			if !strings.HasSuffix(test.finding, "another name") { // that is no update
				isRefused := serverRefusesUpdate(t, test.before, test.after)
				g.Expect(isRefused).To(Equal(strings.HasSuffix(test.finding, "refuses")))
			}

			suite := upgrading(t, test.before, test.after)
			report := run(t, suite)
			g.Expect(report.Status().Holds()).To(Equal(!strings.HasPrefix(test.finding, "^fail")))

			if test.finding == "" {
				g.Expect(findings(report, spec.FindingUpgrade)).To(BeEmpty())
				return
			}
			g.Expect(findings(report, spec.FindingUpgrade)).To(ContainElement(MatchRegexp(test.finding)))

			name, _, _ := strings.Cut(report.FindingsOf(spec.FindingUpgrade)[0].Message, " ")
			suite.OutOfScope = []spec.Exemption{{CRD: name, Reason: "No cluster has it."}}
			report = run(t, suite)
			g.Expect(report.Status()).To(Equal(spec.StatusPass))
			g.Expect(notShown(report, spec.FindingUpgrade)).NotTo(BeEmpty())
		})
	}
}

func TestARecordingRemembersItsCRDs(t *testing.T) {
	g := NewWithT(t)
	suite := upgrading(t, glazes("["+storedV1+"]"), glazes("["+storedV2+"]"))

	path := filepath.Join(t.TempDir(), "webhook.json")
	_, err := spec.RecordFile(t.Context(), suite, inprocess.Engine{}, "webhook", path)
	g.Expect(err).NotTo(HaveOccurred())

	suite.Targets[0] = spec.Target{Name: "webhook", Recording: path}
	g.Expect(findings(run(t, suite), spec.FindingUpgrade)).To(ContainElement(HavePrefix("fail ")))
}

func TestStripConversionLeavesTheStorageVersion(t *testing.T) {
	g := NewWithT(t)
	crd := glazes("[" + storedV1 + ", " + servedV2 + "]" + converting)
	suite := upgrading(t, crd, crd)

	glaze := func(version string) spec.Case {
		object := `{"apiVersion": "pottery.example.com/` + version + `", "kind": "Glaze", "metadata": {"name": "ash"}}`
		return spec.Case{Name: version, Request: spec.Request{Object: []byte(object)}}
	}
	suite.Cases = append([]spec.Case{glaze("v1"), glaze("v2")}, suite.Cases...)

	report := run(t, suite)
	g.Expect(report.Cases[0].Status).To(Equal(spec.StatusPass))
	g.Expect(report.Cases[1].Status).To(Equal(spec.StatusError))
	g.Expect(report.Cases[1].Outcomes["cel"].Message).To(ContainSubstring("with stripConversion"))
	g.Expect(notShown(report, spec.FindingStrippedConversion)).To(HaveLen(2))
}

func TestTheRecordingOfAnotherTarget(t *testing.T) {
	for _, test := range []struct {
		name, recorded, replayedAs string
		others                     []string
		counts                     bool
	}{
		{"its own", "webhook", "webhook", []string{"cel"}, true},
		{"a webhook's, under a new name", "webhook", "before", []string{"cel"}, true},
		{"the candidate's", "cel", "webhook", []string{"cel"}, false},
		{"that of a candidate that is left out", "cel", "webhook", []string{"policy"}, false},
		{"that of a webhook that also runs", "webhook", "before", []string{"webhook"}, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			g := NewWithT(t)
			content, err := spec.Record(kilns(t), run(t, kilns(t)), test.recorded)
			g.Expect(err).NotTo(HaveOccurred())

			path := filepath.Join(t.TempDir(), "answers.json")
			g.Expect(os.WriteFile(path, content, 0o600)).To(Succeed())

			suite, _ := kilns(t).Select(test.others...)
			suite.Targets = append([]spec.Target{{Name: test.replayedAs, Recording: path}}, suite.Targets...)
			suite.BaselineLeftOut = false

			report := run(t, suite)
			g.Expect(report.Trust(test.replayedAs) == nil).To(Equal(test.counts))
			g.Expect(report.Status().Holds()).To(Equal(test.counts))

			isTold := notShown(report, spec.FindingOtherRecording) != nil
			g.Expect(isTold).To(Equal(test.recorded != test.replayedAs))
		})
	}
}
