package describe

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// Remark says one thing that is wrong in a case, and what to do about it.
type Remark struct {
	// What is a sentence with no full stop, and Advice is one with.
	What, Advice string
	diff         *document.Diff
}

var adviceForFault = map[spec.Fault]string{
	spec.FaultCase:    "Mend the case.",
	spec.FaultWebhook: "Mend the webhook, and run again.",
}

// remarks explains a result. What a gap excuses is told only if nothing else is wrong.
func (r Run) remarks(result spec.Result) []Remark {
	var remarks []Remark
	for _, target := range r.Targets {
		if outcome := result.Outcomes[target.Name]; !outcome.Answered() {
			remarks = append(remarks, Remark{
				What:   target.Name + " gave no answer, so the case proves nothing",
				Advice: adviceForFault[outcome.Fault],
			})
		}
	}

	add := func(remark Remark, gaps []int) {
		switch {
		case len(gaps) == 0:
			remarks = append(remarks, remark)
		case result.Status.Holds():
			remark.Advice = r.allowedBy(gaps[0])
			remarks = append(remarks, remark)
		}
	}

	for _, difference := range result.Differences {
		add(r.differenceRemark(difference), difference.Gaps)
	}
	for _, failure := range result.Failures {
		if !failure.Repeats {
			add(Remark{What: failure.Message, Advice: failure.Advice}, failure.Gaps)
		}
	}

	return remarks
}

func (r Run) differenceRemark(difference spec.Difference) Remark {
	remark := Remark{
		What:   difference.Message,
		Advice: fmt.Sprintf("%s, or declare a gap in %s.", fixFor(difference), cmp.Or(r.Suite, "the suite")),
	}
	if difference.Kind == spec.KindStored {
		remark.diff = storedDiff(r.baseline(), difference)
	}
	return remark
}

func fixFor(difference spec.Difference) string {
	kind, missing := difference.Kind, difference.Direction == spec.Missing

	switch {
	case kind == spec.KindCrash:
		return "Guard the expression with has() or a bound"
	case kind == spec.KindVerdict && missing:
		return "Add the rule"
	case kind == spec.KindVerdict:
		return "Loosen the rule"
	case kind == spec.KindStored && missing:
		return "Add the default or the mutation"
	case kind == spec.KindStored:
		return "Mend the default or the mutation"
	}
	return "Make the " + string(kind) + " agree"
}

func (r Run) allowedBy(gap int) string {
	if gap >= len(r.Gaps) {
		return "A gap allows it."
	}
	return "A gap allows it: " + strings.TrimSpace(r.Gaps[gap].Reason)
}

func (r Run) baseline() string {
	if len(r.Targets) == 0 {
		return "the baseline"
	}
	return r.Targets[0].Name
}

// sentences writes the first remarks out, and gives each piece of advice once.
func sentences(remarks []Remark) []document.Remark {
	kept, omitted := Abridge(remarks, maxListed)

	var written []document.Remark
	given := map[string]bool{}
	for _, remark := range kept {
		text := strings.TrimSuffix(cut(remark.What), ".") + "."
		if !given[remark.Advice] {
			text = wording.Join(" ", text, cut(remark.Advice))
		}

		given[remark.Advice] = true
		written = append(written, document.Remark{Text: text, Diff: remark.diff})
	}

	if omitted > 0 {
		written = append(written, document.Remark{Text: andMore(omitted)})
	}
	return written
}
