package admit

import (
	"errors"

	"github.com/unhook/unhook/spec"
)

// failure is an error outcome, on its way up as an error.
type failure struct {
	fault    spec.Fault
	message  string
	timedOut bool
}

func (f failure) Error() string { return f.message }

// failureOf is the inverse of [Errored].
func failureOf(outcome spec.Outcome) error {
	return failure{fault: outcome.Fault, message: outcome.Message, timedOut: outcome.TimedOut}
}

// CaseError marks err as the fault of the case, not of the server.
func CaseError(err error) error { return failure{fault: spec.FaultCase, message: err.Error()} }

// Errored returns the outcome of a request that could not be made.
func Errored(err error) spec.Outcome {
	outcome := errored(spec.FaultServer, err.Error())
	if known, ok := errors.AsType[failure](err); ok {
		outcome.Fault, outcome.TimedOut = known.fault, known.timedOut
	}
	return outcome
}

func errored(fault spec.Fault, message string) spec.Outcome {
	return spec.Outcome{Verdict: spec.Errored, Fault: fault, Message: message}
}
