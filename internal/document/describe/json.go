package describe

import (
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// JSONReport is a report as programs get it. It and the types below shadow the fields
// that must be lists even when empty, so that a reader can range over them unchecked.
type JSONReport struct {
	Status spec.Status `json:"status"`
	*spec.Report
	Targets  []JSONTarget   `json:"targets"`
	Cases    []JSONResult   `json:"cases"`
	Gaps     []spec.GapUse  `json:"gaps"`
	Findings []spec.Finding `json:"findings"`
	NotShown []spec.Finding `json:"notShown"`

	Rejections []spec.Rejection `json:"rejections"`
	Defaults   []spec.Branch    `json:"defaults"`
}

// JSONTarget is a target of a [JSONReport].
type JSONTarget struct {
	spec.TargetReport
	Calls []spec.CallCount `json:"calls"`
}

// JSONResult is a case of a [JSONReport].
type JSONResult struct {
	spec.Result
	Differences []spec.Difference      `json:"differences"`
	Failures    []spec.Failure         `json:"failures"`
	Outcomes    map[string]JSONOutcome `json:"outcomes"`
}

// JSONOutcome is an outcome of a [JSONResult].
type JSONOutcome struct {
	spec.Outcome
	Errors   []spec.Cause `json:"errors"`
	Warnings []string     `json:"warnings"`
}

// JSON returns a report in the form that is encoded.
func JSON(report *spec.Report) *JSONReport {
	return &JSONReport{
		Status:   report.Status(),
		Report:   report,
		Targets:  lists.Map(report.Targets, jsonTarget),
		Cases:    lists.Map(report.Cases, jsonResult),
		Gaps:     neverNull(report.Gaps),
		Findings: neverNull(report.Findings),
		NotShown: neverNull(report.NotShown),

		Rejections: neverNull(report.Rejections),
		Defaults:   neverNull(report.Defaults),
	}
}

func jsonTarget(target spec.TargetReport) JSONTarget {
	return JSONTarget{TargetReport: target, Calls: neverNull(target.Calls)}
}

func jsonResult(result spec.Result) JSONResult {
	outcomes := make(map[string]JSONOutcome, len(result.Outcomes))
	for name, outcome := range result.Outcomes {
		outcomes[name] = JSONOutcome{
			Outcome:  outcome,
			Errors:   neverNull(outcome.Errors),
			Warnings: neverNull(outcome.Warnings),
		}
	}

	return JSONResult{
		Result:      result,
		Differences: neverNull(result.Differences),
		Failures:    neverNull(result.Failures),
		Outcomes:    outcomes,
	}
}

func neverNull[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
