package cover

import (
	"fmt"
	"io"
	"strings"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/document/describe"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

// Write renders a report. With Verbose, Text lists every survivor uncut, and what is waived or refused.
//
// If the suite did not hold, every format says why. In JSON that is the field check,
// which has the suite's run as [report.Write] gives it.
func Write(w io.Writer, format report.Format, r *Report, options report.Options) error {
	switch format {
	case report.JSON:
		return document.WriteJSON(w, r.forPrograms())
	case report.Text:
		return r.writeText(w, options)
	case report.HTML:
		return document.Write(w, document.HTML, r.forPage(options.Verbose), document.Options{})
	}

	tests := r.forCI(options.Verbose)
	return document.Write(w, document.Format(format), tests, document.Options{Folder: options.Folder})
}

type jsonReport struct {
	Status spec.Status `json:"status"`
	*Report
	Check *describe.JSONReport `json:"check,omitempty"`
}

func (r *Report) forPrograms() jsonReport {
	out := jsonReport{Status: r.Status(), Report: r}
	if r.Check != nil {
		out.Check = describe.JSON(r.Check)
	}
	return out
}

func (r *Report) writeText(w io.Writer, options report.Options) error {
	if r.Check != nil {
		if err := report.Write(w, report.Text, r.Check, options); err != nil {
			return err
		}
		if _, err := io.WriteString(w, "\n"); err != nil {
			return err
		}
	}

	return document.Write(w, document.Text, r.forTerminal(options.Verbose), document.Options{})
}

// forCI shows each pinned rule as a test that passes, and each unpinned one as a finding,
// which fails below the minimum. If the suite did not hold, the tests are its cases.
func (r *Report) forCI(verbose bool) *document.Document {
	own := lists.Map(r.Findings, describe.Finding)
	conclusion := document.Finding{
		Position: spec.Position{File: r.Suite}, Status: r.Status(), Kind: "cover", Message: r.conclusion(),
	}

	if r.Check != nil {
		run := describe.RunOf(r.Check, verbose)
		findings := append(lists.Map(r.Check.Findings, describe.Finding), own...)
		return run.Document(r.Status(), run.Cases(r.Check), append(findings, conclusion))
	}

	var tests []describe.Case
	findings := append([]document.Finding{conclusion}, own...)
	for _, rule := range r.Rules {
		switch rule.Status {
		case Pinned:
			tests = append(tests, describe.Passed(rule.title(false), rule.Position))
		case Unpinned:
			findings = append(findings, rule.unpinnedFinding(r.Status()))
		}
	}

	return describe.Run{Suite: r.Suite, NotShown: r.NotShown}.Document(r.Status(), tests, findings)
}

func (r Rule) unpinnedFinding(status spec.Status) document.Finding {
	var message strings.Builder
	fmt.Fprintf(&message, "no case notices these changes to %s\n", r.title(false))
	for _, line := range r.weakeningLines(false, Survived) {
		message.WriteString("    " + line + "\n")
	}

	return document.Finding{
		Position: r.Position, Status: status, Kind: string(Unpinned), Target: r.Target, Message: message.String(),
	}
}
