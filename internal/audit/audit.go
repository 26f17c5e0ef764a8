// Package audit does the work of package spec/audit, whose overview says what is tried.
// It adds the text of `unhook audit`, which has a line for each object.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// The kinds of finding that only an audit has.
const (
	// FindingChanged is an object that a target would store otherwise than it is written.
	FindingChanged spec.FindingKind = "changed"
	// FindingPassedOver is a part of the input, or a target, that was left out.
	FindingPassedOver spec.FindingKind = "passed-over"
	// FindingUnreadable is a part of the input that could not be read.
	FindingUnreadable spec.FindingKind = "unreadable"
)

// Options say what to audit.
type Options struct {
	// Paths are files, folders or globs. The path - stands for Stdin.
	Paths []string
	Stdin io.Reader
	// KeepFailed keeps the requests that fail, whole, for [Result.WriteCases].
	KeepFailed bool
	// Progress, if set, is told how many objects have been read.
	Progress func(objects int)
}

// Result is what the targets made of the input.
type Result struct {
	// Report has a case for each request, in the order of the input. Package spec/report renders it.
	Report *spec.Report

	lines  []line
	failed []casefile.Case
}

// WriteCases saves the requests that failed in a new case file, with the first target's
// answers, and returns how many there are. With none, it writes no file. It needs
// [Options.KeepFailed], and refuses answers that do not count.
func (r *Result) WriteCases(path string) (int, error) {
	if len(r.failed) == 0 {
		return 0, nil
	}

	first := r.Report.Targets[0]
	if err := first.Trust(); err != nil {
		return 0, fmt.Errorf("%s was not written, since the answers of %s cannot be trusted:\n%w",
			path, first.Name, err)
	}

	return len(r.failed), casefile.Write(path, r.failed)
}

// auditor is one audit.
type auditor struct {
	// suite has the targets that can be asked, and no cases.
	suite   *spec.Suite
	options Options
	kinds   *kinds
	session *spec.Session

	input
	output
}

// Run asks the suite's targets about each object, and uses none of its cases. It
// is an error if there is no object to judge; other mistakes are in the report.
func Run(ctx context.Context, suite *spec.Suite, engine spec.Engine, options Options) (*Result, error) {
	files, err := expand(options)
	if err != nil {
		return nil, err
	}
	live, err := withoutRecordings(suite)
	if err != nil {
		return nil, err
	}

	a := &auditor{suite: manifest.Snapshot(ctx, live), options: options}
	a.kinds, err = loadKinds(ctx, a.suite.Targets)
	if err != nil {
		return nil, err
	}
	a.session, err = spec.Open(ctx, a.suite, engine)
	if err != nil {
		return nil, err
	}

	a.readAll(ctx, files)
	closeErr := a.session.Close()

	if a.taken == 0 {
		return nil, errors.Join(cmp.Or(errors.Join(a.mistakes...), a.nothingToJudge()), closeErr)
	}
	return &Result{Report: a.report(suite), lines: a.lines, failed: a.failed}, nil
}

// withoutRecordings leaves the targets that can answer a new request.
func withoutRecordings(suite *spec.Suite) (*spec.Suite, error) {
	var live []string
	for _, target := range suite.Targets {
		if target.Recording == "" {
			live = append(live, target.Name)
		}
	}
	if live == nil {
		return nil, source.Position{File: suite.File}.Errorf(
			"every target is a recording, which knows only its own cases; add a target with manifests")
	}

	return suite.Filter(func(spec.Case) bool { return false }).Select(live...)
}
