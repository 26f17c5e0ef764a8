// Package specginkgo runs a suite from Ginkgo, and has Gomega matchers for outcomes.
//
//	var _ = specginkgo.DescribeSuiteFile("parity", "unhook.yaml", envtest.Engine{})
package specginkgo

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

// DescribeSuiteFile is [DescribeSuite] for the suite at path, which is unhook.yaml or its
// folder. If that cannot be loaded, there is one spec, which fails.
func DescribeSuiteFile(text, path string, engine spec.Engine) bool {
	suite, err := spec.Load(path)
	if err != nil {
		return ginkgo.It(text+" loads", ginkgo.Offset(1), func() { ginkgo.Fail(err.Error()) })
	}
	return DescribeSuite(text, suite, engine)
}

// DescribeSuite declares one spec for each case, located at the case's line, and one
// for the findings. The suite runs once, before the first of them; under
// `ginkgo -p` they stay in one process.
func DescribeSuite(text string, suite *spec.Suite, engine spec.Engine) bool {
	return ginkgo.Describe(text, located(spec.Position{File: suite.File, Line: 1}), ginkgo.Ordered, ginkgo.ContinueOnFailure, func() {
		var result *spec.Report
		ginkgo.BeforeAll(func(ctx ginkgo.SpecContext) {
			var err error
			if result, err = spec.Run(ctx, suite, engine); err != nil {
				ginkgo.Fail(err.Error())
			}
			for _, target := range result.Targets {
				if target.Err != nil {
					ginkgo.Fail(failing(result)) // every case would only say so again
				}
			}
		})
		for i, c := range suite.Cases {
			ginkgo.It(strings.TrimPrefix(filepath.ToSlash(c.File)+": "+c.Name, ": "), located(c.Position), func() {
				if !result.Cases[i].Status.Holds() {
					ginkgo.Fail(report.Case(result, result.Cases[i]))
				}
			})
		}
		ginkgo.It("has no failing finding", located(spec.Position{File: suite.File, Line: 1}), func() {
			if text := failing(result); text != "" {
				ginkgo.Fail(text)
			}
		})
	})
}

func failing(result *spec.Report) string {
	var lines []string
	for _, finding := range result.Findings {
		if !finding.Status.Holds() {
			lines = append(lines, report.Finding(finding))
		}
	}
	return strings.Join(lines, "\n")
}

func located(at spec.Position) types.CodeLocation {
	if at.File == "" {
		return types.NewCustomCodeLocation("a suite built in Go")
	}
	path, _ := filepath.Abs(at.File) // the path as it is written will do
	return types.CodeLocation{FileName: cmp.Or(path, at.File), LineNumber: at.Line}
}
