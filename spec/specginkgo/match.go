package specginkgo

import (
	"errors"
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/document/describe"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// matcher judges a [spec.Outcome], or each of some [Answers]. Where a pass would prove nothing, Match
// returns an error, which fails a negation too. So NotTo(BeAccepted()) never passes for a dead webhook.
type matcher struct {
	// wanted ends the sentence "Expected the request to".
	wanted string
	holds  func(spec.Outcome) bool
	// detail, if set, says what a target did, as in "stores 2 at spec.shelves".
	detail func(spec.Outcome) string

	// meant has the errors and the layer that the matcher names, since those are no typos.
	meant spec.Case
	// aspect is the kind of gap, beside one of the verdict, that frees a target from the matcher.
	aspect spec.Kind
	// misuse is what is wrong with the matcher's arguments.
	misuse error
}

func (m matcher) Match(actual any) (bool, error) {
	switch {
	case m.misuse != nil:
		return false, m.misuse
	case slices.Contains(m.meant.Errors, spec.ExpectedError{}):
		return false, errors.New("an empty ExpectedError would match anything; give it a field or a message")
	}

	if outcome, isOne := actual.(spec.Outcome); isOne {
		if err := m.check(outcome); err != nil {
			return false, err
		}
		return m.holds(outcome), nil
	}

	answers, err := answersIn(actual)
	if err != nil {
		return false, err
	}
	return m.matchAll(answers)
}

// check says why an outcome can neither match nor fail to.
func (m matcher) check(o spec.Outcome) error {
	switch {
	case !o.Answered():
		return errors.New("the target gave no verdict: " + o.Message)
	case o.Crashed:
		return fmt.Errorf("an expression crashed: %v", o.Errors)
	case m.meant.HasTypo(o):
		return fmt.Errorf("the object could not be decoded, which is usually a typo; "+
			"if it is meant, match it with BeRejectedBy(spec.LayerDecode): %v", o.Errors)
	case m.aspect == spec.KindStored && o.Stored == nil:
		return fmt.Errorf("the request was %s and stored nothing, so it has no fields to match", o.Verdict)
	}
	return nil
}

// matchAll is true if every target matches, and false if none does. Anything between is an error.
func (m matcher) matchAll(a Answers) (bool, error) {
	if !a.result.Status.Holds() {
		return false, a.failure()
	}

	targets := m.targetsIn(a)
	for _, target := range targets {
		if err := m.check(a.Outcomes[target]); err != nil {
			return false, a.failure(describe.Remark{What: err.Error()})
		}
	}

	matching := lists.Filter(targets, func(target string) bool { return m.holds(a.Outcomes[target]) })
	namesTheFault := len(matching) > 0 && (len(m.meant.Errors) > 0 || m.meant.Layer != "")

	switch {
	case len(matching) > 0 && len(matching) < len(targets):
		return false, a.failure(m.remarks(a, "to")...)
	case a.result.SchemaOnly && !namesTheFault:
		return false, a.failure(schemaOnly)
	}
	return len(matching) > 0, nil
}

var schemaOnly = describe.Remark{
	What:   "the schema refused the object, so no rule under test ran",
	Advice: "Mend the object. If that is meant, match its errors, or use BeRejectedBy(spec.LayerSchema).",
}

// targetsIn returns the targets that the matcher holds, the baseline first.
func (m matcher) targetsIn(a Answers) []string {
	targets := a.targets()
	if m.meant.Layer != "" {
		return targets[:1] // the others are meant to reject at layers of their own
	}

	return lists.Filter(targets, func(target string) bool {
		return !slices.ContainsFunc(a.result.Differences, func(d spec.Difference) bool {
			return d.Target == target && d.Excused() && (d.Kind == spec.KindVerdict || d.Kind == m.aspect)
		})
	})
}

func (m matcher) FailureMessage(actual any) string        { return m.message(actual, "to") }
func (m matcher) NegatedFailureMessage(actual any) string { return m.message(actual, "not to") }

func (m matcher) message(actual any, to string) string {
	if answers, err := answersIn(actual); err == nil {
		return answers.failure(m.remarks(answers, to)...).Error()
	}

	o, _ := actual.(spec.Outcome) // Match has refused anything else
	message := fmt.Sprintf("Expected the request %s %s, and it was %s", to, m.wanted, o.Verdict)
	if o.Layer != "" {
		message += " by the " + string(o.Layer)
	}
	if len(o.Errors) > 0 {
		message += fmt.Sprintf(": %v", o.Errors)
	}
	if m.detail != nil {
		message += "; the target " + m.detail(o)
	}
	return message
}

// remarks say what was expected, and which targets are otherwise.
func (m matcher) remarks(a Answers, to string) []describe.Remark {
	otherwise := lists.Filter(m.targetsIn(a), func(target string) bool {
		return m.holds(a.Outcomes[target]) != (to == "to")
	})

	what := fmt.Sprintf("Expected the request %s %s, which fails on %s", to, m.wanted, wording.Join(", ", otherwise...))
	remarks := []describe.Remark{{What: what}}

	if m.detail != nil {
		for _, target := range otherwise {
			remarks = append(remarks, describe.Remark{What: target + " " + m.detail(a.Outcomes[target])})
		}
	}
	return remarks
}

type parityMatcher struct{}

func (parityMatcher) Match(actual any) (bool, error) {
	a, err := answersIn(actual)
	if err != nil {
		return false, err
	}
	if len(a.targets()) < 2 || a.asker.Suite().BaselineLeftOut {
		return false, errors.New("HaveParity would compare nothing; give the suite its baseline and another target")
	}

	for _, target := range a.targets() {
		if err := (matcher{}).check(a.Outcomes[target]); err != nil {
			return false, a.failure(describe.Remark{What: err.Error()})
		}
	}

	differs := slices.ContainsFunc(a.result.Differences, func(d spec.Difference) bool { return !d.Excused() })
	switch {
	case a.result.SchemaOnly:
		return false, a.failure(schemaOnly)
	case !differs && !a.result.Status.Holds():
		return false, a.failure()
	}
	return !differs, nil
}

func (parityMatcher) FailureMessage(actual any) string {
	a, _ := answersIn(actual) // Match has refused anything else
	return a.GomegaString()
}

func (m parityMatcher) NegatedFailureMessage(actual any) string {
	return m.FailureMessage(actual) + "  Expected the targets to differ, beyond the suite's gaps."
}
