// Package triage turns the many requests that show a fault into one small finding.
//
// [Examine] splits a result into symptoms, one for each rule that is at fault. A rule is known by its
// rejection in the webhook's source or, failing that, by its message less the request's values.
// A [Ledger] shrinks a witness of each rule in each field, and at the end groups the
// entries that differ only in their target, or in the kind that has the field.
package triage

import (
	"slices"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
)

// Failed is the kind of a symptom in which a target gave no verdict.
const Failed = spec.KindError

// Unordered is the kind of a symptom in which a target's answer depends on the order of its mutating policies.
const Unordered spec.Kind = "order"

// Symptom is one thing that is wrong in a result. A result may have several,
// and each is followed up by itself, so that none hides another.
type Symptom struct {
	Target string
	Kind   spec.Kind
	// Direction is that of a verdict or a warning.
	Direction spec.Direction
	// Field is the one that the cause names, with [*] for each index and key. It may name none.
	Field   string
	Message string
	// Fault is the way of the error through the baseline's source, if that is known.
	Fault gosource.Fault

	// rule is what two symptoms of one rule have in common, in any one item: the fault, or the message's templates.
	rule []string
	// roams says that the rule may stand for many fields and names none, as a decoder does.
	// Only what the request changed then tells the field. reads are those that the source shows it to read.
	roams     bool
	reads     []string
	complaint complaint
	// ofExpression says that the message is a CEL rule's, and isConstant that a manifest spells it out.
	ofExpression, isConstant bool
	// vague says that the denial has several causes, and that it is not sure which is this rule's.
	vague bool
	// ofRoundTrip says that the difference comes only of the baseline's round trip through Go types.
	ofRoundTrip bool

	// causes are as the target gave them.
	causes []spec.Cause
	// refusals are the verdicts that differ because of a crash.
	refusals []refusal
	// directions are those of the stored values. A field that is missing here and changed there is one cause.
	directions []spec.Direction
}

// refusal is a difference in verdict.
type refusal struct {
	target    string
	direction spec.Direction
}

// sameRule reports whether two symptoms come of one rule, in whichever field and target.
func (s Symptom) sameRule(other Symptom) bool {
	return s.Kind == other.Kind && s.Direction == other.Direction && s.ofRoundTrip == other.ofRoundTrip &&
		shareAny(s.rule, other.rule)
}

func shareAny(a, b []string) bool {
	return slices.ContainsFunc(a, func(item string) bool { return slices.Contains(b, item) })
}

// same reports whether two symptoms seem to come of one rule in one field.
func (s Symptom) same(other Symptom) bool {
	return s.Target == other.Target && s.sameRule(other) && (s.Field == other.Field || s.vague || other.vague)
}

// losesRule reports whether the target accepts what the baseline rejects.
func (s Symptom) losesRule() bool { return s.Kind == spec.KindVerdict && s.Direction == spec.Missing }

// isFailure reports whether the target gave no answer, or no one answer.
func (s Symptom) isFailure() bool { return s.Kind == Failed || s.Kind == Unordered }

// isMild reports whether the symptom leaves the verdicts alone.
func (s Symptom) isMild() bool { return s.Kind == spec.KindStored || s.Kind == spec.KindWarnings }

// Witness is an answered request with all that is wrong in it.
type Witness struct {
	probe.Answered
	Symptoms []Symptom
	// excused are the rejections that would be symptoms but for a gap.
	excused []Symptom
}

func (w Witness) shows(symptom Symptom) bool { return slices.ContainsFunc(w.Symptoms, symptom.same) }

// IsPartlyExcused reports whether gaps declare some of the rules that a target loses or adds here, and not all.
func (w Witness) IsPartlyExcused() bool { return len(w.excused) > 0 && len(w.Symptoms) > 0 }

// beside returns the other rules that refuse or crash along with a symptom's.
func (w Witness) beside(s Symptom) []Symptom {
	if s.isMild() {
		return nil
	}
	return lists.Filter(slices.Concat(w.Symptoms, w.excused), func(other Symptom) bool {
		return other.Target == s.Target && other.Kind == s.Kind && !other.same(s)
	})
}
