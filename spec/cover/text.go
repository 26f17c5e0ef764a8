package cover

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/document/describe"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/spec"
)

// What is shown of an expression, and of a rule's survivors, unless the report is verbose.
const (
	maxWidth     = 140
	maxSurvivors = 12
)

// forTerminal shows the costs, and then each rule that has a weakening to look at.
func (r *Report) forTerminal(verbose bool) *document.Document {
	d := &document.Document{
		Headline: r.headline(),
		Notes:    r.advice(),
		Preface:  []document.Table{r.costTable()},
		Verbose:  verbose,
	}
	if r.Check == nil { // otherwise the check's own report has just said it
		d.NotShown = describe.NotShown(r.NotShown)
	}

	for _, rule := range r.Rules {
		d.Entries = append(d.Entries, rule.entry(r.Status(), verbose))
	}

	for _, finding := range lists.Map(r.Findings, describe.Finding) {
		d.Notes = append(d.Notes, document.Note{Finding: &finding})
	}

	return d
}

func (r *Report) headline() document.Headline {
	return document.Headline{Status: r.Status(), Summary: r.conclusion(), NoGate: r.Min == 0 && r.Check == nil}
}

// advice says what to do about the unpinned rules, if there are any.
func (r *Report) advice() []document.Note {
	if r.Summary.Rules[Unpinned] == 0 {
		return nil
	}

	return []document.Note{{Text: "For each change that survived, add a case that would fail with it. " +
		"If no input could, simplify the rule, or add a waiver to " + cmp.Or(r.Suite, "the suite") + "."}}
}

func (r Rule) targets() []string { return append([]string{r.Target}, r.SharedWith...) }

// entry lists a rule's survivors. If it is unpinned, it has the status of the whole report.
func (r Rule) entry(whole spec.Status, verbose bool) document.Entry {
	fates := []Fate{Survived}
	if verbose || r.Status == Untried {
		fates = append(fates, Waived, Refused)
	}
	lines := r.weakeningLines(verbose, fates...)

	status := spec.StatusPass
	if r.Status == Unpinned {
		status = whole
	}

	targets := strings.Join(r.targets(), ", ")
	return document.Entry{
		Position: r.Position,
		Status:   status,
		Title:    fmt.Sprintf("%s in %s: %s", r.Status, targets, r.title(verbose)),
		Uncut:    true,
		Detail:   document.Detail{Preformatted: lines},
		Folded:   len(lines) == 0,
	}
}

func (r *Report) conclusion() string {
	if r.Check != nil {
		return "nothing was weakened, since the suite does not hold as it is; make `unhook check` pass first"
	}

	rules, fates := r.Summary.Rules, r.Summary.Weakenings
	percent := math.Floor(r.Summary.Percent*10) / 10 // rounding down keeps 100% for when nothing is left
	text := fmt.Sprintf("%d of %d rules pinned (%g%%)", rules[Pinned], rules[Pinned]+rules[Unpinned], percent)

	if r.Status() == spec.StatusFail {
		text += fmt.Sprintf(", below the minimum of %g%%", r.Min)
	}
	for _, status := range []Status{Excused, Untried} {
		if rules[status] > 0 {
			text += fmt.Sprintf(", and %d %s", rules[status], status)
		}
	}

	return text + fmt.Sprintf("; weakenings: %d noticed, %d survived, %d waived, %d refused by the server",
		fates[Noticed], fates[Survived], fates[Waived], fates[Refused])
}

func (r Rule) title(whole bool) string {
	return safetext.Line(r.Object+" "+r.Path) + ": " + shorten(r.Rule, whole, maxWidth)
}

// weakeningLines returns a line for each weakening that has one of the fates, and one for its reason.
func (r Rule) weakeningLines(whole bool, fates ...Fate) []string {
	shown := lists.Filter(r.Weakenings, func(w Weakening) bool { return slices.Contains(fates, w.Fate) })

	var lines []string
	add := func(fate Fate, text string) { lines = append(lines, fmt.Sprintf("%-8s  %s", fate, text)) }

	for i, weakening := range shown {
		if !whole && i == maxSurvivors {
			return append(lines, fmt.Sprintf("and %d more, which --verbose shows", len(shown)-i))
		}

		add(weakening.Fate, shorten(weakening.Change, whole, maxWidth))
		if weakening.Reason != "" {
			add("", shorten(weakening.Reason, whole, 2*maxWidth))
		}
	}
	return lines
}

// shorten puts a text on one line, and cuts the middle out of a long one, since a change is
// told at both ends. It escapes the text first, so that the width is that which is seen.
func shorten(text string, whole bool, width int) string {
	runes := []rune(safetext.Line(strings.Join(strings.Fields(text), " ")))
	if whole || len(runes) <= width {
		return string(runes)
	}
	return string(runes[:width*2/3]) + "…" + string(runes[len(runes)-width/3:])
}

// costTable lists the expressions, with the nearest to a limit last, where it is seen. If the
// suite did not hold, nothing was measured, and it lists only those that are over the budget.
func (r *Report) costTable() document.Table {
	measured := r.Check == nil
	rules := lists.Filter(r.Rules, func(rule Rule) bool {
		return rule.Cost != nil && (measured || rule.Cost.Estimated > rule.Cost.Budget)
	})

	nearness := func(rule Rule) float64 {
		return max(percentOf(rule.Cost.Estimated, rule.Cost.Budget), percentOf(rule.Cost.Highest, rule.Cost.Limit))
	}
	slices.SortStableFunc(rules, func(a, b Rule) int { return cmp.Compare(nearness(a), nearness(b)) })

	table := document.Table{
		Title: "Costs", Header: []string{"estimated", "of budget", "highest", "of limit", "rule"}, Figures: 4,
	}
	for _, rule := range rules {
		estimated, highest := document.Cells("-", "-"), document.Cells("-", "-")
		if rule.Cost.Budget > 0 {
			estimated = costCells(rule.Cost.Estimated, rule.Cost.Budget)
		}
		if measured {
			highest = costCells(rule.Cost.Highest, rule.Cost.Limit)
		}

		name := rule.Position.String() + ": " + shorten(rule.Path+": "+rule.Rule, false, maxWidth/2)
		table.Rows = append(table.Rows, slices.Concat(estimated, highest, document.Cells(name)))
	}

	return table
}

// costCells returns a cost, and its share of the limit. An unbounded list can give a cost of twenty digits.
func costCells(cost, limit uint64) []document.Cell {
	if cost > 100*limit {
		return document.Cells(fmt.Sprintf("%.1e", float64(cost)), ">10000%")
	}
	return document.Cells(strconv.FormatUint(cost, 10), fmt.Sprintf("%.1f%%", percentOf(cost, limit)))
}

func percentOf(cost, limit uint64) float64 {
	if limit == 0 {
		return 0
	}
	return 100 * float64(cost) / float64(limit)
}
