package spec_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

func addManifest(target *spec.Target, manifest spec.Manifest) {
	target.Manifests = append(target.Manifests, manifest)
}

// misspellValidator leaves the baseline a defaulter that is called, and a validator that never is.
func misspellValidator(s *spec.Suite) {
	s.Targets[0].Manifests[1] = edited("webhook.yaml", "resources: [kilns]", "resources: [kilnz]")
	addManifest(&s.Targets[0], defaulter())
}

// addPodWebhook gives the baseline a second validating webhook, which no case is about.
func addPodWebhook(s *spec.Suite) {
	addManifest(&s.Targets[0], edited("webhook.yaml",
		"name: kilns.pottery", "name: pods", "name: kilns", "name: pods",
		"[pottery.example.com]", `[""]`, "[kilns]", "[pods]"))
}

func TestTrust(t *testing.T) {
	const validator = "no case reached validating webhook kilns.pottery.example.com of webhook"
	const accepted, rejected, schemaOnly = "the heat may be 1300", "the heat may not be 1301", "the fuel is gas or wood"

	for _, test := range []struct {
		name, target string
		change       func(*spec.Suite)
		// doubt is a part of why the target's answers do not count. It is empty if they do.
		doubt  string
		status spec.Status
	}{
		{name: "a sound baseline", target: "webhook", change: func(*spec.Suite) {}, status: spec.StatusPass},
		{name: "a defaulter hides no validator", target: "webhook", change: misspellValidator,
			doubt: validator, status: spec.StatusError},
		{name: "one validator hides no other", target: "webhook", change: addPodWebhook,
			doubt: "no case reached validating webhook pods.example.com", status: spec.StatusError},
		{name: "nor one of its own name, in another registration", target: "webhook",
			doubt: validator, status: spec.StatusError,
			change: func(s *spec.Suite) {
				addManifest(&s.Targets[0], edited("webhook.yaml",
					"name: kilns.pottery", "name: kilns.pottery", "name: kilns", "name: twin", "[kilns]", "[kilnz]"))
			}},
		{name: "unless that is out of scope", target: "webhook", status: spec.StatusPass,
			change: func(s *spec.Suite) {
				addPodWebhook(s)
				s.OutOfScope = []spec.Exemption{{Webhook: "pods.example.com", Reason: "It stays."}}
			}},
		{name: "a registration with no webhook", target: "webhook", doubt: "kilns", status: spec.StatusFail,
			change: func(s *spec.Suite) { s.Targets[0].Webhook = nil }},
		{name: "a target that does not start", target: "cel", doubt: "nowhere.yaml", status: spec.StatusError,
			change: func(s *spec.Suite) { s.Targets[1].Manifests[0].Path = "nowhere.yaml" }},
		{name: "a candidate's only policy", target: "policy",
			doubt: "no case reached the policies of policy", status: spec.StatusError,
			change: func(s *spec.Suite) { s.Targets[2].Manifests[1] = edited("policy.yaml", "[kilns]", "[kilnz]") }},
		{name: "a candidate that runs alone is still a candidate", target: "policy", status: spec.StatusPass,
			change: func(s *spec.Suite) {
				addManifest(&s.Targets[2], edited("policy.yaml", "[kilns]", "[kilnz]", ": kilns", ": spare"))
				selected, _ := s.Select("policy")
				*s = *selected
			}},
		{name: "CRD rules behind a schema that refuses every case", target: "cel",
			doubt: "no case reached the CEL rules of cel", status: spec.StatusError,
			change: func(s *spec.Suite) { s.Targets, s.Cases = s.Targets[1:2], only(s, schemaOnly).Cases }},

		{name: "a partial run that reaches nothing", target: "webhook", status: spec.StatusPass,
			change: func(s *spec.Suite) { *s = *only(s, schemaOnly) }},
		{name: "a partial run beside a webhook for another kind", target: "webhook", status: spec.StatusPass,
			change: func(s *spec.Suite) {
				addPodWebhook(s)
				*s = *only(s, accepted)
			}},
		{name: "a partial run that a misspelt webhook missed is warned", target: "webhook",
			doubt: validator, status: spec.StatusPass,
			change: func(s *spec.Suite) {
				misspellValidator(s)
				*s = *only(s, accepted)
			}},
		{name: "a rejection that is lost to a webhook for the wrong kind", target: "webhook",
			doubt: "no case reached the webhook of webhook", status: spec.StatusFail,
			change: func(s *spec.Suite) {
				s.Targets[0].Manifests[1] = edited("webhook.yaml", "[pottery.example.com]", `[""]`, "[kilns]", "[pods]")
				*s = *only(s, rejected)
			}},
		{name: "or to a mutating one for the wrong operation", target: "webhook",
			doubt: "no case reached the webhook of webhook", status: spec.StatusFail,
			change: func(s *spec.Suite) {
				s.Targets[0].Manifests[1] = edited("webhook.yaml", "Validating", "Mutating", "CREATE, ", "")
				*s = *only(s, rejected)
			}},
		{name: "the only shard is a full run", target: "webhook", doubt: "pods.example.com", status: spec.StatusError,
			change: func(s *spec.Suite) {
				addPodWebhook(s)
				shard, _ := s.Shard(1, 1)
				*s = *shard
			}},
		{name: "so is one against other manifests", target: "webhook",
			doubt: "pods.example.com", status: spec.StatusError,
			change: func(s *spec.Suite) {
				addPodWebhook(s)
				against, _ := s.Against(edited("crd.yaml"))
				*s = *against
			}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			suite := kilns(t)
			test.change(suite)

			report := run(t, suite)
			_, recordErr := spec.Record(suite, report, test.target)

			g.Expect(report.Status()).To(Equal(test.status), "%+v", report.Findings)
			if test.doubt == "" {
				g.Expect(report.Trust(test.target)).To(Succeed())
				g.Expect(recordErr).To(Succeed())
				return
			}

			g.Expect(report.Trust(test.target)).To(MatchError(ContainSubstring(test.doubt)))
			g.Expect(recordErr).To(MatchError(ContainSubstring(test.doubt)))
			g.Expect(throughJSON(t, report).Trust(test.target)).To(MatchError(ContainSubstring(test.doubt)))
		})
	}
}

func throughJSON(t *testing.T, report *spec.Report) *spec.Report {
	var read spec.Report
	encoded, err := json.Marshal(report)
	NewWithT(t).Expect(err).To(Succeed())
	NewWithT(t).Expect(json.Unmarshal(encoded, &read)).To(Succeed())

	return &read
}

func TestARecordingIsNotReplacedByAnswersThatDoNotCount(t *testing.T) {
	g := NewWithT(t)
	suite, path := kilns(t), filepath.Join(t.TempDir(), "webhook.json")
	g.Expect(spec.RecordFile(t.Context(), suite, inprocess.Engine{}, "webhook", path)).Error().To(Succeed())
	good, _ := os.ReadFile(path)

	suite.Targets[0].Webhook = nil
	_, err := spec.RecordFile(t.Context(), suite, inprocess.Engine{}, "webhook", path)

	g.Expect(err).To(MatchError(ContainSubstring("the answers of webhook cannot be trusted")))
	g.Expect(os.ReadFile(path)).To(And(Equal(good), ContainSubstring("must be at most 1300")))
}

func TestFindings(t *testing.T) {
	broad := func(gap spec.Gap) func(*spec.Suite) {
		gap.Target, gap.Reason = "cel", "None."
		return func(s *spec.Suite) { s.Gaps = []spec.Gap{gap} }
	}
	staleGap := broad(spec.Gap{Kind: spec.KindStored, Field: "spec.door"})
	staleExemption := func(s *spec.Suite) { s.OutOfScope = []spec.Exemption{{Policy: "ovens", Reason: "None."}} }

	for _, test := range []struct {
		name   string
		change func(*spec.Suite)
		kind   spec.FindingKind
		// want is how the one finding of the kind starts. It is empty if there is none.
		want string
	}{
		{name: "a gap for every case", change: broad(spec.Gap{Kind: spec.KindVerdict, Cases: []string{"*"}}),
			kind: spec.FindingBroadGap, want: "fail cel: this gap would excuse any verdict difference"},
		{name: "a gap for every field", change: broad(spec.Gap{Kind: spec.KindStored, Field: "."}),
			kind: spec.FindingBroadGap, want: "fail cel: this gap would excuse any stored difference"},
		{name: "a gap for every case, at one field",
			change: broad(spec.Gap{Kind: spec.KindStored, Cases: []string{"*"}, Field: "spec.door"}),
			kind:   spec.FindingBroadGap},
		{name: "a gap for every case, with one message",
			change: broad(spec.Gap{Kind: spec.KindVerdict, Cases: []string{"*"}, Message: "at most 1300"}),
			kind:   spec.FindingBroadGap},

		{name: "a stale gap", change: staleGap,
			kind: spec.FindingStaleGap, want: "fail cel: this stored gap matches no difference"},
		{name: "no gap is stale in a partial run", kind: spec.FindingStaleGap,
			change: func(s *spec.Suite) {
				staleGap(s)
				*s = *only(s, "the heat may be 1300")
			}},

		{name: "a stale exemption", change: staleExemption,
			kind: spec.FindingOutOfScope, want: "fail : this entry of outOfScope matches nothing"},
		{name: "no exemption is stale while a target is left out", kind: spec.FindingOutOfScope,
			change: func(s *spec.Suite) {
				staleExemption(s)
				selected, _ := s.Select("webhook")
				*s = *selected
			}},
		{name: "what is out of scope is said",
			change: func(s *spec.Suite) { s.OutOfScope = []spec.Exemption{{Policy: "kilns", Reason: "It stays."}} },
			kind:   spec.FindingOutOfScope, want: "pass : validating policy kilns is out of scope: It stays."},

		{name: "CEL rules that answer before the webhook", kind: spec.FindingNeverObjected,
			change: func(s *spec.Suite) { s.Targets[0].StripCEL = false },
			want: "pass webhook: validating webhook kilns.pottery.example.com never refused or warned of anything; " +
				"the CRD's own CEL rules answer first, so set stripCEL"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			suite := kilns(t)
			test.change(suite)

			got := findings(run(t, suite), test.kind)

			if test.want == "" {
				NewWithT(t).Expect(got).To(BeEmpty())
			} else {
				NewWithT(t).Expect(got).To(HaveExactElements(HavePrefix(test.want)))
			}
		})
	}
}

func TestAFindingWithNoStatusDoesNotPass(t *testing.T) {
	report := spec.Report{Findings: []spec.Finding{{Message: "unclear"}}}
	NewWithT(t).Expect(report.Status()).To(Equal(spec.StatusError))
}
