package corpus_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/corpus"
	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/specginkgo"
)

func TestCorpus(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "corpus")
}

var _ = Describe("the corpus", func() {
	server, library := &noting{Engine: envtest.Engine{}}, &noting{Engine: inprocess.Engine{}}
	specginkgo.DescribeSuiteFile("on a real server", ".", server)
	specginkgo.DescribeSuiteFile("in process", ".", library)

	It("gets the same answers from both engines", func(ctx SpecContext) {
		suite, err := spec.Load(".")
		Expect(err).NotTo(HaveOccurred())
		want, got := server.report(ctx, suite), library.report(ctx, suite)
		// Wording varies between releases of Kubernetes, so it counts only within one.
		sameRelease := want.Targets[0].Kubernetes[:4] == got.Targets[0].Kubernetes
		GinkgoWriter.Printf("%s against %s; messages compared: %t\n", got.Targets[0].Kubernetes, want.Targets[0].Kubernetes, sameRelease)
		var unlike []string
		for i, result := range want.Cases {
			for target, outcome := range result.Outcomes {
				Expect(outcome.Verdict).NotTo(Equal(spec.Errored), "%s: %s", result.Position, outcome.Message)
				if a, b := gist(outcome, sameRelease), gist(got.Cases[i].Outcomes[target], sameRelease); a != b {
					unlike = append(unlike, fmt.Sprintf("%s: %s:\n  real       %.600s\n  in process %.600s", result.Position, target, a, b))
				}
			}
		}
		Expect(unlike).To(BeEmpty())
	})

	It("can be read from its file system", func() {
		suite, err := spec.Load(".")
		Expect(err).NotTo(HaveOccurred())
		embedded, err := spec.LoadCases(corpus.FS())
		Expect(err).NotTo(HaveOccurred())
		Expect(len(embedded) - len(suite.Cases)).To(BeZero())
		for _, c := range embedded {
			Expect(c.Expect == spec.Accepted || len(c.Errors) > 0).To(BeTrue(), "%s lists no errors", c.Position)
		}
	})
})

func gist(o spec.Outcome, wording bool) string {
	if wording {
		whole, _ := json.Marshal(o)
		return string(whole)
	}
	var fields []string
	for _, cause := range o.Errors {
		fields = append(fields, cause.Field)
	}
	return fmt.Sprintf("%s %s %t %q %d %s", o.Verdict, o.Layer, o.Crashed, slices.Compact(fields), len(o.Warnings), o.Stored)
}

// noting is an engine that remembers its answers, so that the comparison of the
// engines need not run the corpus again.
type noting struct {
	spec.Engine
	setups, outcomes sync.Map
}

func (n *noting) report(ctx context.Context, suite *spec.Suite) *spec.Report {
	report, err := spec.Run(ctx, suite, n)
	Expect(err).NotTo(HaveOccurred())
	Expect(report.Targets).To(HaveEach(HaveField("Err", Succeed())))
	return report
}

func (n *noting) Start(ctx context.Context, target spec.Target) (spec.Server, error) {
	if _, ran := n.setups.Load(target.Name); ran {
		return notes{n, target.Name, nil}, nil
	}
	server, err := n.Engine.Start(ctx, target)
	if err != nil {
		return nil, err
	}
	n.setups.Store(target.Name, server.Setup())
	return notes{n, target.Name, server}, nil
}

type notes struct {
	*noting
	target string
	live   spec.Server
}

func (n notes) Ask(ctx context.Context, request spec.Request) spec.Outcome {
	question, _ := json.Marshal(request)
	key := n.target + string(question)
	if n.live != nil {
		outcome := n.live.Ask(ctx, request)
		n.outcomes.Store(key, outcome)
		return outcome
	}
	outcome, _ := n.outcomes.Load(key)
	return outcome.(spec.Outcome)
}

func (n notes) Setup() spec.Setup {
	setup, _ := n.setups.Load(n.target)
	return setup.(spec.Setup)
}

func (n notes) Close() error {
	if n.live == nil {
		return nil
	}
	return n.live.Close()
}
