// Package admit turns a request into API calls, and the answer into an outcome.
// Both engines use it, so that they can differ only in the server that answers.
//
// An engine supplies a [Stage]: its server, for the length of one request. An
// [Asker] then takes two steps.
//
// [Asker.Prepare] stores the given objects and the old object. Each goes through
// admission as a dry run, and what comes back is written straight to storage.
// For an apply the old object is itself applied, so that it has an owner.
//
// [Asker.Send] makes the call under test, also as a dry run, and classifies the
// response. A server does not say which layer refused a request, or that an
// expression crashed. Only its wording does, so every pattern over that wording
// is in wording.go, and is tested against the responses of real servers. A
// response that is not known for a rejection is an error, never a verdict.
package admit
