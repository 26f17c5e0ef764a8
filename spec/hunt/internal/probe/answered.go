package probe

import (
	"slices"

	"github.com/unhook/unhook/spec"
)

// Answered is a probe with what the targets made of it.
type Answered struct {
	Probe
	Result spec.Result
	// Outcomes are those of the result, in the order of the targets.
	Outcomes []spec.Outcome
}

// Baseline returns the baseline's outcome.
func (a Answered) Baseline() spec.Outcome { return a.Outcomes[0] }

// Complete reports whether every target gave a verdict.
func (a Answered) Complete() bool { return a.Result.Status != spec.StatusError }

// AnyAnswered reports whether some target gave a verdict.
func (a Answered) AnyAnswered() bool { return slices.ContainsFunc(a.Outcomes, spec.Outcome.Answered) }

// CannotBeMade reports whether some target could not be asked, as when it refuses the old object.
func (a Answered) CannotBeMade() bool {
	return slices.ContainsFunc(a.Outcomes, func(o spec.Outcome) bool { return o.Fault == spec.FaultCase })
}

// Malformed reports whether the baseline's schema stopped the request.
func (a Answered) Malformed() bool { return !a.Baseline().Layer.ReachedRules() }

// VerdictsDiffer reports whether some target's verdict is not the baseline's.
func (a Answered) VerdictsDiffer() bool {
	return slices.ContainsFunc(a.Outcomes, func(o spec.Outcome) bool { return o.Verdict != a.Baseline().Verdict })
}
