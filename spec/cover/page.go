package cover

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/document/describe"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// forPage shows every rule with all its weakenings. If the suite did not hold, it shows that run.
func (r *Report) forPage(verbose bool) *document.Document {
	own := lists.Map(r.Findings, describe.Finding)

	if r.Check != nil {
		run := describe.RunOf(r.Check, verbose)
		run.Page = true

		d := run.Report(r.Check)
		d.Conclusions = []document.Finding{{Message: d.Headline.Summary}}
		d.Subject, d.Headline = "cover · "+d.Subject, r.headline()
		d.Findings, d.Preface = append(d.Findings, own...), []document.Table{r.costTable()}
		return d
	}

	costs := r.costTable()
	slices.Reverse(costs.Rows) // a page is read from the top

	return &document.Document{
		Subject:  wording.Join(" · ", "cover", r.Suite),
		Headings: document.Headings{Shown: "Unpinned rules and findings", Folded: "Other rules"},
		Headline: r.headline(),
		NotShown: describe.NotShown(r.NotShown),
		Summary:  []document.Table{r.objectTable()},
		Entries:  lists.Map(r.Rules, Rule.pageEntry),
		Findings: own,
		Notes:    r.advice(),
		Excuses:  []document.Table{r.waiverTable()},
		Appendix: []document.Table{costs},
	}
}

var toneOfStatus = map[Status]document.Tone{Pinned: document.Good, Unpinned: document.Bad, Untried: document.Unseen}

func (r Rule) pageEntry() document.Entry {
	var lines []string
	for _, fate := range []Fate{Survived, Waived, Refused, Noticed} {
		for _, weakening := range lists.Filter(r.Weakenings, func(w Weakening) bool { return w.Fate == fate }) {
			lines = append(lines, fmt.Sprintf("%-8s  %s", fate, shorten(weakening.Change, true, 0)))

			because := weakening.Reason
			if weakening.Case != nil {
				by := fmt.Sprintf("by %q at %s", weakening.Case.Name, weakening.Case.Position)
				because = wording.Join("; ", by, because)
			}
			if because != "" {
				lines = append(lines, fmt.Sprintf("%-8s  %s", "", shorten(because, true, 0)))
			}
		}
	}

	remarks := []document.Remark{{Text: "In " + strings.Join(r.targets(), ", ") + "."}}
	if r.title(true) != r.title(false) {
		remarks = append(remarks, document.Remark{Text: "The whole rule: " + shorten(r.Rule, true, 0)})
	}

	return document.Entry{
		Position: r.Position,
		Status:   spec.StatusPass,
		Label:    document.Cell{Text: string(r.Status), Tone: toneOfStatus[r.Status]},
		Title:    r.title(false),
		Detail:   document.Detail{Preformatted: lines, Remarks: remarks},
		Folded:   r.Status != Unpinned,
	}
}

// objectTable says how the rules of each CRD and policy fared in each target.
func (r *Report) objectTable() document.Table {
	targets := lists.Distinct(slices.Concat(lists.Map(r.Rules, Rule.targets)...))
	table := document.Table{Header: append([]string{"CRD or policy"}, targets...)}

	for _, object := range lists.Distinct(lists.Map(r.Rules, func(rule Rule) string { return rule.Object })) {
		row := document.Cells(object)
		for _, target := range targets {
			row = append(row, pinnedCell(lists.Filter(r.Rules, func(rule Rule) bool {
				return rule.Object == object && slices.Contains(rule.targets(), target)
			})))
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// pinnedCell counts the rules that are pinned, or else those that are not.
func pinnedCell(rules []Rule) document.Cell {
	pinned := lists.Filter(rules, func(rule Rule) bool { return rule.Status == Pinned })
	unpinned := lists.Filter(rules, func(rule Rule) bool { return rule.Status == Unpinned })

	switch {
	case len(unpinned) > 0:
		return document.Cell{
			Text: fmt.Sprintf("%d of %d unpinned", len(unpinned), len(pinned)+len(unpinned)),
			Tone: document.Bad,
			Link: document.Link{Title: unpinned[0].title(false), Position: unpinned[0].Position},
		}
	case len(pinned) > 0:
		return document.Cell{Text: fmt.Sprintf("%d pinned", len(pinned)), Tone: document.Good}
	}
	return document.Cell{Text: "-"}
}

// waiverTable lists the weakenings that are waived.
func (r *Report) waiverTable() document.Table {
	table := document.Table{Title: "Waivers", Header: []string{"rule", "change", "reason"}}
	for _, rule := range r.Rules {
		for _, weakening := range lists.Filter(rule.Weakenings, func(w Weakening) bool { return w.Fate == Waived }) {
			table.Rows = append(table.Rows, document.Cells(
				rule.Position.String()+": "+rule.Path,
				shorten(weakening.Change, false, maxWidth),
				shorten(weakening.Reason, true, 0),
			))
		}
	}
	return table
}
