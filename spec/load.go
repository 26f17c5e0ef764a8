package spec

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/unhook/unhook/internal/format"
	"github.com/unhook/unhook/internal/source"
)

// LoadOption changes what [Load] reads.
type LoadOption func(*loader)

// WithCases reads these files, folders or globs in place of the suite's cases,
// and makes the suite partial. With no path, it reads no cases.
func WithCases(paths ...string) LoadOption {
	return func(l *loader) { l.casePaths, l.ownCases = paths, true }
}

// WithOnly keeps the cases that keep accepts, and makes the suite partial. It is
// quicker than [Suite.Filter], since the objects of the others are never built.
func WithOnly(keep func(file, name string) bool) LoadOption {
	return func(l *loader) { l.keep = keep }
}

// AllowUnanswered lets a case lack expect.
func AllowUnanswered() LoadOption { return func(l *loader) { l.unanswered = true } }

type loader struct {
	files      source.Files
	casePaths  []string
	ownCases   bool
	unanswered bool
	keep       func(file, name string) bool
	errs       []error
}

// ok notes a mistake, so that all are reported at once.
func (l *loader) ok(err error) bool {
	if err != nil {
		l.errs = append(l.errs, err)
	}
	return err == nil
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
	documents, err := l.files.Read(file)
	if err != nil {
		return nil, err
	}
	if len(documents) == 0 {
		return nil, Position{file, 1}.errorf("the suite is empty; give it cases and targets")
	}
	if len(documents) > 1 {
		return nil, documents[1].Errorf("a suite is one document; remove the --- above this")
	}
	var written format.Suite
	l.ok(source.Decode(documents[0], &written))
	suite := l.suite(file, written)
	l.ok(withoutEchoes(suite.validate(), l.errs, documents[0]))
	if suite.Partial = l.ownCases || l.keep != nil; l.ownCases {
		if len(l.casePaths) > 0 {
			suite.Cases = l.corpus(Position{}, l.entries(l.casePaths))
		}
	} else {
		listed := written.At.Get("cases")
		var entries []entry
		for i, item := range listed.Items() {
			entries = append(entries, entry{l.files.Resolve(filepath.Dir(file), written.Cases[i]), Position(item.Position())})
		}
		suite.Cases = l.corpus(Position{file, max(listed.Position().Line, 1)}, entries, file)
	}
	if err := source.Sorted(l.errs...); err != nil {
		return nil, err
	}
	return suite, nil
}

// withoutEchoes drops what validation says of a target or gap that could not
// be decoded, since that would only repeat the first mistake.
func withoutEchoes(err error, earlier []error, suite source.Node) error {
	spoiled := map[int]bool{0: len(earlier) > 0}
	for _, key := range []string{"targets", "gaps", "waivers"} {
		for _, item := range suite.Get(key).Items() {
			for _, mistake := range source.Flatten(earlier...) {
				if line := source.PositionOf(mistake).Line; line >= item.Position().Line && line <= item.LastLine() {
					spoiled[item.Position().Line] = true
				}
			}
		}
	}
	var kept []error
	for _, mistake := range source.Flatten(err) {
		if !spoiled[source.PositionOf(mistake).Line] {
			kept = append(kept, mistake)
		}
	}
	return errors.Join(kept...)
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
	return "", fmt.Errorf("%s: no such file; name the suite's folder, or run `unhook init` to write one", filepath.Join(path, "unhook.yaml"))
}

func (l *loader) suite(file string, written format.Suite) *Suite {
	suite := &Suite{File: file, CompareErrors: written.Compare == "errors", FieldValidation: written.FieldValidation}
	for _, target := range written.Targets {
		suite.Targets = append(suite.Targets, l.target(filepath.Dir(file), target))
	}
	for _, g := range written.Gaps {
		suite.Gaps = append(suite.Gaps, Gap{
			Position: Position(g.At.Position()), Target: g.Target, Kind: Kind(g.Kind), Cases: g.Cases, Field: g.Field,
			Message: g.Message, Only: Direction(g.Only), Legacy: g.Legacy, Kubernetes: g.Kubernetes, Reason: g.Reason,
		})
	}
	for _, w := range written.Waivers {
		suite.Waivers = append(suite.Waivers, Waiver{
			Position: Position(w.At.Position()), Target: w.Target, Path: w.Path, Rule: w.Rule, Change: w.Change, Reason: w.Reason,
		})
	}
	return suite
}

func (l *loader) target(dir string, written format.Target) Target {
	target := Target{Position: Position(written.At.Position()), Name: written.Name, StripCEL: written.StripCEL, Dir: dir}
	for _, manifest := range written.Manifests {
		if manifest.Path == "" && len(manifest.Command) == 0 && len(l.errs) == 0 {
			l.ok(manifest.At.Errorf("this entry is empty; give a path or a command"))
		}
		target.Manifests = append(target.Manifests, Manifest{Path: l.existing(dir, manifest.Path, manifest.At), Command: manifest.Command})
	}
	if written.Recording != "" {
		target.Recording = l.files.Resolve(dir, written.Recording) // it need not exist until it is replayed
	}
	if w := written.Webhook; w != nil {
		target.Webhook = &Webhook{
			Command: w.Command, Env: w.Env, Port: w.Port, URL: w.URL, CAFile: l.existing(dir, w.CAFile, w.At.Get("caFile")),
			StartTimeout: l.duration(w.At.Get("startTimeout")), CacheLag: l.duration(w.At.Get("cacheLag")),
		}
	}
	return target
}

func (l *loader) existing(dir, name string, at source.Node) string {
	if name == "" {
		return ""
	}
	path := l.files.Resolve(dir, name)
	if _, err := l.files.Expand(path); err != nil {
		l.ok(at.Errorf("%w", err))
	}
	return path
}

func (l *loader) duration(at source.Node) time.Duration {
	if at.Text() == "" {
		return 0
	}
	duration, err := time.ParseDuration(at.Text())
	if err != nil || duration <= 0 {
		l.ok(at.Errorf("%q is no positive duration; write one such as 30s", at.Text()))
	}
	return duration
}
