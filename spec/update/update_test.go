package update_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/update"
)

const unanswered = `base: _base.yaml
cases:
  # This comment stays.
  - name: too hot
    patch: {spec: {heat: 1301}}
`

// project is the fixture in a folder, with one case that lacks expect.
type project string

func newProject(t *testing.T) project {
	p := project(t.TempDir())
	for name, content := range fixture.Files() {
		p.write(t, name, content)
	}
	p.write(t, "cases/kiln.yaml", unanswered)

	return p
}

func (p project) write(t *testing.T, name, content string) {
	path := filepath.Join(string(p), name)

	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
	if err != nil {
		t.Fatal(err)
	}
}

func (p project) cases() string {
	content, _ := os.ReadFile(filepath.Join(string(p), "cases/kiln.yaml"))
	return string(content)
}

func (p project) load() (*spec.Suite, error) {
	suite, err := spec.Load(string(p), spec.AllowUnanswered())
	if err == nil {
		suite.Targets[0].Webhook = &spec.Webhook{Handler: fixture.Webhook(1300)}
	}
	return suite, err
}

func TestTheBaselinesAnswerIsWritten(t *testing.T) {
	g := NewWithT(t)
	p := newProject(t)
	written := map[string]int{}

	report, err := update.Run(t.Context(), p.load, inprocess.Engine{}, update.Options{
		Written: func(path string, cases int) { written[filepath.Base(path)] = cases },
	})

	g.Expect(err).To(Succeed())
	g.Expect(report.Status()).To(Equal(spec.StatusPass))
	g.Expect(written).To(Equal(map[string]int{"kiln.yaml": 1}))
	g.Expect(p.cases()).To(And(HavePrefix(unanswered+"    expect: rejected\n"), ContainSubstring("at most 1300")))
}

func TestNothingIsWrittenIfTheWebhookWasNotReached(t *testing.T) {
	g := NewWithT(t)
	p := newProject(t)
	p.write(t, "webhook.yaml", strings.Replace(fixture.Files()["webhook.yaml"], "[kilns]", "[kilnz]", 1))

	report, err := update.Run(t.Context(), p.load, inprocess.Engine{}, update.Options{})

	g.Expect(err).To(MatchError(ContainSubstring("the baseline's answers cannot be trusted")))
	g.Expect(report.Cases[0].Failures).To(ConsistOf(HaveField("Message", HavePrefix("the case still lacks expect"))))
	g.Expect(p.cases()).To(Equal(unanswered))
}

func TestNothingIsWrittenIfTheRunIsStopped(t *testing.T) {
	p := newProject(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()

	_, err := update.Run(ctx, p.load, inprocess.Engine{}, update.Options{Progress: func(int, int) { stop() }})

	g := NewWithT(t)
	g.Expect(err).To(MatchError(ContainSubstring("the run was stopped")))
	g.Expect(p.cases()).To(Equal(unanswered))
}

func TestAnEditDuringTheRunIsKept(t *testing.T) {
	p := newProject(t)
	edit := strings.Replace(unanswered, "1301", "900", 1)

	_, err := update.Run(t.Context(), p.load, inprocess.Engine{}, update.Options{
		Progress: func(int, int) { p.write(t, "cases/kiln.yaml", edit) },
	})

	g := NewWithT(t)
	g.Expect(err).To(MatchError(ContainSubstring("the cases changed during the run")))
	g.Expect(p.cases()).To(Equal(edit))
}

// edit replaces text in one of the fixture's files.
func (p project) edit(t *testing.T, name, old, with string) {
	p.write(t, name, strings.Replace(fixture.Files()[name], old, with, 1))
}

func TestARuleInOtherWordsIsListedByItsFieldAndTold(t *testing.T) {
	g := NewWithT(t)
	p := newProject(t)
	p.edit(t, "policy.yaml", "must be at most 1300", "would melt the kiln")

	report, err := update.Run(t.Context(), p.load, inprocess.Engine{}, update.Options{})

	g.Expect(err).To(Succeed())
	g.Expect(report.Status()).To(Equal(spec.StatusPass))
	g.Expect(p.cases()).To(HaveSuffix("errors: [{field: spec.heat}]\n"))
	g.Expect(report.NotShown).To(ContainElement(And(
		HaveField("Target", "policy"), HaveField("Message", ContainSubstring("would melt the kiln")))))
}

func TestATargetThatKeepsTheOldMessageStillFails(t *testing.T) {
	g := NewWithT(t)
	p := newProject(t)
	p.edit(t, "policy.yaml", "must be at most 1300", "would melt the kiln")
	p.write(t, "cases/kiln.yaml", unanswered+"    expect: rejected\n    errors: [{message: would melt}]\n")

	report, err := update.Run(t.Context(), p.load, inprocess.Engine{}, update.Options{})

	g.Expect(err).To(Succeed())
	g.Expect(p.cases()).To(ContainSubstring("must be at most 1300"))
	g.Expect(report.Cases[0].StatusOf("policy")).To(Equal(spec.StatusFail))
}

func TestALostRuleStillFails(t *testing.T) {
	g := NewWithT(t)
	p := newProject(t)
	p.edit(t, "policy.yaml", "<= 1300", "<= 1400")

	report, err := update.Run(t.Context(), p.load, inprocess.Engine{}, update.Options{})

	g.Expect(err).To(Succeed())
	g.Expect(p.cases()).To(HaveSuffix("errors: [{field: spec.heat, message: must be at most 1300}]\n"))
	g.Expect(report.Cases[0].StatusOf("policy")).To(Equal(spec.StatusFail))
}

func TestACrashOfTheBaselineIsWrittenOnlyIfAGapDeclaresIt(t *testing.T) {
	const gap = "gaps: [{target: cel, kind: crash, message: division by zero, reason: It is released.}]"

	for gaps, want := range map[string]string{"": unanswered, gap: unanswered + "    expect: rejected\n"} {
		p := newProject(t)
		p.edit(t, "crd.yaml", "self <= 1300", "self / (self - 1301) <= 1300")
		p.write(t, "unhook.yaml", "cases: [cases]\ntargets: [{name: cel, manifests: [crd.yaml]}]\n"+gaps)
		load := func() (*spec.Suite, error) { return spec.Load(string(p), spec.AllowUnanswered()) }

		_, err := update.Run(t.Context(), load, inprocess.Engine{}, update.Options{})

		g := NewWithT(t)
		g.Expect(err).To(Succeed())
		g.Expect(p.cases()).To(Equal(want))
	}
}

func TestAGuessIsToldAlthoughAnotherTargetFails(t *testing.T) {
	g := NewWithT(t)
	p := newProject(t)
	p.edit(t, "policy.yaml", "must be at most 1300", "would melt the kiln")
	p.edit(t, "crd.yaml", "self <= 1300", "self <= 1400")

	report, err := update.Run(t.Context(), p.load, inprocess.Engine{}, update.Options{})

	g.Expect(err).To(Succeed())
	g.Expect(report.Status()).To(Equal(spec.StatusFail))
	g.Expect(report.NotShown).To(ContainElement(HaveField("Message", ContainSubstring("would melt the kiln"))))
}

func TestAWarningInOtherWordsIsTold(t *testing.T) {
	g := NewWithT(t)
	p := newProject(t)
	for _, field := range []string{"heat", "fuel"} {
		p.write(t, field+".yaml", strings.NewReplacer(
			"spec.heat: must be at most 1300", "this setting is deprecated for "+field, "[Deny]", "[Warn]",
		).Replace(fixture.Files()["policy.yaml"]))
	}
	p.write(t, "unhook.yaml", `cases: [cases]
targets:
  - {name: heat, manifests: [crd.yaml, heat.yaml], stripCEL: true}
  - {name: fuel, manifests: [crd.yaml, fuel.yaml], stripCEL: true}`)
	load := func() (*spec.Suite, error) { return spec.Load(string(p), spec.AllowUnanswered()) }

	report, err := update.Run(t.Context(), load, inprocess.Engine{}, update.Options{})

	g.Expect(err).To(Succeed())
	g.Expect(report.Status()).To(Equal(spec.StatusPass))
	g.Expect(report.NotShown).To(ContainElement(HaveField("Message", ContainSubstring("deprecated for fuel"))))
}

func TestCasesOfAnotherWebhookAreNotRewritten(t *testing.T) {
	const borrowed = unanswered + "    expect: rejected\n    errors: [{message: too hot}]\n"

	g := NewWithT(t)
	p := newProject(t)
	p.edit(t, "unhook.yaml", "compare: errors", "verdictsOnly: true")
	p.write(t, "cases/kiln.yaml", borrowed)

	_, err := update.Run(t.Context(), p.load, inprocess.Engine{}, update.Options{})

	g.Expect(err).To(MatchError(ContainSubstring("verdictsOnly")))
	g.Expect(p.cases()).To(Equal(borrowed))
}
