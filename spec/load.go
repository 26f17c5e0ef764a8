package spec

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/unhook/unhook/internal/format"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
)

// LoadOption changes what [Load] reads.
type LoadOption func(*loader)

// WithCases reads these files, folders or globs in place of the suite's cases,
// and makes the suite partial unless they take in all of those. With no path, it reads no cases.
func WithCases(paths ...string) LoadOption {
	return func(l *loader) { l.casePaths, l.ownCases = paths, true }
}

// WithOnly keeps the cases that keep accepts, as [Suite.Filter] does. It is
// quicker, since the objects of the others are never built.
func WithOnly(keep func(file, name string) bool) LoadOption {
	return func(l *loader) {
		l.leftOut = &atomic.Bool{}
		l.keep = func(file, name string) bool {
			kept := keep(file, name)
			l.leftOut.CompareAndSwap(false, !kept)
			return kept
		}
	}
}

// AllowUnanswered lets a case lack expect.
func AllowUnanswered() LoadOption { return func(l *loader) { l.unanswered = true } }

type loader struct {
	files      source.Files
	casePaths  []string
	ownCases   bool
	unanswered bool
	keep       func(file, name string) bool
	// leftOut says whether keep has refused a case. It is nil if keep is.
	leftOut *atomic.Bool
	// method is the suite's.
	method Method
	errs   []error
}

// note keeps a mistake, so that all are reported at once. It does nothing with nil.
func (l *loader) note(err error) {
	if err != nil {
		l.errs = append(l.errs, err)
	}
}

// Load reads a suite and its cases. path is unhook.yaml or its folder. The error
// lists every mistake, one to a line, each with its file:line.
func Load(path string, options ...LoadOption) (*Suite, error) {
	l := &loader{}
	for _, option := range options {
		option(l)
	}

	file, err := findSuite(path)
	if err != nil {
		return nil, err
	}
	document, err := l.onlyDocument(file)
	if err != nil {
		return nil, err
	}

	var written format.Suite
	l.note(format.Decode(document, &written))
	suite := l.suite(file, written)
	l.note(dropFollowOnErrors(suite.validate(), l.errs, document))

	l.method = suite.Method
	switch {
	case !l.ownCases:
		suite.Cases = l.listedCases(file, written)
	case len(l.casePaths) > 0:
		suite.Cases = l.corpus(Position{}, unplaced(l.casePaths))
	}
	suite.Partial = (l.ownCases && !l.readsAllListed(file, written)) || (l.keep != nil && l.leftOut.Load())

	if err := source.Sorted(l.errs...); err != nil {
		return nil, err
	}
	return suite, nil
}

func findSuite(path string) (string, error) {
	path = filepath.Clean(path)
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return path, nil
	}

	for _, name := range []string{"unhook.yaml", "unhook.yml", "unhook.json"} {
		if _, err := os.Stat(filepath.Join(path, name)); err == nil {
			return filepath.Join(path, name), nil
		}
	}

	return "", fmt.Errorf("%s: no such file; name the suite's folder, or run `unhook init` to write one",
		filepath.Join(path, "unhook.yaml"))
}

func (l *loader) onlyDocument(file string) (source.Node, error) {
	documents, err := l.files.Read(file)
	switch {
	case err != nil:
		return source.Node{}, err
	case len(documents) == 0:
		return source.Node{}, Position{file, 1}.errorf("the suite is empty; give it cases and targets")
	case len(documents) > 1:
		return source.Node{}, documents[1].Errorf("a suite is one document; remove the --- above this")
	}

	return documents[0], nil
}

// dropFollowOnErrors drops what validation says of an entry that could not be
// decoded. A target whose key "manifests" is misspelt has no manifests, of course.
func dropFollowOnErrors(invalid error, undecodable []error, suite source.Node) error {
	// These are the first lines of such entries. Line 0 stands for the suite as a whole.
	broken := map[int]bool{0: len(undecodable) > 0}

	for _, key := range []string{"targets", "gaps", "waivers", "outOfScope"} {
		for _, item := range suite.Get(key).Items() {
			first, last := item.Position().Line, item.LastLine()
			for _, mistake := range source.Flatten(undecodable...) {
				if line := source.PositionOf(mistake).Line; line >= first && line <= last {
					broken[first] = true
				}
			}
		}
	}

	return errors.Join(lists.Filter(source.Flatten(invalid), func(mistake error) bool {
		return !broken[source.PositionOf(mistake).Line]
	})...)
}

func (l *loader) listedCases(file string, written format.Suite) []Case {
	listed := written.At.Get("cases")

	var paths []casePath
	for i, item := range listed.Items() {
		paths = append(paths, casePath{l.files.Resolve(filepath.Dir(file), written.Cases[i]), positionOf(item)})
	}

	return l.corpus(Position{file, max(listed.Position().Line, 1)}, paths, file)
}

// readsAllListed reports whether the paths that replace the suite's cases take in every file of those.
func (l *loader) readsAllListed(file string, written format.Suite) bool {
	aside := &loader{files: l.files} // its mistakes are none of this run's
	filesAt := func(dir string, paths []string) []string {
		var files []string
		for _, path := range paths {
			files = append(files, aside.expand(casePath{path: l.files.Resolve(dir, path)}, []string{file})...)
		}
		return lists.Map(files, func(found string) string { return relative(file, found) })
	}

	listed, given := filesAt(filepath.Dir(file), written.Cases), filesAt(".", l.casePaths)
	isLeftOut := func(found string) bool { return !slices.Contains(given, found) }

	return aside.errs == nil && len(listed) > 0 && !slices.ContainsFunc(listed, isLeftOut)
}

func (l *loader) suite(file string, written format.Suite) *Suite {
	suite := &Suite{
		File: file, CompareErrors: written.Compare == "errors", FieldValidation: written.FieldValidation,
		Method: Method(written.Method), Engine: written.Engine, VerdictsOnly: written.VerdictsOnly,
	}
	if suite.VerdictsOnly && suite.CompareErrors {
		l.note(written.At.Get("verdictsOnly").Errorf(
			"verdictsOnly checks no errors, and compare: errors checks them all; remove one"))
	}

	for _, target := range written.Targets {
		suite.Targets = append(suite.Targets, l.target(filepath.Dir(file), target))
	}

	for _, g := range written.Gaps {
		suite.Gaps = append(suite.Gaps, Gap{
			Position: positionOf(g.At), Target: g.Target, Kind: Kind(g.Kind), Cases: g.Cases, Field: g.Field,
			Message: g.Message, Only: Direction(g.Only), Legacy: g.Legacy, Kubernetes: g.Kubernetes, Reason: g.Reason,
		})
	}

	for _, w := range written.Waivers {
		suite.Waivers = append(suite.Waivers, Waiver{
			Position: positionOf(w.At), Target: w.Target, Path: w.Path, Rule: w.Rule, Change: w.Change,
			Source: w.File, Function: w.Function, Message: w.Message, Reason: w.Reason,
		})
	}

	for _, e := range written.OutOfScope {
		suite.OutOfScope = append(suite.OutOfScope, Exemption{
			Position: positionOf(e.At), Webhook: e.Webhook, Policy: e.Policy, CRD: e.CRD, Reason: e.Reason,
		})
	}

	return suite
}

func (l *loader) target(dir string, written format.Target) Target {
	target := Target{
		Position: positionOf(written.At), Name: written.Name, Dir: dir,
		StripCEL: written.StripCEL, StripConversion: written.StripConversion,
	}

	for _, manifest := range written.Manifests {
		if manifest.Path == "" && len(manifest.Command) == 0 && len(l.errs) == 0 {
			l.note(manifest.At.Errorf("this entry is empty; give a path or a command"))
		}
		path := l.existing(dir, manifest.Path, manifest.At)
		target.Manifests = append(target.Manifests, Manifest{Path: path, Command: manifest.Command})
	}

	if written.Recording != "" {
		target.Recording = l.files.Resolve(dir, written.Recording) // it need not exist until it is replayed
	}

	if w := written.Webhook; w != nil {
		// This is how init leaves a command that it could not find.
		if command := w.At.Get("command"); command.IsList() && len(command.Items()) == 0 && w.URL == "" {
			l.note(command.Errorf("the webhook's command is empty; fill in the program that serves it, " +
				`such as [go, run, ./cmd/webhook, "--port=$(PORT)", "--cert-dir=$(CERT_DIR)"]`))
		}

		target.Webhook = &Webhook{
			Command: w.Command, Env: w.Env, Port: w.Port, URL: w.URL,
			DryRun: w.DryRun, DenialCodes: w.DenialCodes, Concurrency: w.Concurrency,
			CAFile:       l.existing(dir, w.CAFile, w.At.Get("caFile")),
			StartTimeout: l.duration(w.At.Get("startTimeout")),
			CacheLag:     l.duration(w.At.Get("cacheLag")),
			Source:       w.Source,
		}
	}

	return target
}

// existing resolves a path that the suite names, and notes it if nothing is there.
func (l *loader) existing(dir, name string, at source.Node) string {
	if name == "" {
		return ""
	}

	path := l.files.Resolve(dir, name)
	if _, err := l.files.Expand(path); err != nil {
		l.note(at.Errorf("%w", err))
	}
	return path
}

func (l *loader) duration(at source.Node) time.Duration {
	if at.Text() == "" {
		return 0
	}

	duration, err := time.ParseDuration(at.Text())
	if err != nil || duration <= 0 {
		l.note(at.Errorf("%q is no positive duration; write one such as 30s", at.Text()))
	}
	return duration
}

func positionOf(node source.Node) Position { return Position(node.Position()) }
