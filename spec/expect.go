package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/fieldpath"
	"github.com/unhook/unhook/internal/jsondiff"
)

// check holds the target's outcome to what the case expects.
func (s *side) check() {
	var crashGaps []int
	if s.outcome.Crashed {
		crashGaps = s.excuse(s.name, KindCrash, Extra, s.outcome.crashes()...)
		s.fail(KindCrash, crashGaps, "an expression crashes in %s", s.name)
	}
	if s.c.Expect != "" && s.outcome.Verdict != s.c.Expect {
		s.fail(KindVerdict, s.excused[KindVerdict], "the case must be %s, and %s %s it", s.c.Expect, s.name, s.outcome.Verdict)
		return
	}
	if s.c.Expect == Rejected && s.outcome.Layer == LayerDecode && !slices.ContainsFunc(s.outcome.Errors, s.isListed) {
		s.fail(KindVerdict, nil, "%s could not decode the object, which is usually a typo in the case; if it is meant, list it under errors", s.name)
		return
	}
	if s.outcome.Verdict == Rejected && s.c.Errors != nil && (s.isBaseline || s.suite.CompareErrors) {
		s.checkErrors(crashGaps)
	}
	if s.outcome.Verdict == Accepted && s.c.Stored != nil {
		for _, change := range jsondiff.Lacking(s.c.Stored, s.outcome.Stored) {
			s.fail(KindStored, s.excused[KindStored], "%s must store %s at %s, and stores %s", s.name, orNothing(change.Left), change.Path, orNothing(change.Right))
		}
	}
	if s.c.Warnings != nil {
		s.checkWarnings()
	}
}

func orNothing(value []byte) string {
	if value == nil {
		return "nothing"
	}
	return string(value)
}

func (s *side) isListed(cause Cause) bool {
	return slices.ContainsFunc(s.c.Errors, func(expected ExpectedError) bool { return expected.Matches(cause) })
}

// amiss reports a miss in the errors or warnings. A candidate's is a difference,
// unless the baseline misses too: then the fault is the case's.
func (s *side) amiss(difference Difference) {
	if s.isBaseline || slices.ContainsFunc(s.Failures, func(f Failure) bool { return f.Target == s.suite.Targets[0].Name && f.Kind != KindCrash }) {
		s.fail(difference.Kind, difference.Gaps, "%s", difference.Message)
	} else {
		s.differ(difference)
	}
}

func (s *side) checkErrors(crashGaps []int) {
	crashes := s.outcome.crashes()
	for _, expected := range s.c.Errors {
		if slices.ContainsFunc(s.outcome.Errors, expected.Matches) {
			continue
		}
		// A gap is held against what the baseline said, since a case may quote little of it.
		lacking := slices.DeleteFunc(slices.Clone(s.Outcomes[s.suite.Targets[0].Name].Errors), func(c Cause) bool { return !expected.Matches(c) })
		if len(lacking) == 0 {
			lacking = []Cause{{Field: expected.Field, Message: expected.Message}}
		}
		gaps := s.excuse(s.name, KindErrors, Missing, lacking...)
		// A crash may have taken the place of one error, at its own field if it has one.
		crash := slices.IndexFunc(crashes, func(c Cause) bool {
			return fieldpath.Within(lacking[0].Field, c.Field) || fieldpath.Within(c.Field, expected.Field)
		})
		if gaps == nil && crash >= 0 {
			gaps, crashes = crashGaps, slices.Delete(crashes, crash, crash+1)
		}
		s.amiss(Difference{Kind: KindErrors, Field: expected.Field, Direction: Missing, Gaps: gaps, Message: fmt.Sprintf("%s lacks the error %s", s.name, expected)})
	}
	for _, cause := range s.outcome.Errors {
		if !cause.Crashed && !s.isListed(cause) {
			s.amiss(Difference{
				Kind: KindErrors, Field: cause.Field, Direction: Extra, Gaps: s.excuse(s.name, KindErrors, Extra, cause),
				Message: fmt.Sprintf("%s gives an error that the case does not list: %s", s.name, cause),
			})
		}
	}
}

func (s *side) checkWarnings() {
	lacking, surplus := pair(s.c.Warnings, s.outcome.Warnings)
	counted := slices.ContainsFunc(s.Differences, func(d Difference) bool { return d.Target == s.name && d.Kind == KindWarnings })
	report := func(direction Direction, text, format string) {
		// A gap is held against the baseline's whole warning, of which text may be a part.
		texts := slices.DeleteFunc(slices.Clone(s.Outcomes[s.suite.Targets[0].Name].Warnings), func(w string) bool { return !strings.Contains(w, text) })
		gaps, _ := s.excuseWarnings(direction, append(texts, text))
		if message := fmt.Sprintf(format, s.name, text); counted {
			s.fail(KindWarnings, gaps, "%s", message)
		} else {
			s.amiss(Difference{Kind: KindWarnings, Direction: direction, Gaps: gaps, Message: message})
		}
	}
	for _, expected := range lacking {
		report(Missing, expected, "%s lacks a warning with %q")
	}
	for _, warning := range surplus {
		report(Extra, warning, "%s gives a warning that the case does not list: %s")
	}
}

// pair gives each expected substring a warning of its own, moving earlier pairs
// where that makes room, and returns what is left of both.
func pair(expected, warnings []string) (lacking, surplus []string) {
	owner := map[int]int{}
	var place func(e int, tried map[int]bool) bool
	place = func(e int, tried map[int]bool) bool {
		for w, warning := range warnings {
			if tried[w] || !strings.Contains(warning, expected[e]) {
				continue
			}
			tried[w] = true
			if other, taken := owner[w]; !taken || place(other, tried) {
				owner[w] = e
				return true
			}
		}
		return false
	}
	for e := range expected {
		if !place(e, map[int]bool{}) {
			lacking = append(lacking, expected[e])
		}
	}
	for w, warning := range warnings {
		if _, taken := owner[w]; !taken {
			surplus = append(surplus, warning)
		}
	}
	return lacking, surplus
}
