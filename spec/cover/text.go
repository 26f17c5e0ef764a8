package cover

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

// What Text shows of an expression, and of a rule's survivors, unless it is verbose.
const (
	maxWidth     = 140
	maxSurvivors = 12
)

func (r *Report) text(verbose bool) string {
	var sections []string
	if costs := r.costs(); costs != "" {
		sections = append(sections, costs)
	}
	for _, rule := range r.Rules {
		fates := []Fate{Survived}
		if verbose || rule.Status == Untried {
			fates = append(fates, Waived, Refused)
		}
		if list := rule.list(verbose, fates...); list != "" {
			sections = append(sections, fmt.Sprintf("%s: %s in %s: %s\n%s", safetext.Line(rule.String()), rule.Status,
				safetext.Line(strings.Join(append([]string{rule.Target}, rule.SharedWith...), ", ")), rule.title(verbose), list))
		}
	}
	if r.Summary.Rules[Unpinned] > 0 {
		sections = append(sections, fmt.Sprintf("For each change that survived, add a case that would fail with it. If no input could, simplify the rule, or add a waiver to %s.\n", safetext.Line(cmp.Or(r.Suite, "the suite"))))
	}
	for _, finding := range r.Findings {
		sections = append(sections, report.Finding(finding)+"\n")
	}
	word := strings.ToUpper(string(r.Status())) + "  "
	if r.Min == 0 && r.Check == nil {
		word = "" // there is no gate to pass
	}
	text := strings.Join(append(sections, word+r.conclusion()+"\n"), "\n")
	if r.Check != nil {
		return "\n" + text
	}
	return text
}

func (r *Report) conclusion() string {
	if r.Check != nil {
		return "nothing was weakened, since the suite does not hold as it is; make `unhook check` pass first"
	}
	rules, fates := r.Summary.Rules, r.Summary.Weakenings
	// Rounding down keeps 100% for when nothing is left.
	text := fmt.Sprintf("%d of %d rules pinned (%g%%)", rules[Pinned], rules[Pinned]+rules[Unpinned], math.Floor(r.Summary.Percent*10)/10)
	if r.Status() == spec.StatusFail {
		text += fmt.Sprintf(", below the minimum of %g%%", r.Min)
	}
	for _, status := range []Status{Excused, Untried} {
		if rules[status] > 0 {
			text += fmt.Sprintf(", and %d %s", rules[status], status)
		}
	}
	return text + fmt.Sprintf("; weakenings: %d noticed, %d survived, %d waived, %d refused by the server", fates[Noticed], fates[Survived], fates[Waived], fates[Refused])
}

func (r Rule) title(whole bool) string {
	return safetext.Line(r.Object+" "+r.Path) + ": " + shorten(r.Rule, whole, maxWidth)
}

// list returns a line for each weakening that has one of the fates.
func (r Rule) list(whole bool, fates ...Fate) string {
	var out strings.Builder
	shown := slices.DeleteFunc(slices.Clone(r.Weakenings), func(w Weakening) bool { return !slices.Contains(fates, w.Fate) })
	for i, weakening := range shown {
		if !whole && i == maxSurvivors {
			fmt.Fprintf(&out, "    and %d more, which --verbose shows\n", len(shown)-i)
			break
		}
		fmt.Fprintf(&out, "    %-8s  %s\n", weakening.Fate, shorten(weakening.Change, whole, maxWidth))
		if weakening.Reason != "" {
			fmt.Fprintf(&out, "              %s\n", shorten(weakening.Reason, whole, 2*maxWidth))
		}
	}
	return out.String()
}

// shorten cuts the middle out of a long text, since a change is told at both ends.
func shorten(text string, whole bool, width int) string {
	runes := []rune(safetext.Line(oneLine(text)))
	if whole || len(runes) <= width {
		return string(runes)
	}
	return string(runes[:width*2/3]) + "…" + string(runes[len(runes)-width/3:])
}

// costs lists the expressions, with the nearest to a limit last, where it is seen.
func (r *Report) costs() string {
	rules := slices.DeleteFunc(slices.Clone(r.Rules), func(rule Rule) bool {
		return rule.Cost == nil || (r.Check != nil && rule.Cost.Estimated <= rule.Cost.Budget)
	})
	if len(rules) == 0 {
		return ""
	}
	nearness := func(rule Rule) float64 {
		return max(share(rule.Cost.Estimated, rule.Cost.Budget), share(rule.Cost.Highest, rule.Cost.Limit))
	}
	slices.SortStableFunc(rules, func(a, b Rule) int { return cmp.Compare(nearness(a), nearness(b)) })
	var rows strings.Builder
	rows.WriteString("estimated\tof budget\thighest\tof limit\t  rule\n")
	for _, rule := range rules {
		estimated, highest := "-\t-", "-\t-"
		if cost := rule.Cost; cost.Budget > 0 {
			estimated = cells(cost.Estimated, cost.Budget)
		}
		if cost := rule.Cost; r.Check == nil {
			highest = cells(cost.Highest, cost.Limit)
		}
		fmt.Fprintf(&rows, "%s\t%s\t  %s: %s\n", estimated, highest, safetext.Line(rule.String()), shorten(rule.Path+": "+rule.Rule, false, maxWidth/2))
	}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, _ = table.Write([]byte(rows.String())) // a Builder never fails
	_ = table.Flush()
	return out.String()
}

func cells(cost, limit uint64) string {
	if cost > 100*limit {
		return fmt.Sprintf("%.1e\t>10000%%", float64(cost))
	}
	return fmt.Sprintf("%d\t%.1f%%", cost, share(cost, limit))
}

func share(cost, limit uint64) float64 {
	if limit == 0 {
		return 0
	}
	return 100 * float64(cost) / float64(limit)
}
