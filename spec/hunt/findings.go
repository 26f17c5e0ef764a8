package hunt

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/dump"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

// Finding is one fault, and the smallest request that shows it. Its result
// leaves out what gaps excuse, and has the position of the target at fault.
type Finding struct {
	spec.Request
	spec.Result
	// Base is the valid object that the request is a change of, if one is known.
	Base json.RawMessage `json:"base,omitempty"`
	// Also names the other kinds, versions and targets that have the same fault. For an
	// update that may keep a stored fault, it names the other rules that this gets past,
	// and for a round trip every difference that comes of it.
	Also []string `json:"also,omitempty"`

	// Topic is "lost" or "refused" for a verdict on a plain create or update, "crash", "request"
	// for a verdict on any other request, "round-trip" for all that comes of a mutating
	// webhook's decoding and encoding the object, "stored", "status" or "warning".
	Topic string `json:"topic,omitempty"`
	// Field is the one that the error names or, if it names none, the one that the request changes.
	Field string `json:"field,omitempty"`
	// Rejection is the place in the baseline's source that made the error, if that
	// is known. Through are those that then wrapped or replaced it, the innermost first.
	Rejection *spec.Rejection  `json:"rejection,omitempty"`
	Through   []spec.Rejection `json:"through,omitempty"`

	// Gaps would declare the finding, and are as narrow as gaps can be. Their reason is still to be given.
	// GapsCover names the other findings that they would declare too.
	Gaps      []spec.Gap `json:"gaps,omitempty"`
	GapsCover []string   `json:"gapsCover,omitempty"`

	told told
	// again is the baseline's second answer, if it gave one.
	again spec.Outcome
}

// told is how a finding is shown to a person.
type told struct {
	heading, brief string
	// unguarded and ratcheted are as in package triage.
	unguarded, ratcheted bool
	// differences and warnings are those of the result that the finding is about.
	differences []spec.Difference
	warnings    []string
	// Only a round trip has members, one for each of its differences, and effects, which list their fields.
	members []Finding
	effects []document.Remark
}

// Format prints the whole of f for %+v.
func (f Finding) Format(state fmt.State, verb rune) { dump.Format(state, verb, f) }

// nameApart gives each finding a name of its own, since a rejection and a gap know a case by its name.
func (s *search) nameApart(groups []triage.Group, findings []Finding) {
	uses := map[string]int{}
	for _, finding := range findings {
		uses[finding.Name]++
	}
	for i, group := range groups {
		if fault := group[0].Symptom.Fault; uses[findings[i].Name] > 1 && fault != nil {
			place := s.targets.catalog.Rejections[fault[len(fault)-1]]
			findings[i].Name += fmt.Sprintf(" (%s:%d)", filepath.Base(place.File), place.Line)
		}
	}

	clear(uses)
	for i, finding := range findings {
		uses[finding.Name]++
		if n := uses[finding.Name]; n > 1 {
			findings[i].Name += fmt.Sprintf(" (%d)", n)
		}
	}
}

func (s *search) findingOf(group triage.Group, again spec.Outcome) Finding {
	first, baseline := group[0], s.targets.names[0]
	atFault := s.targets.suite.Targets[slices.Index(s.targets.names, first.Symptom.Target)]

	finding := Finding{
		Request: first.Request(), Result: first.Result, Base: probe.Encode(first.Base),
		Topic: first.Topic().String(), Field: first.Field(), again: again,
		told: told{
			heading: first.Heading(), brief: first.Brief(),
			unguarded: s.ledger.IsUnguarded(first), ratcheted: first.Ratcheted(),
		},
	}
	finding.Name, finding.Position = first.Title(baseline), atFault.Position

	// The finding's own differences come first. In JSON they are a list, although it is empty.
	unexcused := lists.Filter(finding.Differences, func(d spec.Difference) bool { return !d.Excused() })
	finding.told.differences = append([]spec.Difference{}, lists.Filter(unexcused, group.Owns)...)
	finding.Differences = append(slices.Clone(finding.told.differences), slices.DeleteFunc(unexcused, group.Owns)...)
	for _, outcome := range first.Outcomes {
		finding.told.warnings = append(finding.told.warnings, lists.Filter(outcome.Warnings, group.OwnsWarning)...)
	}
	finding.Failures = lists.Filter(finding.Failures, func(f spec.Failure) bool { return !f.Excused() })

	for _, other := range group[1:] {
		title := other.Title(baseline)
		if title != finding.Name && !slices.Contains(finding.Also, title) {
			finding.Also = append(finding.Also, title)
		}
	}
	return finding
}

// linkRejections has each lost rejection name its own finding, and not one in which it only refused too.
func linkRejections(groups []triage.Group, findings []Finding, rejections []spec.Rejection) {
	// The last word is that of the first finding which the rejection made and did not just wrap.
	for _, isMaker := range []bool{false, true} {
		for i, group := range slices.Backward(groups) {
			for _, index := range rejectionsOf(group, isMaker) {
				if r := &rejections[index]; r.Status == spec.RejectionLost {
					r.Case, r.CaseAt = findings[i].Name, findings[i].Position
				}
			}
		}
	}

	for i, group := range groups {
		way := lists.Map(group[0].Symptom.Fault, func(index int) spec.Rejection { return rejections[index] })
		if len(way) > 0 {
			findings[i].Rejection, findings[i].Through = &way[0], way[1:]
		}
	}
}

// rejectionsOf returns those behind a group, or only those that made the error of its own witness.
func rejectionsOf(group triage.Group, onlyMaker bool) []int {
	if onlyMaker {
		return lists.First(group[0].Symptom.Fault, 1)
	}

	var indexes []int
	for _, entry := range group {
		indexes = append(indexes, entry.Symptom.Fault...)
	}
	return indexes
}
