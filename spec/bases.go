package spec

import (
	"bytes"
	"context"
	"slices"
	"sync"
)

// bases holds one target's answers about the bases of the cases. It is safe for concurrent use.
//
// A base that breaks a rule makes every case on it a rejection, whatever its patch. Such
// cases agree on every target that has this one rule.
type bases struct {
	mutex   sync.Mutex
	answers map[string]Outcome
}

// learn takes the answer to a case that happens to show what the target makes of its base.
func (b *bases) learn(c Case, outcome Outcome) {
	request := c.Request
	if c.Base == nil || !outcome.Answered() {
		return
	}

	switch {
	case request.Effect() == Create && bytes.Equal(request.Object, c.Base) && outcome.Verdict == Accepted:
	case !request.Legacy && bytes.Equal(request.OldObject, c.Base): // it was admitted, or there would be no answer
	default:
		return
	}

	b.answer(c, func() Outcome { return Outcome{Verdict: Accepted} })
}

// answer returns the answer about a case's base. If there is none yet, it is what ask returns.
func (b *bases) answer(c Case, ask func() Outcome) Outcome {
	b.mutex.Lock()
	defer b.mutex.Unlock()

	if b.answers == nil {
		b.answers = map[string]Outcome{}
	}
	if _, known := b.answers[string(c.Base)]; !known {
		b.answers[string(c.Base)] = ask()
	}
	return b.answers[string(c.Base)]
}

// causes returns why the target rejects a case's base, if it is known to.
func (b *bases) causes(c Case) []Cause {
	b.mutex.Lock()
	defer b.mutex.Unlock()

	return b.answers[string(c.Base)].Errors
}

// askAboutBase creates the base of a rejected case, once. That request is no case, so what it reaches is not counted.
func (r *runner) askAboutBase(ctx context.Context, c Case, outcome Outcome) {
	if outcome.Verdict != Rejected || !c.changesBase() || r.isReplay() {
		return
	}

	r.tally.bases.answer(c, func() Outcome { return r.askUncounted(ctx, Case{Request: Request{Object: c.Base}}) })
}

// changesBase reports whether the case is about something else than its base alone.
func (c Case) changesBase() bool {
	return c.Base != nil && (c.Request.OldObject != nil || !bytes.Equal(c.Request.Object, c.Base))
}

// invalidBases has a finding for each base whose own fault is among the causes of its cases' rejections.
func (s *Suite) invalidBases(runners []*runner, results []Result) []Finding {
	outcomes := map[caseID]map[string]Outcome{}
	for _, result := range results {
		outcomes[result.id()] = result.Outcomes
	}

	type fault struct {
		target string
		cause  Cause
		cases  examples
	}
	var inOrder []*fault
	byBase := map[string]*fault{}

	for _, c := range s.Cases {
		for _, r := range runners {
			cause, inherits := inheritedCause(outcomes[c.id()][r.target.Name], r.tally.bases.causes(c))
			if !inherits || !c.changesBase() {
				continue
			}

			if byBase[string(c.Base)] == nil {
				inOrder = append(inOrder, &fault{target: r.target.Name, cause: cause})
				byBase[string(c.Base)] = inOrder[len(inOrder)-1]
			}
			byBase[string(c.Base)].cases.add(c)
			break
		}
	}

	var findings []Finding
	for _, f := range inOrder {
		findings = append(findings, caveat(FindingInvalidBase, f.target, f.cases.first.Position,
			"it rejects the base itself, for %s, and so would reject %s with no other fault; mend the base",
			f.cause.brief(), f.cases))
	}
	return findings
}

// inheritedCause returns a cause of the outcome that the base has too.
func inheritedCause(outcome Outcome, ofBase []Cause) (Cause, bool) {
	for _, cause := range ofBase {
		if slices.Contains(outcome.Errors, cause) {
			return cause, true
		}
	}
	return Cause{}, false
}
