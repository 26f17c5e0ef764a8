package hunt_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/inprocess"
)

func wantProblem(t *testing.T, report *hunt.Report, want string) {
	t.Helper()

	if report.Status() != spec.StatusError || !anyContains(report.Problems, want) {
		t.Errorf("%s, with the problems %q; want %q", report.Status(), report.Problems, want)
	}
}

func acceptAll(loom) string { return "" }

// misregistered has a defaulting webhook that is called, beside a validating one whose resource is misspelled.
var misregistered = side{
	judge: acceptAll, match: on("CREATE", "loooms"),
	more: side{}.registration("MutatingWebhookConfiguration"),
}

func TestAHuntThatProvesNothingIsAnError(t *testing.T) {
	t.Parallel()

	impossible := in("width", "minimum: 2, maximum: 1")
	closed := side{rule: "false"}

	// This has one webhook that is called, and one of the same kind that is not.
	forWheels := side{match: on("CREATE", "wheels")}.registration("ValidatingWebhookConfiguration")
	twoWebhooks := side{judge: acceptAll, more: strings.NewReplacer("name: looms", "name: wheels").Replace(forWheels)}

	broadGap := looms(picky, side{})
	broadGap.Gaps = []spec.Gap{{Target: "after", Kind: spec.KindStored, Field: ".", Reason: "All of it."}}

	var calls atomic.Int64
	wearsOut := side{judge: func(loom) string {
		if calls.Add(1) > 30 {
			panic("worn out")
		}
		return ""
	}}

	for _, test := range []struct {
		name  string
		suite *spec.Suite
		want  string
	}{
		{"nothing passes the schema", looms(impossible, impossible), "no try reached the rules"},
		{"the baseline refuses everything", looms(closed, closed), "before accepted nothing"},
		{
			"a policy matches nothing", looms(side{}, side{rule: narrow, match: on("CREATE", "wheels")}),
			"no case reached the policies of after",
		},
		{
			"a defaulter hides a validator", looms(misregistered, side{}),
			"no case reached validating webhook looms.mill.example.com of before",
		},
		{
			"one validator hides another", looms(twoWebhooks, side{}),
			"no case reached validating webhook wheels.mill.example.com of before",
		},
		{"a gap narrows nothing", broadGap, "this gap would excuse any stored difference"},
		{"a webhook stops for good", looms(wearsOut, side{}), "before stopped answering"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			wantProblem(t, run(t, test.suite, 64), test.want)
		})
	}
}

func TestNoCaseIsWrittenFromAnUntrustedBaseline(t *testing.T) {
	t.Parallel()

	report := run(t, looms(misregistered, side{rule: "$s.width != 4"}), 10)
	if len(report.Findings) == 0 {
		t.Fatal("there is no finding to write")
	}

	path := filepath.Join(t.TempDir(), "found.yaml")
	err := report.WriteCases(path)
	if err == nil || !strings.Contains(err.Error(), "no case reached validating webhook") {
		t.Errorf("got the error %v", err)
	}
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the file was written: %v", err)
	}
}

func TestAStoppedHuntWithNoFindingsDoesNotPass(t *testing.T) {
	t.Parallel()

	ctx, stop := context.WithCancel(t.Context())
	defer stop()

	options := hunt.Options{Progress: func(int, int) { stop() }}
	report, err := hunt.Run(ctx, looms(side{}, side{}), inprocess.Engine{}, options)
	if err != nil || !report.Stopped {
		t.Fatalf("got %+v, %v", report, err)
	}
	wantProblem(t, report, "the hunt was stopped")
}

func TestAPanicIsAFindingAndHidesNothing(t *testing.T) {
	t.Parallel()

	fragile := side{judge: func(l loom) string {
		if l.Spec.Height > 100 {
			panic("the frame is too tall")
		}
		return refuseIf(l.Spec.Width < 0, "spec.width: is negative")
	}}

	report := run(t, looms(fragile, side{}), 500)
	wantRequests(t, report, "{patch: {spec: {width: -1}}}", "{patch: {spec: {height: 101}}}")
}

func TestAPanicOnTheOnlyCaseDoesNotEndTheHunt(t *testing.T) {
	t.Parallel()

	fragile := side{judge: func(l loom) string {
		if l.Spec.Width == 4 {
			panic("the width is unlucky")
		}
		return ""
	}}

	report := run(t, looms(fragile, side{}), 20)
	if report.Tries != 20 || report.Status() != spec.StatusFail {
		t.Fatalf("got %+v", report)
	}
	if name := report.Findings[0].Name; !strings.Contains(name, "no answer") {
		t.Errorf("the finding is %q", name)
	}
}

func TestARequestThatHangsIsNotShrunk(t *testing.T) {
	t.Parallel()

	hanging := side{webhook: "timeoutSeconds: 1", judge: func(l loom) string {
		if l.Spec.Wool == "tangled" {
			<-t.Context().Done()
		}
		return ""
	}}
	suite := looms(hanging, side{})
	suite.Cases = append(suite.Cases, creating("tangled", `{"width":9,"wool":"tangled"}`))

	report := run(t, suite, 1)
	wantProblem(t, report, "before died or hung")
	if got := requests(report.Findings); !anyContains(got, "width: 9, wool: tangled") {
		t.Errorf("found %q", got)
	}
}

// mortal is an engine whose baseline has a webhook that dies of a negative width, until the target is started again.
type mortal struct {
	inprocess.Engine
	dead          atomic.Bool
	starts, calls atomic.Int64
}

func (m *mortal) judge(l loom) string {
	if l.Spec.Width < 0 {
		m.dead.Store(true)
	}
	if m.dead.Load() {
		panic("dead")
	}
	return ""
}

func (m *mortal) Start(ctx context.Context, target spec.Target) (spec.Server, error) {
	server, err := m.Engine.Start(ctx, target)
	if err != nil || target.Webhook == nil {
		return server, err
	}

	m.dead.Store(false)
	m.starts.Add(1)
	return counted{server, &m.calls}, nil
}

// counted counts the calls that a server reports.
type counted struct {
	spec.Server
	calls *atomic.Int64
}

func (c counted) Ask(ctx context.Context, request spec.Request) spec.Outcome {
	outcome := c.Server.Ask(ctx, request)
	c.calls.Add(int64(len(outcome.Calls)))
	return outcome
}

func TestCallsAndTrustSurviveARestart(t *testing.T) {
	t.Parallel()

	engine := &mortal{}
	suite := looms(side{judge: engine.judge}, side{rule: narrow, match: on("CREATE", "wheels")})

	report := runOn(t, engine, suite, 200)
	wantProblem(t, report, "before died or hung")
	wantProblem(t, report, "no case reached the policies of after")

	reported := 0
	for _, count := range report.Targets[0].Calls {
		reported += count.Calls
	}
	if made := int(engine.calls.Load()); reported != made || engine.starts.Load() < 2 {
		t.Errorf("the report has %d of the %d calls, over %d starts", reported, made, engine.starts.Load())
	}
}
