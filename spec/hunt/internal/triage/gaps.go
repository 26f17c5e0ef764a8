package triage

import (
	"reflect"
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// Gaps returns the narrowest gaps that declare all that was heard of the group's cause. They lack a reason.
func (g Group) Gaps() []spec.Gap {
	var gaps []spec.Gap
	for _, e := range g {
		for _, gap := range e.gaps() {
			if !slices.ContainsFunc(gaps, func(other spec.Gap) bool { return reflect.DeepEqual(other, gap) }) {
				gaps = append(gaps, gap)
			}
		}
	}
	return gaps
}

func (e *Entry) gaps() []spec.Gap {
	s, heard := e.Symptom, e.cause.heard
	gap := spec.Gap{Target: s.Target, Kind: s.Kind, Only: s.Direction, Legacy: e.Legacy}

	switch {
	case s.Kind == Failed || s.Kind == Unordered:
		return nil
	case s.Kind == spec.KindWarnings && e.ratcheted:
		return []spec.Gap{gap}
	}

	var gaps []spec.Gap
	for _, gap.Field = range heard.fields {
		for _, phrasing := range heard.phrasings {
			gap.Message = phrasing.words()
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

// IsDeclaredBy reports whether gaps would excuse the witness of the group's first entry.
func (g Group) IsDeclaredBy(gaps []spec.Gap) bool {
	e, suite := g[0], spec.Suite{Gaps: gaps}
	c := spec.Case{Request: spec.Request{Legacy: e.Legacy}}
	difference := spec.Difference{Target: e.Symptom.Target, Kind: e.Symptom.Kind, Direction: e.Symptom.Direction}

	return len(lists.Filter(e.Symptom.causes, func(cause spec.Cause) bool {
		return !suite.Excuses(c, difference, cause, "")
	})) == 0
}
