package hunt_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/unhook/unhook/apis/webhook"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/inprocess"
)

// recorder remembers every answer. A second hunt with the same seed makes the
// same requests, and so runs with targets that cost next to nothing.
type recorder struct {
	spec.Engine
	setups, answers sync.Map
	replaying       bool
}

// recorded is a target of a recorder. While that replays, it has no server.
type recorded struct {
	spec.Server
	*recorder
	target string
}

func (r *recorder) Start(ctx context.Context, target spec.Target) (spec.Server, error) {
	if r.replaying {
		return recorded{nil, r, target.Name}, nil
	}

	server, err := r.Engine.Start(ctx, target)
	if err != nil {
		return nil, err
	}

	r.setups.Store(target.Name, server.Setup())
	return recorded{server, r, target.Name}, nil
}

func (r recorded) Ask(ctx context.Context, request spec.Request) spec.Outcome {
	key := fmt.Sprintf("%s %s %s %s %s %t %v %s %s %s", r.target, request.Object, request.OldObject, request.Given,
		request.Subresource, request.Legacy, request.User, request.Method, request.Manager, request.Patch)
	if !r.replaying {
		r.answers.Store(key, r.Server.Ask(ctx, request))
	}

	if answer, known := r.answers.Load(key); known {
		return answer.(spec.Outcome)
	}
	return spec.Outcome{Verdict: spec.Errored, Fault: spec.FaultTarget, Message: "the first hunt did not ask this"}
}

func (r recorded) Setup() spec.Setup {
	setup, _ := r.setups.Load(r.target)
	return setup.(spec.Setup)
}

func (r recorded) Close() error {
	if r.replaying {
		return nil
	}
	return r.Server.Close()
}

// asked returns every request so far, in a fixed order.
func (r *recorder) asked() string {
	var keys []string
	for key := range r.answers.Range {
		keys = append(keys, key.(string))
	}

	slices.Sort(keys)
	return strings.Join(keys, "\n")
}

// BenchmarkOwnShare reports the part of a hunt's CPU time that is not the
// targets': generating, comparing, shrinking and grouping. It hunts on the
// corpus's webhook, in this process, and its CRD rules, with no gap declared.
func BenchmarkOwnShare(b *testing.B) {
	log.SetLogger(logr.Discard())

	suite, err := spec.Load("../../corpus")
	if err != nil {
		b.Fatal(err)
	}
	suite.Targets, suite.Gaps, suite.Waivers = suite.Targets[:2], nil, nil
	suite.Targets[0].Webhook = &spec.Webhook{Handler: webhook.Handler()}

	var whole, own time.Duration
	for b.Loop() {
		engine := &recorder{Engine: inprocess.Engine{}}
		for _, total := range []*time.Duration{&whole, &own} {
			before := cpuTime(b)
			report, err := hunt.Run(b.Context(), suite, engine, hunt.Options{Seed: 1, Tries: 4000})
			if err != nil || len(report.Problems) > 0 {
				b.Fatal(err, report)
			}

			*total += cpuTime(b) - before
			engine.replaying = true
		}
	}

	b.ReportMetric(100*own.Seconds()/whole.Seconds(), "%own")
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
