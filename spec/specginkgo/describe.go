package specginkgo

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/unhook/unhook/internal/adapter"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// DescribeSuiteFile is [DescribeSuite] for the suite at path, which is unhook.yaml or its
// folder. If that cannot be loaded, there is one spec, which fails.
func DescribeSuiteFile(text, path string, engine spec.Engine) bool {
	suite, err := spec.Load(path)
	if err != nil {
		return ginkgo.It(text+" loads", ginkgo.Offset(1), func() { ginkgo.Fail(err.Error()) })
	}
	return DescribeSuite(text, suite, engine)
}

// DescribeSuite declares one spec for each case, with the case's line and labels, and a
// last one for the findings. Those that need a full run, such as a stale gap, are
// judged only if every case ran.
//
// Under `ginkgo -p` the cases are shared out, and each process starts the targets
// for itself. A suite with a webhook on a fixed port stays in one process.
func DescribeSuite(text string, suite *spec.Suite, engine spec.Engine) bool {
	d := description{suite: suite, engine: engine, at: located(spec.Position{File: suite.File, Line: 1})}

	// Ginkgo has read its flags by the time that it calls this body.
	return ginkgo.Describe(text, d.at, func() {
		config, _ := ginkgo.GinkgoConfiguration()
		parts := min(config.ParallelTotal, len(suite.Cases))

		if parts > 1 && !slices.ContainsFunc(suite.Targets, hasFixedPort) {
			d.declareInParts(parts, newMailbox(config))
		} else {
			d.declareWhole()
		}
	})
}

func hasFixedPort(target spec.Target) bool { return target.Webhook != nil && target.Webhook.Port != 0 }

const findingsSpec = "has no failing finding"

// description declares the specs of one suite.
type description struct {
	suite  *spec.Suite
	engine spec.Engine
	at     types.CodeLocation
}

// declareWhole declares one container, in which the findings come after the cases.
func (d description) declareWhole() {
	ginkgo.Context("", d.at, ginkgo.Ordered, ginkgo.ContinueOnFailure, func() {
		var run *adapter.Run
		ginkgo.BeforeAll(func(ctx ginkgo.SpecContext) {
			run = d.start(ctx)
			ginkgo.DeferCleanup(func() { run.Finish() }) // for when the last spec is not in focus
		})

		for i := range d.suite.Cases {
			d.declareCase(i, &run)
		}
		ginkgo.It(findingsSpec, d.at, func() { conclude(run.Finish()) })
	})
}

// declareInParts declares a container for each process to take. Each posts its answers
// to the spec of the findings, which Ginkgo runs when all the others have ended.
func (d description) declareInParts(parts int, mailbox mailbox) {
	for part := range parts {
		ginkgo.Context("", d.at, ginkgo.Ordered, ginkgo.ContinueOnFailure, func() {
			var run *adapter.Run
			declared := 0

			ginkgo.BeforeAll(func(ctx ginkgo.SpecContext) {
				run = d.start(ctx)
				ginkgo.DeferCleanup(func() error { return finishPart(run, declared, mailbox) })
			})

			for i := part; i < len(d.suite.Cases); i += parts {
				d.declareCase(i, &run)
				declared++
			}
		})
	}

	ginkgo.It(findingsSpec, d.at, ginkgo.Serial, func(ctx ginkgo.SpecContext) {
		outcomes, err := mailbox.collect()
		if err != nil {
			ginkgo.Fail(err.Error())
		}

		run := d.start(ctx)
		run.Adopt(outcomes)
		conclude(run.Finish())
	})
}

// conclude fails on the report's findings, and leaves what is not shown where `ginkgo -v` prints it.
func conclude(report *spec.Report) {
	ginkgo.GinkgoWriter.Print(adapter.NotShown(report))
	failWith(adapter.Failing(report.Findings))
}

// finishPart stops a part's targets, and posts its answers if it has them all.
func finishPart(run *adapter.Run, cases int, mailbox mailbox) error {
	// No other process can know that these targets did not stop cleanly.
	isBroken := func(finding spec.Finding) bool { return finding.Kind == spec.FindingBroken }
	failWith(adapter.Failing(lists.Filter(run.Finish().Findings, isBroken)))

	if outcomes := run.Outcomes(); len(outcomes) == cases {
		return mailbox.post(outcomes)
	}
	return nil
}

func (d description) start(ctx ginkgo.SpecContext) *adapter.Run {
	run, err := adapter.Start(ctx, d.suite, d.engine)
	if err != nil {
		ginkgo.Fail(err.Error())
	}
	return run
}

// declareCase takes the place of the run, which starts only after all is declared.
func (d description) declareCase(index int, run **adapter.Run) {
	c := d.suite.Cases[index]
	text := wording.Join(": ", filepath.ToSlash(c.File), c.Name)

	ginkgo.It(text, located(c.Position), ginkgo.Label(c.Labels...), func(ctx ginkgo.SpecContext) {
		failWith((*run).Try(ctx, index))
	})
}

func failWith(text string) {
	if text != "" {
		ginkgo.Fail(text, 1)
	}
}

func located(at spec.Position) types.CodeLocation {
	if at.File == "" {
		return types.NewCustomCodeLocation("a suite built in Go")
	}

	path, _ := filepath.Abs(at.File) // the path as it is written will do
	return types.CodeLocation{FileName: cmp.Or(path, at.File), LineNumber: at.Line}
}
