// Package spectest runs a suite from a Go test.
//
//	func TestParity(t *testing.T) {
//		spectest.RunFile(t, "unhook.yaml", envtest.Engine{})
//	}
//
// Each case is a subtest that makes its own request, so this asks about one case alone:
//
//	go test -run 'TestParity/nodepool/taints/a_taint_needs_a_key'
package spectest

import (
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/adapter"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/spec"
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

// Run starts the suite's targets, and tries each case in a subtest named for its
// file and itself. A failure starts with the case's file:line.
//
// Findings that fail the run fail t. Those that need a full run, such as a stale gap,
// are judged only if no subtest was left out. It returns the report of the cases
// that ran, for further checks.
func Run(t *testing.T, suite *spec.Suite, engine spec.Engine) *spec.Report {
	t.Helper()

	run, err := adapter.Start(t.Context(), suite, engine)
	if err != nil {
		t.Fatal(err)
	}

	// With t.Parallel, the subtests would start only after Run had returned.
	names := subtestNames(suite.Cases)
	parallel.Each(len(names), func(i int) {
		t.Run(names[i], func(t *testing.T) { failWith(t, run.Try(t.Context(), i)) })
	})

	report := run.Finish()
	_, _ = t.Output().Write([]byte(adapter.NotShown(report))) // a test's log takes every write
	failWith(t, adapter.Failing(report.Findings))

	return report
}

// failWith fails t unless text is empty. It leaves out the Go file and line that
// t.Error would put before the YAML's.
func failWith(t *testing.T, text string) {
	if text == "" {
		return
	}

	_, _ = t.Output().Write([]byte(strings.TrimSuffix(text, "\n") + "\n")) // a test's log takes every write
	t.Fail()
}
