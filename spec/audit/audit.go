// Package audit says which existing objects each target would refuse or change,
// as `unhook audit` does. It reads plain manifests and cluster exports of any
// length, and contacts no cluster.
//
// Every object is tried as a create. One that came from a cluster is also tried
// as a stored one: an unchanged update, the removal of its finalizers, a status
// write and its deletion. A refusal of any of these fails, and no gap excuses it,
// since a known difference strands an object as surely as an unknown one.
package audit

import (
	"context"
	"io"

	"github.com/unhook/unhook/internal/audit"
	"github.com/unhook/unhook/spec"
)

// The kinds of finding that only an audit has.
const (
	// FindingChanged is an object that a target would store otherwise than it is written.
	FindingChanged = audit.FindingChanged
	// FindingPassedOver is a part of the input, or a target, that was left out.
	FindingPassedOver = audit.FindingPassedOver
	// FindingUnreadable is a part of the input that could not be read.
	FindingUnreadable = audit.FindingUnreadable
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

	whole audit.Result
}

// WriteCases saves the requests that failed in a new case file, with the first target's
// answers, and returns how many there are. With none, it writes no file. It needs
// [Options.KeepFailed], and refuses answers that do not count.
func (r *Result) WriteCases(path string) (int, error) { return r.whole.WriteCases(path) }

// Run asks the suite's targets about each object, and uses none of its cases. It
// is an error if there is no object to judge; other mistakes are in the report.
func Run(ctx context.Context, suite *spec.Suite, engine spec.Engine, options Options) (*Result, error) {
	result, err := audit.Run(ctx, suite, engine, audit.Options(options))
	if err != nil {
		return nil, err
	}
	return &Result{Report: result.Report, whole: *result}, nil
}
