package adapter_test

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/adapter"
	"github.com/unhook/unhook/spec"
)

// accepting is an engine whose every target accepts everything.
type accepting struct{}

func (a accepting) Start(context.Context, spec.Target) (spec.Server, error) { return a, nil }
func (accepting) Setup() spec.Setup                                         { return spec.Setup{} }
func (accepting) Close() error                                              { return nil }

func (accepting) Ask(context.Context, spec.Request) spec.Outcome {
	return spec.Outcome{Verdict: spec.Accepted}
}

func TestTargetsOnOnePortTakeTurns(t *testing.T) {
	g := NewWithT(t)
	request := spec.Request{Object: []byte(`{"apiVersion": "v1", "kind": "Kiln"}`)}
	suite := &spec.Suite{Cases: []spec.Case{
		{Name: "valid", Request: request, Expect: spec.Accepted},
		{Name: "invalid", Request: request, Expect: spec.Rejected},
	}}
	for _, name := range []string{"old", "new"} {
		suite.Targets = append(suite.Targets, spec.Target{
			Name: name, Manifests: []spec.Manifest{{Path: "unread"}},
			Webhook: &spec.Webhook{Command: []string{"unused"}, Port: 9443},
		})
	}

	run, err := adapter.Start(t.Context(), suite, accepting{})

	g.Expect(err).To(Succeed())
	g.Expect(run.Try(t.Context(), 0)).To(BeEmpty())
	g.Expect(run.Try(t.Context(), 1)).To(ContainSubstring("must be rejected, and old accepted it"))
	g.Expect(run.Finish().Cases).To(HaveLen(2))
}

func TestASuiteWithNoCasesIsRefused(t *testing.T) {
	_, err := adapter.Start(t.Context(), &spec.Suite{}, accepting{})
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("no cases")))
}
