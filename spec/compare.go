package spec

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/jsondiff"
	"github.com/unhook/unhook/internal/rawjson"
)

// compare finds how the target's outcome differs from the baseline's.
func (s *side) compare(name string, baseline Outcome) {
	if s.outcome.Crashed != baseline.Crashed {
		crashing, calm, crashes, direction := s.name, name, s.outcome.crashes(), Extra
		if baseline.Crashed {
			crashing, calm, crashes, direction = name, s.name, baseline.crashes(), Missing
		}
		s.differ(Difference{
			Kind: KindCrash, Field: firstField(crashes), Direction: direction, Gaps: s.excuse(crashing, KindCrash, Extra, crashes...),
			Message: fmt.Sprintf("an expression crashes in %s and none in %s", crashing, calm),
		})
	}
	if s.outcome.Verdict != baseline.Verdict {
		causes, direction, sentence := baseline.Errors, Missing, "%s accepts what %s rejects"
		if s.outcome.Verdict == Rejected {
			causes, direction, sentence = s.outcome.Errors, Extra, "%s rejects what %s accepts"
		}
		s.differ(Difference{
			Kind: KindVerdict, Field: firstField(causes), Direction: direction, Gaps: s.excuse(s.name, KindVerdict, direction, causes...),
			Message: fmt.Sprintf(sentence, s.name, name),
		})
		return
	}
	if got, want := s.outcome.Warnings, baseline.Warnings; len(got) != len(want) {
		more, fewer, direction := got, want, Extra
		if len(got) < len(want) {
			more, fewer, direction = want, got, Missing
		}
		// A gap excuses nothing with a warning that both sides give.
		gaps, covered := s.excuseWarnings(direction, more)
		if _, shared := s.excuseWarnings(direction, fewer); len(more)-covered > len(fewer)-shared {
			gaps = nil
		}
		s.differ(Difference{
			Kind: KindWarnings, Direction: direction, Gaps: gaps,
			Message: fmt.Sprintf("%s gives %s where %s gives %d", s.name, count(len(got), "warning"), name, len(want)),
		})
	}
	if !bytes.Equal(s.outcome.Stored, baseline.Stored) {
		s.compareStored(name, baseline)
	}
}

// excuseWarnings returns the gaps that cover any of the warnings, and how many they cover.
func (s *side) excuseWarnings(direction Direction, warnings []string) (gaps []int, covered int) {
	for _, warning := range warnings {
		covering := slices.DeleteFunc(s.gapsFor(s.name, KindWarnings), func(i int) bool {
			gap := s.suite.Gaps[i]
			return (gap.Only != "" && gap.Only != direction) || !gap.coversWarning(warning)
		})
		gaps, covered = append(gaps, covering...), covered+min(len(covering), 1)
	}
	slices.Sort(gaps)
	return slices.Compact(gaps), covered
}

func (s *side) compareStored(name string, baseline Outcome) {
	for _, change := range jsondiff.Between(baseline.Stored, s.outcome.Stored, s.c.Request.effective()) {
		direction, sentence := Changed, "%s stores another %s than %s"
		switch change.Added {
		case jsondiff.Left:
			direction, sentence = Missing, "%s stores less at %s than %s"
		case jsondiff.Right:
			direction, sentence = Extra, "%s stores more at %s than %s"
		}
		s.differ(Difference{
			Kind: KindStored, Field: change.Path, Direction: direction, Baseline: change.Left, Value: change.Right,
			Gaps: s.excuse(s.name, KindStored, direction, Cause{Field: change.Path}), Message: fmt.Sprintf(sentence, s.name, change.Path, name),
		})
	}
}

// effective returns the object that the server works from. Of a status write, it takes only the status.
func (r Request) effective() []byte {
	old := rawjson.Object(r.OldObject)
	if r.Subresource == "" || old == nil {
		return r.Object
	}
	old["status"] = rawjson.Object(r.Object)["status"]
	return rawjson.Encode(old)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
