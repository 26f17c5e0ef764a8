package hunt

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/document/describe"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

// How much of a finding is shown, unless the report is verbose. JSON has all of it.
const (
	maxRequestLines = 30
	maxBaseLines    = 40
	maxAlsoLines    = 3
	maxLineBytes    = 400
)

// Write renders what a hunt found. With Verbose, Text cuts no request and no list.
func Write(w io.Writer, format report.Format, found *Report, options report.Options) error {
	switch format {
	case report.JSON:
		return document.WriteJSON(w, found.forPrograms())
	case report.Text:
		return document.Write(w, document.Text, found.forTerminal(options.Verbose), document.Options{})
	case report.HTML:
		return document.Write(w, document.HTML, found.forPage(), document.Options{})
	}

	tests := found.forCI(options.Verbose)
	return document.Write(w, document.Format(format), tests, document.Options{Folder: options.Folder})
}

type jsonReport struct {
	Status spec.Status `json:"status"`
	*Report
}

// forPrograms has the account's lists even when they are empty.
func (r *Report) forPrograms() jsonReport {
	listed := *r
	listed.Rejections = append([]spec.Rejection{}, r.Rejections...)
	listed.Defaults = append([]spec.Branch{}, r.Defaults...)

	return jsonReport{Status: r.Status(), Report: &listed}
}

// forTerminal shows each finding with its request as a case file would have it.
func (r *Report) forTerminal(verbose bool) *document.Document {
	run := describe.Run{Suite: r.Suite, Targets: r.Targets, Account: r.Account}
	d := &document.Document{
		Headline: document.Headline{Status: r.Status(), Summary: r.summaryLine()},
		Source:   run.Source(),
		NotShown: describe.NotShown(r.NotShown), Verbose: verbose,
	}

	if index := r.index(); index != nil {
		d.Index = lists.Map(index, forLines)
	}
	if !verbose {
		d.Source = r.withoutFindings(d.Source)
	}

	for i, finding := range r.Findings {
		entry := run.Entry(finding.ownResult())
		if d.Index != nil {
			entry.Title = fmt.Sprintf("[%d] %s", i+1, entry.Title)
		}
		if finding.Rejection != nil {
			entry.Position = finding.Rejection.Position
		}

		request := strings.Split(casefile.RequestInBrief(finding.Base, finding.Request), "\n")
		entry.Detail.Listing = firstLines(request, maxRequestLines, verbose)
		r.addAdvice(&entry.Detail, finding, verbose)
		d.Entries = append(d.Entries, entry)
	}

	bases := lists.Map(r.Findings, func(finding Finding) string { return string(finding.Base) })
	for _, base := range lists.Distinct(bases) {
		if base != "" {
			lines := describe.RequestLines(nil, spec.Request{Object: json.RawMessage(base)})
			d.Notes = append(d.Notes, document.Note{
				Text:    "The patches above are of this valid", // the listing goes on with "object:"
				Listing: firstLines(lines, maxBaseLines, verbose),
			})
		}
	}

	for _, problem := range r.problemFindings() {
		d.Notes = append(d.Notes, document.Note{Finding: &problem})
	}

	return d
}

// withoutFindings leaves out of the list the rejections at whose place a finding stands.
func (r *Report) withoutFindings(source document.Source) document.Source {
	for i, list := range source.Lists {
		source.Lists[i].Marks = lists.Filter(list.Marks, func(mark document.Mark) bool {
			return !slices.ContainsFunc(r.Findings, func(f Finding) bool {
				return f.Rejection != nil && f.Rejection.Position == mark.Position && f.Name == mark.Evidence.Title
			})
		})
	}
	return source
}

// forPage shows each finding with its request, and counts them by the target at fault.
func (r *Report) forPage() *document.Document {
	run := describe.Run{
		Suite: r.Suite, Targets: r.Targets, Gaps: r.Gaps, GapsCount: "tries",
		Account: r.Account, NotShown: r.NotShown, Page: true,
	}
	requests := describe.Requests{}

	cases := lists.Map(r.Findings, func(finding Finding) describe.Case {
		c := run.Case(finding.ownResult())
		requests.Put(&c.Detail, spec.Case{Base: finding.Base, Request: finding.Request})
		r.addAdvice(&c.Detail, finding, true)
		c.Reason = "" // the title says it
		return c
	})

	failing := lists.Map(lists.Filter(r.NotShown, fails), describe.Finding)
	d := run.Document(r.Status(), cases, append(r.problemFindings(), failing...))

	for _, example := range r.Examples {
		entry := run.Entry(example.Result)
		entry.Folded = true
		requests.Put(&entry.Detail, spec.Case{Base: example.Base, Request: example.Request})
		d.Entries = append(d.Entries, entry)
	}

	d.Headings.Folded = "Cases that show a rejection"
	d.Subject, d.Headline.Summary = "hunt · "+d.Subject, r.summaryLine()
	d.Summary, d.Index = []document.Table{r.kindTable(run, cases)}, r.index()
	return d
}

// kindTable counts the findings on each kind of object, as a run's table does the cases of each file.
func (r *Report) kindTable(run describe.Run, cases []describe.Case) document.Table {
	kinds := lists.Map(r.Findings, func(finding Finding) string {
		object := jsonval.Object(finding.Object)
		if object == nil {
			object = jsonval.Object(finding.OldObject)
		}

		kind, _ := object["kind"].(string)
		return kind
	})
	return run.CountTable("kind", "findings", kinds, cases)
}

// forCI shows each finding as a test that fails, with its request on one line.
// A hunt that passes is one test, since a CI system may refuse a report that has none.
func (r *Report) forCI(verbose bool) *document.Document {
	run := describe.Run{Suite: r.Suite, Targets: r.Targets, Account: r.Account, NotShown: r.NotShown, Verbose: verbose}
	status := r.Status()

	var tests []describe.Case
	if status.Holds() {
		tests = append(tests, describe.Passed("hunt", spec.Position{File: r.Suite}))
	}

	for _, finding := range r.Findings {
		const maxRequestBytes = 1000
		request := safetext.Cut(casefile.RequestLine(finding.Base, finding.Request), maxRequestBytes)
		remark := describe.Remark{What: "the request is " + request, Advice: "Mend the rule, or the case."}
		test := run.Case(finding.ownResult(), remark)
		r.addAdvice(&test.Detail, finding, verbose)
		tests = append(tests, test)

		// The headline counts tests, and one to which a target gave no answer is in error.
		if finding.Status == spec.StatusError {
			status = spec.StatusError
		}
	}

	summary := document.Finding{
		Position: spec.Position{File: r.Suite}, Status: spec.StatusPass, Kind: "summary", Message: r.summaryLine(),
	}
	failing := lists.Filter(r.NotShown, fails)

	return run.Document(status, tests,
		slices.Concat([]document.Finding{summary}, r.problemFindings(), lists.Map(failing, describe.Finding)))
}

func (r *Report) problemFindings() []document.Finding {
	return lists.Map(r.Problems, func(problem string) document.Finding {
		return document.Finding{
			Position: spec.Position{File: r.Suite},
			Status:   spec.StatusError,
			Kind:     string(spec.FindingBroken),
			Message:  problem,
		}
	})
}

func (r *Report) summaryLine() string {
	summary := fmt.Sprintf("%s in %d tries with seed %d: %d reached the rules, %d could not be made or had no answer",
		wording.Count(len(r.Findings), "finding"), r.Tries, r.Seed, r.Reached, r.Unanswered)

	if len(r.Targets) == 1 {
		summary += "; with one target nothing is compared, and only crashes are sought"
	}
	if len(r.PassedOver) > 0 {
		summary += "; not hunted, for lack of a case: " + strings.Join(r.PassedOver, ", ")
	}
	if r.Retried > 0 {
		summary += "; " + wording.Count(r.Retried, "request") + " had to be retried"
	}
	if r.Stopped {
		summary += "; stopped early"
	}

	return summary
}

// firstLines cuts long lines and a long list of them, unless the report is verbose.
func firstLines(lines []string, limit int, verbose bool) []string {
	if verbose {
		return lines
	}

	kept, omitted := describe.Abridge(lines, limit)
	kept = lists.Map(kept, func(line string) string { return safetext.Cut(line, maxLineBytes) })
	if omitted > 0 {
		kept = append(kept, fmt.Sprintf("%d more, which --verbose shows", omitted))
	}
	return kept
}
