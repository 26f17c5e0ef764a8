// Package triage turns the many requests that show a fault into one small finding.
//
// [Examine] splits a result into symptoms. A [Ledger] shrinks a witness of each symptom
// that is new to it, and at the end groups the entries that seem to come of one fault.
package triage

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// Failed is the kind of a symptom in which a target gave no verdict.
const Failed spec.Kind = "error"

// Unordered is the kind of a symptom in which a target's answer depends on the order of its mutating policies.
const Unordered spec.Kind = "order"

// Symptom is one thing that is wrong in a result. A result may have several,
// and each is followed up by itself, so that none hides another.
type Symptom struct {
	Target    string
	Kind      spec.Kind
	Direction spec.Direction
	// Node is the field that the cause names, or the root.
	Node    *shape.Node
	Message string
	// templates are the message with the request's values taken out.
	templates []string
}

// same reports whether two symptoms seem to come of one rule in one field.
func (s Symptom) same(other Symptom) bool {
	if s.Target != other.Target || s.Kind != other.Kind || s.Direction != other.Direction || s.Node != other.Node {
		return false
	}

	isShared := func(template string) bool { return slices.Contains(other.templates, template) }
	return slices.ContainsFunc(s.templates, isShared)
}

// describe says what is wrong, in a sentence with no full stop.
func (s Symptom) describe(baseline string) string {
	var what string
	switch missing := s.Direction == spec.Missing; {
	case s.Kind == Failed:
		what = s.Target + " gives no answer"
	case s.Kind == Unordered:
		what = "the answer of " + s.Target + " depends on the order of its mutating policies"
	case s.Kind == spec.KindCrash:
		what = "an expression crashes in " + s.Target
	case s.Kind == spec.KindStored:
		return fmt.Sprintf("%s stores %s otherwise than %s", s.Target, s.Node.Path, baseline)
	case s.Kind == spec.KindWarnings && missing:
		what = s.Target + " lacks a warning"
	case s.Kind == spec.KindWarnings:
		what = s.Target + " adds a warning"
	case missing:
		what = s.Target + " accepts what " + baseline + " rejects"
	default:
		what = s.Target + " rejects what " + baseline + " accepts"
	}

	return wording.Join(" at ", what, s.Node.Path)
}

// Witness is an answered request with all that is wrong in it.
type Witness struct {
	probe.Answered
	Symptoms []Symptom
}

func (w Witness) shows(symptom Symptom) bool { return slices.ContainsFunc(w.Symptoms, symptom.same) }

// Excuses reports whether a gap allows one cause of a difference, as [spec.Suite.Excuses] does.
type Excuses func(spec.Difference, spec.Cause) bool

// Examine finds what is wrong and not excused. targets holds their names, the baseline's first.
func Examine(a probe.Answered, targets []string, excuses Excuses) Witness {
	e := examiner{Witness: Witness{Answered: a}, baseline: targets[0], excuses: excuses}

	for _, target := range targets {
		if !a.Result.StatusOf(target).Holds() {
			e.examineOutcome(target)
		}
	}
	for _, difference := range a.Result.Differences {
		if !difference.Excused() {
			e.examineDifference(difference)
		}
	}

	return e.Witness
}

// examiner collects the symptoms of one witness.
type examiner struct {
	Witness
	baseline string
	excuses  Excuses
}

func (e *examiner) add(target string, kind spec.Kind, direction spec.Direction, cause spec.Cause) {
	message := probe.Message(cause)
	symptom := Symptom{
		Target: target, Kind: kind, Direction: direction,
		Node: e.Kind.Root.Nearest(cause.Field), Message: message, templates: e.Templates(message),
	}

	if !e.shows(symptom) {
		e.Symptoms = append(e.Symptoms, symptom)
	}
}

// examineOutcome finds what is wrong whatever the other targets do: no answer, no one answer, and crashes.
func (e *examiner) examineOutcome(target string) {
	outcome := e.Result.Outcomes[target]
	if e.isOwnFailure(outcome) {
		e.add(target, Failed, "", spec.Cause{Message: outcome.Message})
	}

	if outcome.DependsOnOrder != "" {
		e.add(target, Unordered, "", spec.Cause{})
	}

	crash := spec.Difference{Target: target, Kind: spec.KindCrash, Direction: spec.Extra}
	for _, cause := range outcome.Errors {
		if cause.Crashed && !e.excuses(crash, cause) {
			e.add(target, spec.KindCrash, "", cause)
		}
	}
}

// isOwnFailure tells a target's failure from a request that cannot be made.
func (e *examiner) isOwnFailure(outcome spec.Outcome) bool {
	switch outcome.Fault {
	case spec.FaultWebhook:
		return true
	case spec.FaultServer:
		return e.AnyAnswered()
	case spec.FaultCase:
		// With nothing to store first, it is the target that lacks the kind or the version.
		return e.AnyAnswered() && e.Old == nil && len(e.Given) == 0
	}
	return false
}

// warningPrefix is what the server puts before the message of a policy that only warns.
var warningPrefix = regexp.MustCompile(
	`^Validation failed for ValidatingAdmissionPolicy '[^']*' with binding '[^']*': `)

func (e *examiner) examineDifference(d spec.Difference) {
	// The stricter side is the one that has the rejection, or the more warnings.
	stricter, looser := d.Target, e.baseline
	if d.Direction == spec.Missing {
		stricter, looser = looser, stricter
	}

	switch d.Kind {
	case spec.KindStored:
		e.add(d.Target, d.Kind, d.Direction, spec.Cause{Field: d.Field})
	case spec.KindWarnings:
		for _, warning := range e.surplusWarnings(d, stricter, looser) {
			e.add(d.Target, d.Kind, d.Direction, spec.Cause{Message: warningPrefix.ReplaceAllString(warning, "")})
		}
	case spec.KindVerdict:
		e.examineVerdict(d, stricter)
	}
}

// surplusWarnings returns the stricter side's warnings that no gap declares, and that the looser
// side does not give too. If that leaves none, the difference still stands, so it returns them all.
func (e *examiner) surplusWarnings(d spec.Difference, stricter, looser string) []string {
	all := e.Result.Outcomes[stricter].Warnings

	surplus := lists.Filter(all, func(warning string) bool {
		isShared := slices.ContainsFunc(e.Result.Outcomes[looser].Warnings, func(other string) bool {
			return strings.Contains(warning, other) || strings.Contains(other, warning)
		})
		return !isShared && !e.excuses(d, spec.Cause{Message: warning})
	})

	if len(surplus) == 0 {
		return all
	}
	return surplus
}

func (e *examiner) examineVerdict(d spec.Difference, rejecting string) {
	// maxCauses bounds the work on a long list in which every item is refused.
	const maxCauses = 32

	before := len(e.Symptoms)
	for _, cause := range lists.First(e.Result.Outcomes[rejecting].Errors, maxCauses) {
		if !cause.Crashed && !e.excuses(d, cause) {
			e.add(d.Target, d.Kind, d.Direction, cause)
		}
	}

	// A crash's own symptom stands for the rejection that it brings about. If a gap
	// declares the crash and not the verdict, the verdict needs a symptom of its own.
	showsCrash := slices.ContainsFunc(e.Symptoms, func(s Symptom) bool {
		return s.Target == rejecting && s.Kind == spec.KindCrash
	})
	if len(e.Symptoms) == before && !showsCrash {
		e.add(d.Target, d.Kind, d.Direction, spec.Cause{Field: d.Field})
	}
}
