package hunt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

// This file has what a person needs to work through many findings: an index, and each finding's own part.

var topicTitles = map[string]string{
	triage.LostRule.String():     "Lost rules",
	triage.NewRefusal.String():   "Newly refused",
	triage.Crash.String():        "Crashes",
	triage.OtherRequest.String(): "Other requests",
	triage.RoundTrip.String():    "Round trip through Go types",
	triage.StoredObject.String(): "Stored objects",
	triage.Status.String():       "Status",
	triage.Warning.String():      "Warnings",
}

// index returns a table for each topic, with a row for each finding. One finding needs none.
func (r *Report) index() []document.Table {
	const maxBriefBytes = 100

	if len(r.Findings) < 2 {
		return nil
	}

	var tables []document.Table
	for i, finding := range r.Findings {
		title := cmp.Or(topicTitles[finding.Topic], "Findings")
		if finding.told.unguarded {
			title = "Kinds for which " + r.Targets[0].Name + " has no webhook or policy"
		}
		if len(tables) == 0 || tables[len(tables)-1].Title != title {
			header := []string{"finding", "kind", "field", "what differs"}
			tables = append(tables, document.Table{Title: title, Header: header, Figures: 1})
		}

		brief := wording.Opening(cmp.Or(finding.told.brief, finding.Name), maxBriefBytes)
		row := document.Cells(strconv.Itoa(i+1), finding.told.heading, finding.Field, brief)
		row[0].Link = document.Link{Title: finding.Name, Position: finding.Position}

		table := &tables[len(tables)-1]
		table.Rows = append(table.Rows, row)
	}

	for i, table := range tables {
		tables[i].Title = fmt.Sprintf("%s (%d)", table.Title, len(table.Rows))
	}
	return tables
}

// forLines joins each row's field and what differs, since one deep field would push a whole column off the screen.
func forLines(table document.Table) document.Table {
	table.Rows = lists.Map(table.Rows, func(row []document.Cell) []document.Cell {
		return append(row[:2:2], document.Cell{Text: wording.Join(": ", row[2].Text, row[3].Text)})
	})
	return table
}

// ownResult leaves out the differences and warnings that other findings are about. A base that is
// stored otherwise in ten fields would else have them all told ten times.
func (f Finding) ownResult() spec.Result {
	result := f.Result
	if f.told.differences == nil {
		return result
	}

	isOwn := func(warning string) bool { return slices.Contains(f.told.warnings, warning) }
	result.Differences = f.told.differences
	result.Outcomes = maps.Clone(result.Outcomes)
	for target, outcome := range result.Outcomes {
		outcome.Warnings = lists.Filter(outcome.Warnings, isOwn)
		result.Outcomes[target] = outcome
	}
	return result
}

// addAdvice ends a finding's detail with its gaps, and with where else its fault is.
func (r *Report) addAdvice(detail *document.Detail, finding Finding, verbose bool) {
	gaps := lists.Map(finding.Gaps, casefile.GapLine)
	if n := len(detail.Remarks); n > 0 {
		detail.Remarks[n-1].ToCopy = gaps
	}
	if finding.told.ratcheted && len(finding.told.differences) > 0 {
		detail.Remarks[0].Text = fmt.Sprintf("%s has the rule, and lets an update keep a fault that is stored. "+
			"Move the rule to a policy, or declare a gap in %s.",
			finding.told.differences[0].Target, cmp.Or(r.Suite, "the suite"))
	}

	if len(finding.GapsCover) > 0 {
		numbers := lists.Map(finding.GapsCover, func(name string) string {
			return strconv.Itoa(1 + slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Name == name }))
		})
		detail.Remarks = append(detail.Remarks, document.Remark{
			Text: "No gap is narrower, and this one also covers finding " + strings.Join(numbers, ", ") + ".",
		})
	}

	if finding.told.effects != nil {
		detail.Remarks = slices.Concat(finding.told.effects, detail.Remarks)
		return
	}

	// Of a title that differs only in its kind, the kind says enough.
	also := lists.Map(finding.Also, func(title string) string {
		return strings.TrimSuffix(title, strings.TrimPrefix(finding.Name, finding.told.heading))
	})
	for _, title := range firstLines(also, maxAlsoLines, verbose) {
		detail.Remarks = append(detail.Remarks, document.Remark{Text: "Also: " + title})
	}
}
