package spec

import (
	"fmt"
	"slices"
)

// Judge holds the outcomes of one case, by target, to what it expects and to
// the baseline's. kubernetes is the version that gave them, for the gaps that
// are limited to some. A target with no outcome is an error.
func (s *Suite) Judge(c Case, outcomes map[string]Outcome, kubernetes string) Result {
	j := judgement{suite: s, c: c, kubernetes: kubernetes}
	j.Result = Result{Name: c.Name, Position: c.Position, Status: StatusPass, SchemaOnly: true, Differences: []Difference{}, Outcomes: outcomes}
	for i, target := range s.Targets {
		outcome := outcomes[target.Name]
		j.SchemaOnly = j.SchemaOnly && outcome.Verdict == Rejected && (outcome.Layer == LayerSchema || outcome.Layer == LayerDecode)
		if !outcome.answered() {
			j.Status = StatusError
			continue
		}
		side := side{judgement: &j, name: target.Name, outcome: outcome, isBaseline: i == 0, excused: map[Kind][]int{}}
		if baseline := outcomes[s.Targets[0].Name]; i > 0 && baseline.answered() {
			side.compare(s.Targets[0].Name, baseline)
		}
		side.check()
	}
	return j.Result
}

func (o Outcome) answered() bool { return o.Verdict == Accepted || o.Verdict == Rejected }

type judgement struct {
	Result
	suite      *Suite
	c          Case
	kubernetes string
}

func (j *judgement) note(gaps []int) {
	if len(gaps) > 0 {
		j.Status = worse(j.Status, StatusGap)
	} else {
		j.Status = worse(j.Status, StatusFail)
	}
}

// gapsFor returns the indexes of the gaps of one target and kind that apply to the case.
func (j *judgement) gapsFor(target string, kind Kind) []int {
	var indexes []int
	for i, gap := range j.suite.Gaps {
		if gap.Target == target && gap.Kind == kind && gap.appliesTo(j.c, j.kubernetes) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// excuse returns the gaps that cover the causes, or nil if one cause has none:
// a known difference must not hide an unknown one beside it.
func (j *judgement) excuse(target string, kind Kind, direction Direction, causes ...Cause) []int {
	if len(causes) == 0 {
		causes = []Cause{{}}
	}
	var used []int
	for _, cause := range causes {
		covering := slices.DeleteFunc(j.gapsFor(target, kind), func(i int) bool { return !j.suite.Gaps[i].covers(direction, cause) })
		if len(covering) == 0 {
			return nil
		}
		used = append(used, covering...)
	}
	slices.Sort(used)
	return slices.Compact(used)
}

// side judges one target's outcome.
type side struct {
	*judgement
	name       string
	outcome    Outcome
	isBaseline bool
	// excused holds the gaps that excuse its differences of each kind.
	excused map[Kind][]int
}

func (s *side) differ(difference Difference) {
	difference.Target = s.name
	s.Differences = append(s.Differences, difference)
	s.excused[difference.Kind] = slices.Compact(append(s.excused[difference.Kind], difference.Gaps...))
	s.note(difference.Gaps)
}

func (s *side) fail(kind Kind, gaps []int, format string, args ...any) {
	s.Failures = append(s.Failures, Failure{Target: s.name, Kind: kind, Message: fmt.Sprintf(format, args...), Gaps: gaps})
	s.note(gaps)
}

func (o Outcome) crashes() []Cause {
	return slices.DeleteFunc(slices.Clone(o.Errors), func(cause Cause) bool { return !cause.Crashed })
}

func firstField(causes []Cause) string {
	if len(causes) == 0 {
		return ""
	}
	return causes[0].Field
}
