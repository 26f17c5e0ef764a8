// Package audit judges plain manifests and cluster exports: it says which
// objects each target would refuse or change.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/unhook/unhook/internal/jsonval"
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

// maxMistakes ends the reading of input that is not manifests at all.
const maxMistakes = 20

// Options say what to audit.
type Options struct {
	// Paths are files, folders or globs; - is Stdin.
	Paths []string
	Stdin io.Reader
	// KeepFailed fills in Audit.Failed.
	KeepFailed bool
	// Progress, if set, is told how many objects have been read.
	Progress func(objects int)
}

// Audit is what the targets made of the input.
type Audit struct {
	// Report has a case for each request, in the order of the input.
	Report *spec.Report
	Failed []Failed
}

// Failed is a request that a target refused, or on which targets differ.
type Failed struct {
	Case     spec.Case
	Baseline spec.Outcome
}

type auditor struct {
	suite   *spec.Suite
	options Options
	kinds   *kinds
	session *spec.Session
	workers errgroup.Group

	read       int
	objects    []*judged
	passedOver map[string]int
	mistakes   []error

	storedBytes atomic.Int64
	// allAccepted is shared by the results that have no more to say.
	allAccepted map[string]spec.Outcome
}

// Run asks the suite's targets about each object, and uses none of its cases. It
// is an error if there is no object to judge; other mistakes are in the report.
func Run(ctx context.Context, suite *spec.Suite, engine spec.Engine, options Options) (*Audit, error) {
	files, err := expand(options.Paths)
	if err != nil {
		return nil, err
	}
	a := &auditor{options: options, passedOver: map[string]int{}, allAccepted: map[string]spec.Outcome{}}
	if a.suite, err = withoutRecordings(suite); err != nil {
		return nil, err
	}
	for _, target := range a.suite.Targets {
		a.allAccepted[target.Name] = spec.Outcome{Verdict: spec.Accepted}
	}
	if a.kinds, err = loadKinds(ctx, a.suite.Targets); err != nil {
		return nil, err
	}
	if a.session, err = spec.Open(ctx, a.suite, engine); err != nil {
		return nil, err
	}
	a.workers.SetLimit(max(8, runtime.GOMAXPROCS(0)))
	for _, file := range files {
		a.readFile(ctx, file)
	}
	_ = a.workers.Wait() // no worker returns an error
	if ctx.Err() != nil {
		a.mistakes = append(a.mistakes, errors.New("the audit was stopped before the end of its input"))
	}
	targets := a.session.Targets()
	closeErr := a.session.Close()
	if len(a.objects) == 0 {
		return nil, errors.Join(cmp.Or(errors.Join(a.mistakes...), a.nothingToJudge()), closeErr)
	}
	return a.conclude(suite, targets, closeErr), nil
}

func expand(paths []string) ([]string, error) {
	var files []string
	seen := map[string]bool{}
	for _, path := range paths {
		found := []string{path}
		if path != "-" {
			var err error
			if found, err = (source.Files{}).Expand(path); err != nil {
				return nil, err
			}
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s holds no file that ends in .yaml, .yml or .json", path)
		}
		for _, file := range found {
			if !seen[file] {
				seen[file], files = true, append(files, file)
			}
		}
	}
	return files, nil
}

// withoutRecordings leaves the targets that can answer a new request.
func withoutRecordings(suite *spec.Suite) (*spec.Suite, error) {
	live := *suite
	live.Waivers = nil
	live.Targets = slices.DeleteFunc(slices.Clone(suite.Targets), func(t spec.Target) bool { return t.Recording != "" })
	if len(live.Targets) == 0 {
		return nil, source.Position{File: suite.File}.Errorf("every target is a recording, which knows only its own cases; add a target with manifests")
	}
	live.Gaps = slices.DeleteFunc(slices.Clone(suite.Gaps), func(gap spec.Gap) bool {
		index := slices.IndexFunc(live.Targets, func(t spec.Target) bool { return t.Name == gap.Target })
		return index < 0 || (index == 0 && gap.Kind != spec.KindCrash)
	})
	return &live, nil
}

func (a *auditor) readFile(ctx context.Context, name string) {
	goOn := func() bool { return ctx.Err() == nil && len(a.mistakes) < maxMistakes }
	if !goOn() {
		return
	}
	input := a.options.Stdin
	if name == "-" {
		name, input = "stdin", untilDone(ctx, input)
	} else {
		file, err := os.Open(name)
		if err != nil {
			a.mistakes = append(a.mistakes, err)
			return
		}
		defer func() { _ = file.Close() }()
		input = file
	}
	source.Stream(name, input, func(node source.Node, err error) bool {
		if err == nil {
			err = a.take(ctx, node)
		}
		if err != nil && ctx.Err() == nil {
			a.mistakes = append(a.mistakes, source.Flatten(err)...)
		}
		return goOn()
	})
}

// untilDone lets Ctrl-C end a wait for a terminal or a slow pipe.
func untilDone(ctx context.Context, input io.Reader) io.Reader {
	reader, writer := io.Pipe()
	stop := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.Copy(writer, input)
		writer.CloseWithError(err)
	}()
	return reader
}

// take has an object judged, or counts it. It waits for a free worker, which keeps reading in step.
func (a *auditor) take(ctx context.Context, node source.Node) error {
	if a.read++; a.options.Progress != nil {
		a.options.Progress(a.read)
	}
	kind := schema.FromAPIVersionAndKind(node.Get("apiVersion").Text(), node.Get("kind").Text())
	if !a.kinds.judged(kind) {
		// What a cluster has stored is no misspelling.
		if meant, near := a.kinds.meant(kind.GroupKind()); near && !node.Get("metadata", "uid").Exists() && !scheme.Scheme.Recognizes(kind) {
			return node.Errorf("no target knows %s; did you mean %s? If not, add its CRD to the targets", kind.GroupKind(), meant)
		}
		a.passedOver[kind.GroupKind().String()]++
		return nil
	}
	raw, err := node.JSON()
	if err != nil {
		return err
	}
	result, at, showsStatus := &judged{}, spec.Position(node.Position()), node.Get("status").Exists()
	a.objects = append(a.objects, result)
	a.workers.Go(func() error {
		*result = a.judge(ctx, manifest.Object{Head: jsonval.HeadOf(raw), JSON: jsonval.Respell(raw)}, at, showsStatus)
		return nil
	})
	return nil
}

func (a *auditor) nothingToJudge() error {
	found := "no objects"
	if a.read > 0 {
		found = "only " + a.otherKinds()
	}
	return fmt.Errorf("there is nothing to judge: the input holds %s, and the targets know %s", found, a.kinds)
}

func (a *auditor) otherKinds() string {
	var counts []string
	for _, kind := range slices.Sorted(maps.Keys(a.passedOver)) {
		counts = append(counts, fmt.Sprintf("%d %s", a.passedOver[kind], kind))
	}
	return strings.Join(counts, ", ")
}

func (a *auditor) conclude(whole *spec.Suite, targets []spec.TargetReport, closeErr error) *Audit {
	report := &spec.Report{Suite: whole.File, Gaps: []spec.GapUse{}, Findings: []spec.Finding{}}
	audit := &Audit{Report: report}
	for _, object := range a.objects {
		report.Cases = append(report.Cases, object.results...)
		report.Findings = append(report.Findings, object.changes...)
		audit.Failed = append(audit.Failed, object.failed...)
		*object = judged{}
	}
	for i, gap := range a.suite.Gaps {
		use := spec.GapUse{Gap: gap}
		for _, result := range report.Cases {
			if slices.ContainsFunc(result.Differences, func(d spec.Difference) bool { return slices.Contains(d.Gaps, i) }) ||
				slices.ContainsFunc(result.Failures, func(f spec.Failure) bool { return slices.Contains(f.Gaps, i) }) {
				use.Matched++
			}
		}
		report.Gaps = append(report.Gaps, use)
	}
	report.Targets = targets
	for _, target := range targets {
		// It is advice, since the input may be of kinds that they are not for.
		if target.Unreached() {
			target.Findings = append(slices.Clip(target.Findings), spec.Finding{
				Kind: spec.FindingUnreached, Status: spec.StatusPass,
				Message: "no object reached its webhook or its policies, so they refused nothing; if they are meant for these objects, check their rules",
			})
		}
		for _, finding := range target.Findings {
			finding.Target = target.Name
			report.Findings = append(report.Findings, finding)
		}
	}
	report.Findings = append(report.Findings, a.leftOut(whole)...)
	if closeErr != nil {
		report.Findings = append(report.Findings, spec.Finding{Kind: spec.FindingBroken, Status: spec.StatusError, Message: closeErr.Error()})
	}
	return audit
}

// leftOut says what the audit did not see.
func (a *auditor) leftOut(whole *spec.Suite) (findings []spec.Finding) {
	note := func(at spec.Position, format string, args ...any) {
		findings = append(findings, spec.Finding{Kind: FindingPassedOver, Position: at, Status: spec.StatusPass, Message: fmt.Sprintf(format, args...)})
	}
	for _, target := range whole.Targets {
		if target.Recording != "" {
			note(target.Position, "%s was not asked, since a recording knows only its own cases", target.Name)
		}
	}
	if len(a.passedOver) > 0 {
		note(spec.Position{}, "judged %d of %d objects, and passed over other kinds: %s", len(a.objects), a.read, a.otherKinds())
	}
	if a.kinds.readsNamespaces {
		note(spec.Position{}, "a rule depends on namespaces, which are taken from the targets' manifests and never from the input; list the cluster's Namespaces there")
	}
	if len(a.mistakes) >= maxMistakes {
		a.mistakes = append(a.mistakes, errors.New("the rest of the input was not read, after so many mistakes"))
	}
	for _, mistake := range a.mistakes {
		finding := spec.Finding{Kind: FindingUnreadable, Status: spec.StatusError, Message: mistake.Error()}
		if placed, ok := errors.AsType[*source.Error](mistake); ok {
			finding.Position, finding.Message = spec.Position(placed.Position), placed.Err.Error()
		}
		findings = append(findings, finding)
	}
	return findings
}
