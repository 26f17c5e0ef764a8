package spec

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/wording"
)

// compare finds how the target's outcome differs from the baseline's.
func (t *targetJudge) compare(baseline Outcome) {
	if t.outcome.Crashed != baseline.Crashed {
		t.differInCrash(baseline)
	}

	if t.outcome.Verdict != baseline.Verdict {
		t.differInVerdict(baseline)
		return // warnings and stored objects would only differ in consequence
	}

	if len(t.outcome.Warnings) != len(baseline.Warnings) {
		t.differInWarnings(baseline)
	}
	if !bytes.Equal(t.outcome.Stored, baseline.Stored) {
		t.differInStored(baseline)
	}
}

// differInCrash takes its gaps from the side that crashes, which may be the baseline.
func (t *targetJudge) differInCrash(baseline Outcome) {
	crashing, other, crashes, direction := t.name, t.baselineName(), t.outcome.crashes(), Extra
	if baseline.Crashed {
		crashing, other, crashes, direction = other, crashing, baseline.crashes(), Missing
	}

	t.differ(Difference{
		Kind: KindCrash, Field: firstField(crashes), Direction: direction,
		Message: fmt.Sprintf("an expression crashes in %s and none in %s", crashing, other),
		Gaps:    t.excuse(crashing, KindCrash, Extra, crashes...),
	})
}

func (t *targetJudge) differInVerdict(baseline Outcome) {
	causes, direction := baseline.Errors, Missing
	message := fmt.Sprintf("%s accepts what %s rejects", t.name, t.baselineName())

	if t.outcome.Verdict == Rejected {
		causes, direction = t.outcome.Errors, Extra
		message = fmt.Sprintf("%s rejects what %s accepts", t.name, t.baselineName())
		if t.c.Purpose != "" {
			message += ": it would refuse " + t.c.Purpose
		}
	}

	t.differ(Difference{
		Kind: KindVerdict, Field: firstField(causes), Direction: direction, Message: message,
		Gaps: t.excuse(t.name, KindVerdict, direction, causes...),
	})
}

func (t *targetJudge) differInWarnings(baseline Outcome) {
	more, fewer, direction := t.outcome.Warnings, baseline.Warnings, Extra
	if len(more) < len(fewer) {
		more, fewer, direction = fewer, more, Missing
	}

	// The gaps must account for the whole surplus. With [old, slow] against [old], a gap
	// for "old" does not: less what it covers, one side still has more than the other.
	gaps, uncoveredInMore := t.excuseWarnings(direction, more)
	_, uncoveredInFewer := t.excuseWarnings(direction, fewer)
	if uncoveredInMore > uncoveredInFewer {
		gaps = nil
	}

	t.differ(Difference{
		Kind: KindWarnings, Direction: direction, Gaps: gaps,
		Message: fmt.Sprintf("%s gives %s where %s gives %d",
			t.name, wording.Count(len(t.outcome.Warnings), "warning"), t.baselineName(), len(baseline.Warnings)),
	})
}

// excuseWarnings returns the gaps that cover any of the warnings, and counts the warnings that none covers.
func (t *targetJudge) excuseWarnings(direction Direction, warnings []string) (gaps []int, uncovered int) {
	for _, warning := range warnings {
		covering := t.excuse(t.name, KindWarnings, direction, Cause{Message: warning})
		if covering == nil {
			uncovered++
		}
		gaps = append(gaps, covering...)
	}

	slices.Sort(gaps)
	return slices.Compact(gaps), uncovered
}

func (t *targetJudge) differInStored(baseline Outcome) {
	for _, change := range jsonval.Diff(baseline.Stored, t.outcome.Stored, t.c.Request.sent()) {
		direction, format := Changed, "%s stores another %s than %s"
		switch change.Added {
		case jsonval.Left:
			direction, format = Missing, "%s stores less at %s than %s"
		case jsonval.Right:
			direction, format = Extra, "%s stores more at %s than %s"
		}

		t.differ(Difference{
			Kind: KindStored, Field: change.Path, Direction: direction, Baseline: change.Left, Value: change.Right,
			Message: fmt.Sprintf(format, t.name, change.Path, t.baselineName()),
			Gaps:    t.excuse(t.name, KindStored, direction, Cause{Field: change.Path}),
		})
	}
}
