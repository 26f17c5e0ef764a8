package cover

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

// Write renders a report. With Verbose, Text lists every survivor uncut, and what is waived or refused.
func Write(w io.Writer, format report.Format, r *Report, options report.Options) error {
	switch format {
	case report.JSON:
		var encoded bytes.Buffer
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(r); err != nil {
			return err
		}
		_, err := w.Write(safetext.JSON(encoded.Bytes()))
		return err
	case report.Text:
		if r.Check != nil {
			if err := report.Write(w, format, r.Check, options); err != nil {
				return err
			}
		}
		_, err := io.WriteString(w, r.text(options.Verbose))
		return err
	}
	return report.Write(w, format, r.asRun(), options)
}

// asRun returns the report as that of a run, in which each pinned rule is a case
// that passes and each unpinned one a finding.
func (r *Report) asRun() *spec.Report {
	conclusion := spec.Finding{Kind: "cover", Position: spec.Position{File: r.Suite}, Status: r.Status(), Message: r.conclusion()}
	if r.Check != nil {
		run := *r.Check
		run.Findings = slices.Concat(run.Findings, r.Findings, []spec.Finding{conclusion})
		return &run
	}
	run := &spec.Report{Suite: r.Suite, Findings: append([]spec.Finding{conclusion}, r.Findings...)}
	for _, rule := range r.Rules {
		switch rule.Status {
		case Pinned:
			run.Cases = append(run.Cases, spec.Result{Name: rule.title(false), Position: rule.Position, Status: spec.StatusPass})
		case Unpinned:
			message := fmt.Sprintf("no case notices these changes to %s\n%s", rule.title(false), rule.list(false, Survived))
			run.Findings = append(run.Findings, spec.Finding{Kind: "unpinned", Target: rule.Target, Position: rule.Position, Status: r.Status(), Message: message})
		}
	}
	return run
}
