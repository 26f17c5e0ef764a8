package triage

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
)

// Topic is what a finding is about. The topics are in the order in which they are best worked through.
type Topic int

// The topics. LostRule and NewRefusal are of a plain create or update, and OtherRequest is either on any other.
const (
	LostRule Topic = iota
	NewRefusal
	Crash
	OtherRequest
	RoundTrip
	StoredObject
	Status
	Warning
)

// String returns the word for the topic in a report for programs.
func (t Topic) String() string {
	return [...]string{"lost", "refused", "crash", "request", "round-trip", "stored", "status", "warning"}[t]
}

// Topic returns what the entry is about.
func (e *Entry) Topic() Topic {
	switch s := e.Symptom; {
	case s.ofRoundTrip:
		return RoundTrip
	case s.Kind == spec.KindWarnings:
		return Warning
	case s.Kind == spec.KindCrash || s.Kind == Failed:
		return Crash
	case e.WritesStatus() && !e.ratcheted:
		return Status
	case s.Kind != spec.KindVerdict || e.isSpoiltByMutation():
		return StoredObject
	case !isPlain(e.Probe):
		return OtherRequest
	case s.losesRule():
		return LostRule
	}
	return NewRefusal
}

// isSpoiltByMutation reports whether the baseline's schema refused the type of a value that the request
// lacks. A mutation made that, as when a Go webhook writes a nil pointer back as null, and it is no rule.
func (e *Entry) isSpoiltByMutation() bool {
	cause := e.Symptom.causes[0]
	return e.Symptom.losesRule() && e.Baseline().Layer == spec.LayerSchema &&
		cause.Reason == string(metav1.CauseTypeTypeInvalid) &&
		jsonval.Get(e.Object, jsonval.ParsePath(cause.Field)) == jsonval.Absent
}

// IsUnguarded reports whether the baseline has webhooks or policies, and none for the entry's kind.
// What differs there is no part of the migration.
func (l *Ledger) IsUnguarded(e *Entry) bool {
	if l.guarded[e.Kind.Name] {
		return false
	}

	for _, isGuarded := range l.guarded {
		if isGuarded {
			return true
		}
	}
	return false
}

func (l *Ledger) compareForReading(a, b *Entry) int {
	return cmp.Or(
		falseFirst(l.IsUnguarded(a), l.IsUnguarded(b)),
		cmp.Compare(a.Topic(), b.Topic()),
		falseFirst(!a.ratcheted, !b.ratcheted),
		falseFirst(a.Symptom.Kind != spec.KindVerdict, b.Symptom.Kind != spec.KindVerdict),
		cmp.Compare(a.Kind.Name, b.Kind.Name),
		cmp.Compare(a.Field(), b.Field()))
}
