package spec

import (
	"slices"
)

// Judge holds the outcomes of one case, by target, to what it expects and to
// the baseline's. kubernetes is the version that gave them, for the gaps that
// are limited to some. A target with no outcome is an error.
func (s *Suite) Judge(c Case, outcomes map[string]Outcome, kubernetes string) Result {
	j := &caseJudge{suite: s, c: c, kubernetes: kubernetes}
	j.result = Result{Name: c.Name, Position: c.Position, Differences: []Difference{}, Outcomes: outcomes}

	var answered []*targetJudge
	for i, target := range s.Targets {
		if outcome := outcomes[target.Name]; outcome.Answered() {
			answered = append(answered, &targetJudge{
				caseJudge: j, name: target.Name, outcome: outcome, isBaseline: i == 0, excused: map[Kind][]int{},
			})
		}
	}

	for _, t := range answered {
		if !t.isBaseline && !s.BaselineLeftOut && j.baseline().Answered() {
			t.compare(j.baseline())
		}
		t.checkExpectation()
		t.checkPurpose()
		t.checkOrder()
	}

	if c.Check != nil && len(answered) == len(s.Targets) {
		for _, t := range answered {
			t.runCheck()
		}
	}

	return j.conclude()
}

// caseJudge builds the result of one case.
type caseJudge struct {
	suite      *Suite
	c          Case
	kubernetes string
	result     Result
	// baselineFailures are what the baseline failed in, so that a candidate's like failure is told once.
	baselineFailures []failureKey
}

// failureKey is what two targets have in common when they fail alike.
type failureKey struct {
	message sentence
	excused bool
}

func (j *caseJudge) baselineName() string { return j.suite.Targets[0].Name }
func (j *caseJudge) baseline() Outcome    { return j.result.Outcomes[j.baselineName()] }

func (j *caseJudge) conclude() Result {
	// A refusal that defeats the case's purpose matters at any layer.
	j.result.Status, j.result.SchemaOnly = StatusPass, j.c.Purpose == ""

	for _, target := range j.suite.Targets {
		j.result.Status = worse(j.result.Status, j.result.StatusOf(target.Name))

		outcome := j.result.Outcomes[target.Name]
		if outcome.Verdict != Rejected || outcome.Layer.ReachedRules() {
			j.result.SchemaOnly = false
		}
	}

	return j.result
}

// excuse returns the gaps that cover the causes of a difference, or nil if one
// cause has none: a known difference must not hide an unknown one beside it.
func (j *caseJudge) excuse(target string, kind Kind, direction Direction, causes ...Cause) []int {
	if len(causes) == 0 {
		causes = []Cause{{}}
	}
	difference := Difference{Target: target, Kind: kind, Direction: direction}

	var used []int
	for _, cause := range causes {
		covering := j.suite.gapsCovering(j.c, difference, cause, j.kubernetes)
		if len(covering) == 0 {
			return nil
		}
		used = append(used, covering...)
	}

	slices.Sort(used)
	return slices.Compact(used)
}

// targetJudge judges one target's outcome.
type targetJudge struct {
	*caseJudge
	name       string
	outcome    Outcome
	isBaseline bool
	// excused holds the gaps that excuse its differences of each kind.
	excused map[Kind][]int
}

func (t *targetJudge) differ(difference Difference) {
	difference.Target = t.name
	t.result.Differences = append(t.result.Differences, difference)
	t.excused[difference.Kind] = slices.Compact(append(t.excused[difference.Kind], difference.Gaps...))
}

// sentence is a message about a target, as the text before its name and the text after.
type sentence struct{ before, after string }

func (s sentence) about(target string) string { return s.before + target + s.after }

// The advice that failures give.
const (
	fixRuleOrCase   = "Mend the rule, or the case."
	guardExpression = "Guard the expression with has() or a bound."
	// adviceInMessage is for a message that names its own fix.
	adviceInMessage = ""
)

func (t *targetJudge) fail(kind Kind, gaps []int, message sentence, advice string) {
	failure := Failure{Target: t.name, Kind: kind, Message: message.about(t.name), Advice: advice, Gaps: gaps}
	key := failureKey{message, failure.Excused()}

	failure.Repeats = t.differenceTells(failure)
	if t.isBaseline {
		t.baselineFailures = append(t.baselineFailures, key)
	} else if slices.Contains(t.baselineFailures, key) {
		failure.Repeats = true
	}

	t.result.Failures = append(t.result.Failures, failure)
}

// differenceTells reports whether a difference says all that a failure would. A target has
// one verdict and one crash, so two remarks on either are about the same thing.
func (t *targetJudge) differenceTells(failure Failure) bool {
	if failure.Kind != KindVerdict && failure.Kind != KindCrash {
		return false
	}

	return slices.ContainsFunc(t.result.Differences, func(d Difference) bool {
		return d.Target == t.name && d.Kind == failure.Kind && d.Excused() == failure.Excused()
	})
}

func firstField(causes []Cause) string {
	if len(causes) == 0 {
		return ""
	}
	return causes[0].Field
}
