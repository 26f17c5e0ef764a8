package report

import (
	"github.com/unhook/unhook/internal/document/describe"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/matrix"
)

// jsonMatrix has the cases and findings of every run in one list each, as a single run's report has.
type jsonMatrix struct {
	Status   spec.Status         `json:"status"`
	Suite    string              `json:"suite,omitempty"`
	Matrix   []matrix.Target     `json:"matrix"`
	Runs     []jsonMatrixRun     `json:"runs"`
	Cases    []jsonMatrixCase    `json:"cases"`
	Findings []jsonMatrixFinding `json:"findings"`
	NotShown []jsonMatrixCaveat  `json:"notShown"`

	Rejections []jsonMatrixRejection `json:"rejections"`
	Defaults   []jsonMatrixBranch    `json:"defaults"`
}

type jsonMatrixRun struct {
	Kubernetes string                `json:"kubernetes"`
	Status     spec.Status           `json:"status"`
	Targets    []describe.JSONTarget `json:"targets"`
	Gaps       []spec.GapUse         `json:"gaps"`
}

type jsonMatrixCase struct {
	Kubernetes string `json:"kubernetes"`
	describe.JSONResult
}

type jsonMatrixFinding struct {
	Kubernetes string `json:"kubernetes"`
	spec.Finding
}

type jsonMatrixRejection struct {
	Kubernetes string `json:"kubernetes"`
	spec.Rejection
}

type jsonMatrixBranch struct {
	Kubernetes string `json:"kubernetes"`
	spec.Branch
}

// jsonMatrixCaveat is a line of Not shown, and the versions whose runs have it.
type jsonMatrixCaveat struct {
	spec.Finding
	Versions []string `json:"versions"`
}

func matrixJSON(table *matrix.Table) jsonMatrix {
	out := jsonMatrix{
		Status:   table.Status(),
		Matrix:   table.Targets,
		Cases:    []jsonMatrixCase{},
		Findings: []jsonMatrixFinding{},
		NotShown: []jsonMatrixCaveat{},

		Rejections: []jsonMatrixRejection{},
		Defaults:   []jsonMatrixBranch{},
	}

	for _, line := range overVersions(table.Runs, notShownOf) {
		out.NotShown = append(out.NotShown, jsonMatrixCaveat{line.what, line.versions})
	}

	for _, run := range table.Runs {
		report := describe.JSON(run.Report)
		out.Suite = report.Suite
		out.Runs = append(out.Runs, jsonMatrixRun{run.Kubernetes, report.Status, report.Targets, report.Gaps})

		for _, result := range report.Cases {
			out.Cases = append(out.Cases, jsonMatrixCase{run.Kubernetes, result})
		}
		for _, finding := range report.Findings {
			out.Findings = append(out.Findings, jsonMatrixFinding{run.Kubernetes, finding})
		}
		for _, rejection := range report.Rejections {
			out.Rejections = append(out.Rejections, jsonMatrixRejection{run.Kubernetes, rejection})
		}
		for _, branch := range report.Defaults {
			out.Defaults = append(out.Defaults, jsonMatrixBranch{run.Kubernetes, branch})
		}
	}

	return out
}
