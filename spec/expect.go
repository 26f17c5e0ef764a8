package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
)

// checkExpectation holds the target's outcome to what the case expects.
func (t *targetJudge) checkExpectation() {
	var crashGaps []int
	if t.outcome.Crashed && !t.suite.takesCrash(t.c, t.outcome) {
		crashGaps = t.excuse(t.name, KindCrash, Extra, t.outcome.crashes()...)
		t.fail(KindCrash, crashGaps, sentence{before: "an expression crashes in "}, guardExpression)
	}

	if !t.checkVerdict() {
		return // all else would only fail in consequence
	}
	if t.suite.VerdictsOnly {
		return
	}

	if t.isBaseline && !t.suite.BaselineLeftOut {
		t.checkLayer()
	}
	if t.outcome.Verdict == Rejected && t.c.Errors != nil && (t.isBaseline || t.suite.CompareErrors) {
		t.checkErrors(crashGaps)
	}
	if t.outcome.Verdict == Accepted && t.c.Stored != nil {
		t.checkStored()
	}
	if t.c.Warnings != nil {
		t.checkWarnings()
	}
}

// checkVerdict reports whether the verdict is the expected one, and for a reason that the case means.
func (t *targetJudge) checkVerdict() bool {
	want := t.c.verdict()
	_, contradiction := t.c.contradiction()

	switch {
	case contradiction != "":
		t.fail(KindVerdict, nil, sentence{"the case cannot hold on ", ": " + contradiction}, adviceInMessage)

	case want != "" && t.outcome.Verdict != want:
		message := sentence{fmt.Sprintf("the case must be %s, and ", want), fmt.Sprintf(" %s it", t.outcome.Verdict)}
		t.fail(KindVerdict, t.excused[KindVerdict], message, fixRuleOrCase)

	case want == Rejected && t.c.HasTypo(t.outcome):
		const typo = " could not decode the object, which is usually a typo in the case; " +
			"if it is meant, list it under errors"
		t.fail(KindVerdict, nil, sentence{after: typo}, adviceInMessage)

	default:
		return true
	}

	return false
}

func (t *targetJudge) checkLayer() {
	if want, got := t.c.Layer, t.outcome.Layer; want != "" && got != want {
		message := sentence{after: fmt.Sprintf(" must reject at the layer %s, and does at %s", want, got)}
		t.fail(KindErrors, nil, message, "Take the object's other fault away, or mend layer.")
	}
}

func (t *targetJudge) checkPurpose() {
	if t.c.Purpose != "" && t.outcome.Verdict == Rejected {
		message := sentence{after: " would refuse " + t.c.Purpose + "; mend the object, or the rule"}
		t.fail(KindVerdict, nil, message, adviceInMessage)
	}
}

// checkOrder allows no gap: a cluster would give either answer, and change its mind at a restart.
func (t *targetJudge) checkOrder() {
	if how := t.outcome.DependsOnOrder; how != "" {
		message := sentence{"the answer of ", " depends on the order of its mutating policies: " + how}
		t.fail(KindStored, nil, message,
			"A server runs them in no fixed order, so join them in one policy, or make them independent.")
	}
}

func (t *targetJudge) runCheck() {
	if err := t.c.Check(t.name, t.outcome); err != nil {
		t.result.Failures = append(t.result.Failures, Failure{Target: t.name, Kind: KindVerdict, Message: err.Error()})
	}
}

func (t *targetJudge) checkStored() {
	for _, change := range jsonval.Lacking(t.c.Stored, t.outcome.Stored) {
		want, got := cmp.Or(string(change.Left), "nothing"), cmp.Or(string(change.Right), "nothing")
		message := sentence{after: fmt.Sprintf(" must store %s at %s, and stores %s", want, change.Path, got)}
		t.fail(KindStored, t.excused[KindStored], message, fixRuleOrCase)
	}
}

// reportMismatch reports an error or a warning that is not as the case lists it. In a candidate
// that is a difference, unless the baseline fails too: then the fault is the case's.
func (t *targetJudge) reportMismatch(difference Difference, message sentence) {
	baselineFails := slices.ContainsFunc(t.result.Failures, func(failure Failure) bool {
		return failure.Target == t.baselineName() && failure.Kind != KindCrash
	})
	if t.isBaseline || baselineFails {
		t.fail(difference.Kind, difference.Gaps, message, fixRuleOrCase)
		return
	}

	difference.Message = message.about(t.name)
	t.differ(difference)
}

func (t *targetJudge) checkErrors(crashGaps []int) {
	crashes := t.outcome.crashes()

	for _, expected := range t.c.Errors {
		if slices.ContainsFunc(t.outcome.Errors, expected.Matches) {
			continue
		}

		// A gap is held against what the baseline said, since a case may quote little of it.
		lacking := lists.Filter(t.baseline().Errors, expected.Matches)
		if lacking == nil {
			lacking = []Cause{{Field: expected.Field, Message: expected.Message}}
		}
		gaps := t.excuse(t.name, KindErrors, Missing, lacking...)

		// A crash may have taken the place of one error, at its own field if it has one.
		crash := slices.IndexFunc(crashes, func(c Cause) bool {
			return jsonval.Within(lacking[0].Field, c.Field) || jsonval.Within(c.Field, expected.Field)
		})
		if gaps == nil && crash >= 0 {
			gaps, crashes = crashGaps, slices.Delete(crashes, crash, crash+1)
		}

		t.reportMismatch(Difference{Kind: KindErrors, Field: expected.Field, Direction: Missing, Gaps: gaps},
			sentence{after: " lacks the error " + expected.String()})
	}

	for _, cause := range t.outcome.Errors {
		isListed := slices.ContainsFunc(t.c.Errors, func(e ExpectedError) bool { return e.Matches(cause) })
		if isListed || cause.Crashed {
			continue
		}

		gaps := t.excuse(t.name, KindErrors, Extra, cause)
		t.reportMismatch(Difference{Kind: KindErrors, Field: cause.Field, Direction: Extra, Gaps: gaps},
			sentence{after: " gives an error that the case does not list: " + cause.String()})
	}
}

func (t *targetJudge) checkWarnings() {
	// If the numbers of warnings differ, that is the difference, and what follows only details it.
	alreadyDiffers := slices.ContainsFunc(t.result.Differences, func(d Difference) bool {
		return d.Target == t.name && d.Kind == KindWarnings
	})

	report := func(direction Direction, text string, message sentence) {
		// A gap is held against the baseline's whole warning, of which text may be a part.
		whole := lists.Filter(t.baseline().Warnings, func(warning string) bool { return isPartOf(text, warning) })
		gaps, _ := t.excuseWarnings(direction, append(whole, text))

		if alreadyDiffers {
			t.fail(KindWarnings, gaps, message, fixRuleOrCase)
		} else {
			t.reportMismatch(Difference{Kind: KindWarnings, Direction: direction, Gaps: gaps}, message)
		}
	}

	lacking, surplus := lists.Pair(t.c.Warnings, t.outcome.Warnings, isPartOf)
	for _, expected := range lacking {
		report(Missing, expected, sentence{after: fmt.Sprintf(" lacks a warning with %q", expected)})
	}
	for _, warning := range surplus {
		report(Extra, warning, sentence{after: " gives a warning that the case does not list: " + warning})
	}
}

func isPartOf(text, warning string) bool { return strings.Contains(warning, text) }
