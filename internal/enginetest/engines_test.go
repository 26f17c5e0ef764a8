package enginetest_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

func eachEngine(t *testing.T, test func(*testing.T, spec.Engine)) {
	t.Parallel()

	for name, engine := range map[string]spec.Engine{"inprocess": inprocess.Engine{}, "envtest": envtest.Engine{}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, engine)
		})
	}
}

// TestBehaviour starts one target for all that it shows, since a real server costs seconds.
func TestBehaviour(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine spec.Engine) {
		g := NewWithT(t)
		suite, err := spec.Load("testdata")
		g.Expect(err).NotTo(HaveOccurred())
		suite.Targets[0].Webhook = &spec.Webhook{Handler: http.HandlerFunc(loomWebhook), DryRun: new(false)}

		session, err := spec.Open(t.Context(), suite, engine)
		g.Expect(err).NotTo(HaveOccurred())
		defer func() { g.Expect(session.Close()).To(Succeed()) }()

		// The cases run in order, since some show that an earlier one left nothing behind.
		for _, c := range suite.Cases {
			t.Run(c.Name, func(t *testing.T) { holdToNote(t, c, session.Try(t.Context(), c)) })
		}

		t.Run("cases at once never see each other", func(t *testing.T) {
			parallel.Limited(len(suite.Cases), 16, func(i int) {
				holdToNote(t, suite.Cases[i], session.Try(t.Context(), suite.Cases[i]))
			})
		})

		target := looms{session}
		t.Run("field validation", target.testFieldValidation)
		t.Run("failures beyond the server's limit on warnings", target.testLongFailures)
		t.Run("causes come in one order", target.testOrderOfCauses)
		t.Run("calls are seen", target.testCalls)
		t.Run("a policy that runs at another version is reported", target.testTranslations)
	})
}

// looms is the running target of testdata, for what a case cannot say.
type looms struct{ *spec.Session }

// create asks about a Loom with the members in body.
func (l looms) create(t *testing.T, body, fieldValidation string) spec.Outcome {
	object := `{"apiVersion":"weaving.example.com/v1","kind":"Loom",` + body + `}`
	request := spec.Request{Object: []byte(object), FieldValidation: fieldValidation}
	return l.Try(t.Context(), spec.Case{Name: t.Name(), Request: request}).Outcomes[targetName]
}

func (l looms) testFieldValidation(t *testing.T) {
	const typo = `"metadata":{"name":"a"},"spec":{"widht":1}`
	g := NewWithT(t)

	warned := l.create(t, typo, "Warn")
	g.Expect(warned.Verdict).To(Equal(spec.Accepted))
	g.Expect(warned.Warnings).To(ConsistOf(ContainSubstring("spec.widht")))

	ignored := l.create(t, typo, "Ignore")
	g.Expect(ignored.Verdict).To(Equal(spec.Accepted))
	g.Expect(ignored.Warnings).To(BeEmpty())
}

func (l looms) testLongFailures(t *testing.T) {
	padded := `"metadata":{"name":"a","annotations":{"padding":"` + strings.Repeat("x", 3000) + `"}}`

	outcome := l.create(t, padded+`,"spec":{"trial":"long"}`, "")

	NewWithT(t).Expect(outcome.Errors).To(ConsistOf(
		HaveField("Message", HaveSuffix("xfirst")), HaveField("Message", HaveSuffix("xsecond"))))
}

func (l looms) testOrderOfCauses(t *testing.T) {
	const bad = `"metadata":{"name":"a"},` +
		`"spec":{"colour":"mauve","trial":"computed","threads":[0,0,0,0,0,0,0,0,0,0,0,0]}`
	g := NewWithT(t)

	first := l.create(t, bad, "")
	g.Expect(first.Message).To(MatchRegexp(`colour.*threads\[2\].*threads\[10\].*trial`))

	for range 20 {
		g.Expect(l.create(t, bad, "")).To(Equal(first))
	}
}

func (l looms) testCalls(t *testing.T) {
	const hooked = `"metadata":{"name":"a","labels":{"hooked":"yes"}},"spec":{"trial":"patch","width":1}`
	g := NewWithT(t)

	calls := l.create(t, hooked, "").Calls

	g.Expect(calls).To(HaveEach(HaveField("Scope.String()", "CREATE weaving.example.com/v1 looms")))
	describe := func(call spec.Call) string { return fmt.Sprint(call.Kind, " ", call.Name, " ", call.Changed) }
	g.Expect(lists.Map(calls, describe)).To(ConsistOf(
		"mutating webhook mutate.weaving.example.com true",
		"validating webhook validate.weaving.example.com false",
		"validating webhook second.weaving.example.com false",
		"mutating policy patcher false",
		"validating policy lenient false",
		"validating policy more false",
		"validating policy warner false",
	))
}

// The mutating policies are written as v1alpha1, and the validating ones as v1.
func (l looms) testTranslations(t *testing.T) {
	g := NewWithT(t)

	translated := lists.Filter(l.Report(nil).Findings, func(finding spec.Finding) bool {
		return finding.Kind == spec.FindingTranslated
	})

	g.Expect(translated).To(ContainElement(HaveField("Message", MatchRegexp(`Policy patcher .*v1alpha1`))))
	g.Expect(translated).To(HaveEach(HaveField("Message", HavePrefix("MutatingAdmissionPolicy"))))
}
