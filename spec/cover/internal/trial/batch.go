package trial

import (
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/cover/internal/rules"
	"github.com/unhook/unhook/spec/cover/internal/screen"
)

// batch is changes that share one start of a target. No change in it can alter a
// case that is asked about another, so a case that fails has only one change to blame.
type batch []member

// member is an attempt in a batch, and the cases to ask about it: the first of its queue.
type member struct {
	*attempt
	cases []*screen.CaseInput
}

// nextBatch takes the first attempt, and every other that fits beside those taken.
func nextBatch(open []*attempt) batch {
	var b batch
	for _, a := range open {
		// Screening is slow, so it waits for the other reasons to refuse an attempt.
		if !b.admitsRuleOf(a) {
			continue
		}

		if candidate := (member{a, a.nextCases()}); !slices.ContainsFunc(b, candidate.interferesWith) {
			b = append(b, candidate)
		}
	}
	return b
}

func (b batch) admitsRuleOf(a *attempt) bool {
	return !slices.ContainsFunc(b, func(m member) bool { return a.alone || m.alone || m.Rule.Overlaps(a.Rule) })
}

func (m member) interferesWith(other member) bool {
	return slices.ContainsFunc(other.cases, m.mayAlter) || slices.ContainsFunc(m.cases, other.mayAlter)
}

func (b batch) changes() []*rules.Change {
	return lists.Map(b, func(m member) *rules.Change { return m.Change })
}

func (b batch) cases() []*screen.CaseInput {
	var cases []*screen.CaseInput
	for _, m := range b {
		cases = append(cases, m.cases...)
	}
	return cases
}
