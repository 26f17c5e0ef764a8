package describe

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/spec"
)

// maxListed is how many errors, warnings or remarks of one case are shown. JSON has the rest.
const maxListed = 12

// Case is the entry of a test, with what the tables count of it.
type Case struct {
	document.Entry
	schemaOnly bool
	// statusOn holds the targets on which it did not pass.
	statusOn map[string]spec.Status
	// onlyErrors is the same for cases that have nothing to tell but the same errors, and else empty.
	onlyErrors string
}

// Passed returns a test that passed and has nothing to tell.
func Passed(title string, at spec.Position) Case {
	return Case{Entry: document.Entry{Position: at, Status: spec.StatusPass, Title: title, Folded: true}}
}

// Cases describes each case of a report.
func (r Run) Cases(report *spec.Report) []Case {
	cases := lists.Map(report.Cases, func(result spec.Result) Case { return r.Case(result) })
	if r.Page {
		r.addEvidence(cases, report)
	}
	return cases
}

// addEvidence gives the cases that pass and show a rejection their answers, and all that have answers their requests.
func (r Run) addEvidence(cases []Case, report *spec.Report) {
	isEvidence := map[document.Link]bool{}
	for _, rejection := range report.Rejections {
		isEvidence[evidenceOf(rejection)] = true
	}

	requests := Requests{}
	for i, result := range report.Cases {
		c := &cases[i]
		if result.Status == spec.StatusPass {
			c.Reason = string(result.Outcomes[r.baseline()].Verdict)
			if !isEvidence[c.link()] {
				continue
			}
			c.Detail.Answers = r.answers(result)
		}

		if len(report.Asked) == len(cases) && report.Asked[i] != nil {
			requests.Put(&c.Detail, *report.Asked[i])
		}
	}
}

func (c Case) link() document.Link { return document.Link{Title: c.Title, Position: c.Position} }

// Case describes a result. Further remarks follow the result's own.
func (r Run) Case(result spec.Result, further ...Remark) Case {
	c := Passed(result.Name, result.Position)
	c.schemaOnly = result.SchemaOnly
	if result.Status == spec.StatusPass {
		return c // an audit may have a great many such
	}

	c.Entry = r.Entry(result, further...)
	c.Folded = result.Status == spec.StatusGap && !r.Verbose && !r.Page
	c.onlyErrors = r.onlyErrors(result)

	c.statusOn = map[string]spec.Status{}
	for _, target := range r.Targets {
		if status := result.StatusOf(target.Name); status != spec.StatusPass {
			c.statusOn[target.Name] = status
		}
	}

	return c
}

// Entry tells all of a result, whatever its status: each target's answer, what is wrong, and what to do.
func (r Run) Entry(result spec.Result, further ...Remark) document.Entry {
	remarks := append(r.remarks(result), further...)

	entry := document.Entry{
		Position: result.Position,
		Status:   result.Status,
		Title:    result.Name,
		Detail:   document.Detail{Answers: r.answers(result), Remarks: sentences(remarks)},
	}
	if len(remarks) > 0 {
		entry.Reason = remarks[0].What
	}

	return entry
}

// onlyErrors identifies a case's errors. It is empty where the case has more to
// tell, or is itself at fault and so must be named.
func (r Run) onlyErrors(result spec.Result) string {
	var key strings.Builder
	for _, target := range r.Targets {
		outcome, status := result.Outcomes[target.Name], result.StatusOf(target.Name)

		if status == spec.StatusFail || outcome.Fault == spec.FaultCase {
			return ""
		}
		if status == spec.StatusError {
			fmt.Fprintf(&key, "%q %q ", target.Name, outcome.Message)
		}
	}
	return key.String()
}

func (r Run) answers(result spec.Result) []document.Answer {
	return lists.Map(r.Targets, func(target spec.TargetReport) document.Answer {
		outcome := result.Outcomes[target.Name]
		return document.Answer{
			Target:   target.Name,
			Verdict:  string(cmp.Or(outcome.Verdict, spec.Errored)),
			Status:   result.StatusOf(target.Name),
			Messages: messagesOf(outcome),
		}
	})
}

// messagesOf returns what a target said, a line for each error and warning.
func messagesOf(outcome spec.Outcome) []string {
	if !outcome.Answered() {
		message := safetext.Cut(strings.TrimSpace(outcome.Message), document.MaxMessageBytes)
		return strings.Split(safetext.Lines(message), "\n")
	}

	// The layer is named where it means that no rule under test was reached.
	var layer string
	if !outcome.Layer.ReachedRules() {
		layer = "(" + string(outcome.Layer) + ") "
	}

	causes := lists.Map(outcome.Errors, func(cause spec.Cause) string {
		if cause.Crashed {
			return "(crash) " + cause.String()
		}
		return layer + cause.String()
	})
	if len(causes) == 0 && outcome.Message != "" {
		causes = []string{layer + outcome.Message}
	}

	warnings := lists.Map(outcome.Warnings, func(warning string) string { return "warning: " + warning })

	return lists.Map(append(firstLines(causes), firstLines(warnings)...), cut)
}

// firstLines keeps the first lines, and adds one that counts the others.
func firstLines(lines []string) []string {
	kept, omitted := Abridge(lines, maxListed)
	if omitted > 0 {
		kept = append(kept, andMore(omitted))
	}
	return kept
}

// Abridge keeps the first items. It never omits just one, since to say so takes as much room.
func Abridge[T any](items []T, limit int) (kept []T, omitted int) {
	if len(items) <= limit+1 {
		return items, 0
	}
	return lists.First(items, limit), len(items) - limit
}

func andMore(count int) string { return fmt.Sprintf("… and %d more", count) }

func cut(text string) string { return safetext.Cut(text, document.MaxLineBytes) }
