package triage

import (
	"cmp"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
)

// Entry is a symptom with its smallest witness.
type Entry struct {
	Symptom Symptom
	Witness
	// Base is the valid object that the witness was shrunk toward, if there is one.
	Base jsonval.Map

	// The rest is the ledger's.
	cause   *cause
	field   string
	changed fieldSet

	ratcheted bool
	// shrunk is false for a request that killed a webhook, and for all ratcheted entries but the first.
	shrunk bool
}

// Field returns the one that the symptom names, or else the one that holds all that the request changes.
func (e *Entry) Field() string { return e.field }

// Ratcheted reports whether the target has the rule, and only lets an update keep a fault that is stored.
func (e *Entry) Ratcheted() bool { return e.ratcheted }

// with returns the entry with another witness of its symptom, whose message and field then count.
func (e Entry) with(w Witness) Entry {
	e.Witness, e.Symptom = w, w.Symptoms[slices.IndexFunc(w.Symptoms, e.Symptom.same)]
	return e
}

// isPlain reports whether a request is a create or an update such as anyone makes.
func isPlain(p probe.Probe) bool {
	return !p.Legacy && p.Subresource == "" && p.Operation() != spec.Delete && p.Manager == ""
}

// compareWitnesses puts first the entry whose request is plain, shows nothing else, and has the least around it.
func compareWitnesses(a, b *Entry) int {
	return cmp.Or(
		falseFirst(!a.Complete(), !b.Complete()),
		falseFirst(a.Legacy, b.Legacy),
		falseFirst(!isPlain(a.Probe), !isPlain(b.Probe)),
		cmp.Compare(len(a.beside(a.Symptom)), len(b.beside(b.Symptom))),
		falseFirst(a.isRefusedAnyway(), b.isRefusedAnyway()),
		cmp.Compare(len(a.Sort()), len(b.Sort())))
}

// isRefusedAnyway reports whether the witness breaks a rule on which the targets agree, and that is not the point.
func (e *Entry) isRefusedAnyway() bool {
	return e.Symptom.Kind != spec.KindVerdict && !slices.ContainsFunc(e.Outcomes, func(o spec.Outcome) bool {
		return brokenRules(o) == 0
	})
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// isRatcheted reports whether a difference on a legacy object is gone when the same object is created,
// since the target then refuses it too. An API server does not hold an update to a fault that it leaves alone.
func (e *Entry) isRatcheted(ask Ask) bool {
	s := e.Symptom
	addsWarning := s.Kind == spec.KindWarnings && s.Direction == spec.Extra
	if !e.Legacy || e.Object == nil || (!s.losesRule() && !addsWarning) {
		return false
	}

	created, asked := ask(e.AsCreate(e.Object))
	if !asked || created.Result.Outcomes[s.Target].Verdict != spec.Rejected {
		return false
	}

	// Where the baseline's schema refuses the create, its rule is heard only on a stored object.
	if created.Malformed() {
		return true
	}

	templates := lists.Map(created.Baseline().Errors, func(cause spec.Cause) []string {
		return created.Templates(probe.Message(cause))
	})
	return addsWarning || shareAny(slices.Concat(templates...), e.Templates(s.Message))
}
