package triage

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
)

// This file says which rejection in the source each cause of a denial came from.

// rulesBehind returns a symptom for each cause of a difference in verdict. trail is the rejecting side's, or nil.
func (e *examiner) rulesBehind(d spec.Difference, trail *gosource.Trail, causes []spec.Cause) []Symptom {
	byMessage := func(cause spec.Cause) Symptom { return e.symptomOf(d.Target, d.Kind, d.Direction, cause) }
	if e.catalog == nil || trail == nil || len(trail.Refused) == 0 || len(causes) == 0 {
		return lists.Map(causes, byMessage)
	}

	faults := e.catalog.Faults(trail)
	shares := e.shareOut(causes, faults, trail.Unlisted)

	var symptoms []Symptom
	for i, fault := range faults {
		for _, cause := range shares.ofFault[i] {
			symptoms = append(symptoms, e.withFault(byMessage(cause), fault))
		}
	}
	symptoms = append(symptoms, lists.Map(shares.unlisted, byMessage)...)

	for i := range symptoms {
		symptoms[i].vague = symptoms[i].vague || shares.inDoubt
	}
	return symptoms
}

// shares are the causes of one denial, by where they came from. In doubt, a cause is in several.
type shares struct {
	ofFault  [][]spec.Cause
	unlisted []spec.Cause
	inDoubt  bool
}

// shareOut gives each cause to the fault whose words it has, and the rest to the faults that have no words.
func (e *examiner) shareOut(causes []spec.Cause, faults []gosource.Fault, hasUnlisted bool) shares {
	if len(faults) == 1 && (!hasUnlisted || len(causes) == 1) {
		return shares{ofFault: [][]spec.Cause{causes}}
	}

	s := shares{ofFault: make([][]spec.Cause, len(faults))}
	for _, cause := range causes {
		likeness := lists.Map(faults, func(f gosource.Fault) int { return e.catalog.Likeness(f, cause.String()) })
		best := slices.Max(likeness)
		if best == 0 {
			s.unlisted = append(s.unlisted, cause)
			continue
		}

		for i := range faults {
			if likeness[i] == best {
				s.ofFault[i] = append(s.ofFault[i], cause)
				s.inDoubt = s.inDoubt || i != slices.Index(likeness, best)
			}
		}
	}

	wordless := 0
	for i := range faults {
		switch {
		case s.ofFault[i] != nil:
		case s.unlisted == nil:
			s.ofFault[i], s.inDoubt = causes, true // one cause joins several errors
		default:
			s.ofFault[i] = s.unlisted
			wordless++
		}
	}

	if wordless > 0 && (!hasUnlisted || len(s.unlisted) <= wordless) {
		s.unlisted = nil
	}
	s.inDoubt = s.inDoubt || wordless > 1 || (s.unlisted != nil && (wordless > 0 || !hasUnlisted))
	return s
}

// withFault makes a symptom's rule the fault, whatever its message.
func (e *examiner) withFault(s Symptom, fault gosource.Fault) Symptom {
	s.Fault, s.rule = fault, []string{fmt.Sprint("rejections ", fault)}
	if !s.roams {
		// A key that the source spells out, such as an annotation's, is a field like any other.
		named := s.causes[0].Field
		if strings.HasPrefix(e.catalog.Rejections[fault[len(fault)-1]].Message, named+": ") {
			s.Field = named
		}
		return s
	}

	if inner := fieldError.FindAllStringSubmatchIndex(s.Message, -1); inner != nil {
		return e.withInnerField(s, inner)
	}

	// What reads the same fields on each route to it, or has nothing but constant words, is one rule.
	rejection := e.catalog.Rejections[fault[0]]
	reads := e.fieldsRead(rejection)
	isConstant := len(rejection.Says) > 0 && !strings.Contains(rejection.Message, "%")

	s.reads = slices.Concat(reads...)
	s.roams = len(reads) > 1 || (len(reads) == 0 && !isConstant)
	return s
}

// fieldError is the start of a field's error within a message, as in "validation failed: [spec.heat: Forbidden: …]".
var fieldError = regexp.MustCompile(`(?:^|[ \[])((?:spec|metadata|status)[.\[]\S*): (?:Invalid value|Required value|` +
	`Forbidden|Duplicate value|Unsupported value|Too long|Too many|Not found)`)

// withInnerField takes the field and the words of a symptom from the field errors that its message wraps.
func (e *examiner) withInnerField(s Symptom, matches [][]int) Symptom {
	fields := lists.Map(matches, func(at []int) string { return namedField(e.Probe, s.Message[at[2]:at[3]]) })

	words := s.Message[matches[0][3]+len(": "):]
	if s.Message[matches[0][0]] == '[' {
		words = strings.TrimSuffix(words, "]")
	}

	s.Field, s.Message = fields[0], probe.Message(spec.Cause{Message: words})
	s.roams, s.vague = false, len(lists.Distinct(fields)) > 1
	return s
}

// fieldsRead returns what the innermost guard reads on each route to a rejection, each set once.
func (e *examiner) fieldsRead(rejection gosource.Rejection) [][]string {
	var sets [][]string
	for _, route := range rejection.Routes {
		if route.Kind != "" && route.Kind != e.Kind.Name {
			continue
		}

		var paths []string
		for _, guard := range slices.Backward(route.Guards) {
			for _, test := range guard.Tests {
				if test.Path != "" {
					paths = append(paths, strings.TrimSuffix(test.Path, "[key]"))
				}
			}
			if paths != nil {
				break
			}
		}

		isKnown := slices.ContainsFunc(sets, func(set []string) bool { return slices.Equal(set, paths) })
		if paths != nil && !isKnown {
			sets = append(sets, paths)
		}
	}
	return sets
}
