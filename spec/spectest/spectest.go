// Package spectest runs a suite from a Go test.
//
//	func TestParity(t *testing.T) {
//		spectest.RunFile(t, "unhook.yaml", envtest.Engine{})
//	}
package spectest

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

// RunFile loads the suite at path, which is unhook.yaml or its folder, and runs it as [Run] does.
func RunFile(t *testing.T, path string, engine spec.Engine) *spec.Report {
	t.Helper()
	suite, err := spec.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return Run(t, suite, engine)
}

// Run runs the suite, and reports each case as a subtest named for its file and
// itself. A failure starts with the case's file:line. Findings that fail the run
// fail t. It returns the report, for further checks.
func Run(t *testing.T, suite *spec.Suite, engine spec.Engine) *spec.Report {
	t.Helper()
	result, err := spec.Run(t.Context(), suite, engine)
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range result.Findings {
		if !finding.Status.Holds() {
			fail(t, report.Finding(finding))
		}
	}
	for _, target := range result.Targets {
		if target.Err != nil {
			t.FailNow() // every case would only say so again
		}
	}
	for _, each := range result.Cases {
		topic := strings.TrimSuffix(filepath.Base(each.File), filepath.Ext(each.File))
		t.Run(strings.TrimPrefix(strings.TrimPrefix(topic, ".")+"/"+each.Name, "/"), func(t *testing.T) {
			if !each.Status.Holds() {
				fail(t, report.Case(result, each))
			}
		})
	}
	return result
}

// fail leaves out the Go file and line that t.Error would put before the YAML's.
func fail(t *testing.T, text string) {
	_, _ = t.Output().Write([]byte(strings.TrimSuffix(text, "\n") + "\n")) // a test's log takes every write
	t.Fail()
}
