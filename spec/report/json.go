package report

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/spec"
)

// These types shadow the fields that must be lists even when empty, so that a
// reader can range over them unchecked.
type (
	jsonReport struct {
		Status spec.Status `json:"status"`
		*spec.Report
		Targets  []jsonTarget   `json:"targets"`
		Cases    []jsonResult   `json:"cases"`
		Gaps     []spec.GapUse  `json:"gaps"`
		Findings []spec.Finding `json:"findings"`
	}
	jsonTarget struct {
		spec.TargetReport
		Calls []spec.CallCount `json:"calls"`
	}
	jsonResult struct {
		spec.Result
		Differences []spec.Difference      `json:"differences"`
		Failures    []spec.Failure         `json:"failures"`
		Outcomes    map[string]jsonOutcome `json:"outcomes"`
	}
	jsonOutcome struct {
		spec.Outcome
		Errors   []spec.Cause `json:"errors"`
		Warnings []string     `json:"warnings"`
	}
)

func writeReportJSON(w io.Writer, report *spec.Report) error {
	return encodeJSON(w, newJSONReport(report))
}

func newJSONReport(report *spec.Report) jsonReport {
	out := jsonReport{
		Status: report.Status(), Report: report, Targets: []jsonTarget{}, Cases: []jsonResult{},
		Gaps: neverNull(report.Gaps), Findings: neverNull(report.Findings),
	}
	for _, target := range report.Targets {
		out.Targets = append(out.Targets, jsonTarget{target, neverNull(target.Calls)})
	}
	for _, result := range report.Cases {
		outcomes := make(map[string]jsonOutcome, len(result.Outcomes))
		for name, outcome := range result.Outcomes {
			outcomes[name] = jsonOutcome{outcome, neverNull(outcome.Errors), neverNull(outcome.Warnings)}
		}
		out.Cases = append(out.Cases, jsonResult{result, neverNull(result.Differences), neverNull(result.Failures), outcomes})
	}
	return out
}

func encodeJSON[T any](w io.Writer, value T) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(safetext.JSON(encoded.Bytes()))
	return err
}

func neverNull[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
