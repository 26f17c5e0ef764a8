package webhook

import (
	"cmp"
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/gosource/counters"
	"github.com/unhook/unhook/spec"
)

// role is what a call is to unhook, which matters while a program's counters are read.
type role int

const (
	// foreign is a conversion, or comes of a request of the program's own. Another call may be waiting for it.
	foreign role = iota
	// aside is for an old or a given object, or is a repeat.
	aside
	underTest
)

// meter returns nil unless the webhook's counters are read. b may be nil.
func (b *Backend) meter() *counters.Meter {
	if b == nil || b.program == nil || b.program.meter == nil || b.program.meter.Broken() {
		return nil
	}
	return b.program.meter
}

// count makes a call in its turn, and returns what ran in it if it is under test and that is known.
func (b *Backend) count(ctx context.Context, to route, as role, call func() (abandoned bool)) *gosource.Call {
	meter := b.meter()
	if meter == nil {
		call()
		return nil
	}

	take := b.program.turns.Take
	if as == foreign {
		take = b.program.turns.TakeNested
	}
	release := take(ctx)
	defer release()

	metered := meter.Begin(interestIn(to, as))
	abandoned := call()
	return metered.End(abandoned)
}

func interestIn(to route, as role) counters.Interest {
	switch {
	case as != underTest:
		return counters.Uncounted
	case to.kind == spec.MutatingWebhook:
		return counters.Mutating
	default:
		return counters.Validating
	}
}

// Trail returns what a request under test ran in the webhook's source, or nil if that is not known.
// countErrors says how many errors a denial's message joins. r may be nil.
func (r *Relay) Trail(summary Summary, countErrors func(message string) int) *gosource.Trail {
	if r == nil || summary.uncounted {
		return nil
	}

	backend := r.backend.Load()
	if backend.meter() == nil {
		return nil
	}

	for _, call := range summary.counted {
		if denial := call.Denial; denial != nil && denial.Causes == nil {
			denial.Joins = countErrors(denial.Message)
		}
	}
	return backend.Source().Catalog.Trace(summary.counted)
}

// addCounts notes what ran in a call.
func (s *Summary) addCounts(call tracedCall) {
	if call.ran == nil || call.failure != nil {
		s.uncounted = true
		return
	}

	counted := *call.ran
	if status := call.denial; status != nil {
		counted.Denial = &gosource.Denial{Message: cmp.Or(status.Message, string(status.Reason))}
		for _, cause := range cmp.Or(status.Details, &metav1.StatusDetails{}).Causes {
			counted.Denial.Causes = append(counted.Denial.Causes, cause.Field+": "+cause.Message)
		}
	}
	s.counted = append(s.counted, counted)
}
