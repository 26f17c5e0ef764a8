package triage

import (
	"reflect"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// Gaps returns the narrowest gaps that declare all that was heard of the group's cause. They lack a reason.
// A message that repeats a value has several parts to choose from, of which the choice 0 is the longest.
func (g Group) Gaps(choice int) []spec.Gap {
	var gaps []spec.Gap
	for _, e := range g {
		for _, gap := range e.gaps(choice) {
			if !slices.ContainsFunc(gaps, func(other spec.Gap) bool { return includes(other, gap) }) {
				gaps = slices.DeleteFunc(gaps, func(other spec.Gap) bool { return includes(gap, other) })
				gaps = append(gaps, gap)
			}
		}
	}
	return gaps
}

// includes reports whether a gap is another, but perhaps for less of its message.
func includes(wide, narrow spec.Gap) bool {
	if strings.Contains(narrow.Message, wide.Message) {
		narrow.Message = wide.Message
	}
	return reflect.DeepEqual(wide, narrow)
}

// HearAgain takes a second answer to the first entry's request.
func (g Group) HearAgain(w Witness) {
	if first := g[0]; w.shows(first.Symptom) {
		first.cause.heard.add(w, first.with(w).Symptom)
	}
}

func (e *Entry) gaps(choice int) []spec.Gap {
	s, heard := e.Symptom, e.cause.heard
	gap := spec.Gap{Target: s.Target, Kind: s.Kind, Only: s.Direction, Legacy: e.Legacy}

	switch {
	case s.isFailure():
		gap.Kind, gap.Field, gap.Message = spec.KindError, e.Field(), heard.phrasings[0].words(choice)
		return []spec.Gap{gap}
	case s.Kind == spec.KindWarnings && e.ratcheted:
		return []spec.Gap{gap}
	case len(heard.directions) == 1:
		gap.Only = heard.directions[0]
	}
	if gap.Only == spec.Changed {
		gap.Only = "" // a gap cannot say it
	}

	var gaps []spec.Gap
	for _, gap.Field = range heard.fields {
		for _, phrasing := range heard.phrasings {
			gap.Message = phrasing.words(choice)
			if words := s.complaint.beforeValue(); words != "" && s.Fault == nil {
				gap.Message = words
			}
			if s.ofExpression && choice > 0 {
				gap.Message = wording.Longest(phrasing.pieces) // what seemed a value may be the rule's own word
			}
			gaps = append(gaps, gap)

			for _, r := range heard.refusals {
				verdict := gap
				verdict.Target, verdict.Kind, verdict.Only = r.target, spec.KindVerdict, r.direction
				gaps = append(gaps, verdict)
			}
		}
	}
	return gaps
}

// IsDeclaredBy reports whether gaps excuse the witness of the group's first entry or, of a failure, all.
func (g Group) IsDeclaredBy(gaps []spec.Gap) bool {
	e, s := g[0], g[0].Symptom
	if s.isFailure() {
		return !slices.ContainsFunc(g, func(each *Entry) bool { return !slices.ContainsFunc(gaps, each.isFailureOf) })
	}

	suite, c := spec.Suite{Gaps: gaps}, spec.Case{Request: spec.Request{Legacy: e.Legacy}}
	difference := spec.Difference{Target: s.Target, Kind: s.Kind, Direction: s.Direction}
	if s.Kind == spec.KindStored {
		difference.Direction = s.directions[0]
	}

	return !slices.ContainsFunc(s.causes, func(cause spec.Cause) bool {
		return !suite.Excuses(c, difference, cause, "")
	})
}

// isFailureOf matches a gap of [spec.KindError]. Its field is the one that the shrunk request changes.
func (e *Entry) isFailureOf(gap spec.Gap) bool {
	s := e.Symptom
	return gap.Kind == spec.KindError && gap.Target == s.Target && len(gap.Cases) == 0 && (e.Legacy || !gap.Legacy) &&
		jsonval.Within(e.Field(), gap.Field) && strings.Contains(s.causes[0].Message, gap.Message)
}

// HasFailureOf reports whether a gap of [spec.KindError] is about any of the group's entries.
func (g Group) HasFailureOf(gap spec.Gap) bool {
	return slices.ContainsFunc(g, func(e *Entry) bool { return e.Symptom.isFailure() && e.isFailureOf(gap) })
}

// Heard returns how many answers had the group's cause.
func (g Group) Heard() int {
	count := 0
	for _, c := range lists.Distinct(lists.Map(g, func(e *Entry) *cause { return e.cause })) {
		count += c.heard.count
	}
	return count
}

// Owns reports whether a difference in the first entry's result is the group's, and not just beside it.
func (g Group) Owns(d spec.Difference) bool {
	s := g[0].Symptom

	switch {
	case s.Kind == spec.KindCrash:
		return d.Kind == spec.KindCrash || d.Kind == spec.KindVerdict
	case d.Kind != s.Kind || !slices.ContainsFunc(g, func(e *Entry) bool { return e.Symptom.Target == d.Target }):
		return false
	}
	return d.Kind != spec.KindStored || slices.Contains(s.causes, spec.Cause{Field: d.Field})
}

// OwnsWarning is as [Group.Owns], for a warning of any target.
func (g Group) OwnsWarning(warning string) bool {
	s := g[0].Symptom
	return s.Kind == spec.KindWarnings && strings.Contains(warning, s.causes[0].Message)
}
