package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/spec"
)

// remark says one thing that is amiss in a case, and what to do about it.
type remark struct {
	what, advice string
	// stored is the difference, if it has two values to show.
	stored *spec.Difference
}

// remarks explains a case. What a gap excuses is told only if nothing else is amiss.
func (v view) remarks(result spec.Result) []remark {
	var remarks []remark
	for _, target := range v.report.Targets {
		if statusOn(result, target.Name) == spec.StatusError {
			remarks = append(remarks, remark{what: target.Name + " gave no answer, so the case proves nothing", advice: faultAdvice[result.Outcomes[target.Name].Fault]})
		}
	}
	add := func(r remark, gaps []int) {
		if len(gaps) > 0 {
			r.advice = v.allowedBy(gaps[0])
		}
		if len(gaps) == 0 || result.Status.Holds() {
			remarks = append(remarks, r)
		}
	}
	for _, difference := range result.Differences {
		r := remark{what: difference.Message, advice: fmt.Sprintf("%s, or declare a gap in %s.", mend(difference), cmp.Or(v.report.Suite, "the suite"))}
		if difference.Kind == spec.KindStored {
			r.stored = &difference
		}
		add(r, difference.Gaps)
	}
	for _, failure := range result.Failures {
		if !v.repeats(result, failure) {
			add(remark{what: failure.Message, advice: failureAdvice(failure)}, failure.Gaps)
		}
	}
	advised := map[string]bool{}
	for i, r := range remarks {
		if advised[r.advice] {
			remarks[i].advice = ""
		}
		advised[r.advice] = true
	}
	return remarks
}

var faultAdvice = map[spec.Fault]string{
	spec.FaultCase:    "Mend the case.",
	spec.FaultWebhook: "Mend the webhook, and run again.",
}

const crashAdvice = "Guard the expression with has() or a bound"

func mend(difference spec.Difference) string {
	missing := difference.Direction == spec.Missing
	switch kind := difference.Kind; {
	case kind == spec.KindCrash:
		return crashAdvice
	case kind == spec.KindVerdict && missing:
		return "Add the rule"
	case kind == spec.KindVerdict:
		return "Loosen the rule"
	case kind == spec.KindStored && missing:
		return "Add the default or the mutation"
	case kind == spec.KindStored:
		return "Mend the default or the mutation"
	}
	return "Make the " + string(difference.Kind) + " agree"
}

func failureAdvice(failure spec.Failure) string {
	switch {
	case failure.Kind == spec.KindCrash:
		return crashAdvice + "."
	case strings.Contains(failure.Message, "; "):
		return "" // it brings its own
	}
	return "Mend the rule, or the case."
}

// repeats reports whether a failure only restates a difference, or the baseline's failure.
func (v view) repeats(result spec.Result, failure spec.Failure) bool {
	baseline := v.baseline()
	restated := slices.ContainsFunc(result.Differences, func(d spec.Difference) bool {
		return d.Target == failure.Target && d.Kind == failure.Kind && d.Excused() == failure.Excused() && (d.Kind == spec.KindVerdict || d.Kind == spec.KindCrash)
	})
	return restated || (failure.Target != baseline && slices.ContainsFunc(result.Failures, func(f spec.Failure) bool {
		return f.Target == baseline && f.Excused() == failure.Excused() && f.Message == strings.Replace(failure.Message, failure.Target, baseline, 1)
	}))
}

func (v view) allowedBy(index int) string {
	if index >= len(v.report.Gaps) {
		return "A gap allows it."
	}
	return "A gap allows it: " + strings.TrimSpace(v.report.Gaps[index].Reason)
}

func (v view) baseline() string {
	if len(v.report.Targets) == 0 {
		return "the baseline"
	}
	return v.report.Targets[0].Name
}
