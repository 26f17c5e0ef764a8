package specginkgo

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/unhook/unhook/internal/adapter"
	"github.com/unhook/unhook/internal/document/describe"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// Targets are a suite's targets, while the specs of [DescribeTargets] run.
type Targets struct{ asker *adapter.Asker }

// DescribeTargets declares an ordered container, whose specs ask the suite's targets about requests
// of their own. The targets start before the first. The suite's cases are not run.
//
// A last spec has the findings, as in [DescribeSuite]. Those that need a full run, such as a webhook that no
// request reached, are judged only if no spec was left out and the suite has no cases.
func DescribeTargets(text string, suite *spec.Suite, engine spec.Engine, body func(*Targets)) bool {
	at := types.NewCodeLocation(1)

	return ginkgo.Describe(text, at, ginkgo.Ordered, ginkgo.ContinueOnFailure, func() {
		targets, everySpec := &Targets{}, true

		ginkgo.BeforeAll(func(ctx ginkgo.SpecContext) {
			asker, err := adapter.NewAsker(ctx, suite, engine)
			failOn(err)

			targets.asker = asker
			ginkgo.DeferCleanup(func() { asker.Finish(false) }) // for when the last spec is not in focus
		})
		ginkgo.ReportAfterEach(func(ran ginkgo.SpecReport) {
			everySpec = everySpec && !ran.State.Is(types.SpecStateSkipped|types.SpecStatePending)
		})

		body(targets)

		ginkgo.It(findingsSpec, at, func() { conclude(targets.asker.Finish(everySpec)) })
	})
}

// Ask makes a request of every target, and leaves nothing of it behind. It fails the spec if a target
// gives no verdict, or if its answers do not count; see [spec.TargetReport.Trust].
//
// To the suite's gaps, the request is a case with the name of the spec.
func (t *Targets) Ask(ctx context.Context, request spec.Request) Answers {
	ginkgo.GinkgoHelper()
	if t.asker == nil {
		ginkgo.Fail("the targets have not started; call Ask from a spec, and give an Entry the request")
	}

	running := ginkgo.CurrentSpecReport()
	at := spec.Position{File: filepath.Base(running.FileName()), Line: running.LineNumber()}

	result, err := t.asker.Ask(ctx, spec.Case{Position: at, Name: running.LeafNodeText, Request: request})
	if err != nil {
		ginkgo.Fail(err.Error())
	}
	return Answers{Outcomes: result.Outcomes, result: result, asker: t.asker}
}

// Answers are what the targets did with one request. The matchers of this package take them.
type Answers struct {
	// Outcomes are by the target's name. The matchers take one of these too.
	Outcomes map[string]spec.Outcome

	result spec.Result
	asker  *adapter.Asker
}

// GomegaString shows the targets side by side, in the failure of any matcher.
func (a Answers) GomegaString() string {
	if a.asker == nil {
		return "no answers"
	}
	return a.asker.Text(a.result)
}

func answersIn(actual any) (Answers, error) {
	if answers, _ := actual.(Answers); answers.asker != nil {
		return answers, nil
	}
	return Answers{}, fmt.Errorf("the matcher cannot judge this %T; give it what Targets.Ask returns", actual)
}

// targets returns their names, the baseline first.
func (a Answers) targets() []string {
	return lists.Map(a.asker.Suite().Targets, func(target spec.Target) string { return target.Name })
}

// failure shows the targets side by side, and then how they differ and the remarks.
func (a Answers) failure(remarks ...describe.Remark) error {
	return errors.New(a.asker.Text(a.result, remarks...))
}
