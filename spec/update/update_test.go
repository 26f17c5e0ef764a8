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
