// Package spec proves that several ways of enforcing an API's rules behave the
// same. [Load] reads a suite, [Run] asks every target about every case through
// an [Engine], and the [Report] says where they differ.
//
// Engines are in packages envtest and spec/inprocess. To run a suite from a
// test, see spec/spectest and spec/specginkgo.
package spec

import (
	"net/http"
	"slices"
	"time"

	"github.com/unhook/unhook/internal/source"
)

// Position is a place in a file. It is zero for what is built in Go.
type Position struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// String returns file:line.
func (p Position) String() string { return source.Position(p).String() }

func (p Position) errorf(format string, args ...any) error {
	return source.Position(p).Errorf(format, args...)
}

// Suite is a corpus, the targets that must agree on it, and the known gaps.
type Suite struct {
	// File is the suite's file, if it has one.
	File  string
	Cases []Case
	// Targets holds the baseline first.
	Targets []Target
	Gaps    []Gap
	Waivers []Waiver
	// CompareErrors holds every target to the errors that a case lists. Without
	// it, only the baseline is.
	CompareErrors bool
	// FieldValidation is Strict, Warn or Ignore. Empty means Strict.
	FieldValidation string
	// Partial says that cases or targets were left out, so that a gap may match
	// nothing and a webhook or policy may go unreached.
	Partial bool
}

// Filter returns a partial suite with the cases that keep accepts.
func (s *Suite) Filter(keep func(Case) bool) *Suite {
	filtered := *s
	filtered.Cases = slices.DeleteFunc(slices.Clone(s.Cases), func(c Case) bool { return !keep(c) })
	filtered.Partial = true
	return &filtered
}

// Target is one way of enforcing the rules.
type Target struct {
	Position
	Name      string
	Manifests []Manifest
	// StripCEL drops every x-kubernetes-validations from the CRDs.
	StripCEL bool
	// Webhook answers the registrations in the manifests. Nil means there is none.
	Webhook *Webhook
	// Recording names a file made by [Record], to replay in place of manifests.
	Recording string
	// Dir is where the target's commands run. Empty means the working folder.
	Dir string
}

// Manifest is a source of CRDs, registrations, policies and parameters. Set one field.
type Manifest struct {
	// Path is a file, a folder or a glob. Beside Data, it only names the data in messages.
	Path string
	// Command prints manifests.
	Command []string
	// Data is YAML or JSON.
	Data []byte
}

// Webhook says how a webhook is reached. Set one of Command, URL and Handler.
type Webhook struct {
	// Command starts the program. It is not sandboxed, but gets a private HOME
	// and none of the caller's credentials. $(PORT), $(CERT_DIR) and
	// $(KUBECONFIG) are filled in, here and in Env.
	Command []string
	Env     map[string]string
	// Port is where the program listens, if that is fixed. Zero picks a free one.
	Port int
	// StartTimeout bounds the wait for the program to listen. Zero means a
	// minute, or fifteen for a go command, which may have to compile.
	StartTimeout time.Duration
	// CacheLag is how long the program's cache may trail the API server. Zero means 100ms.
	CacheLag time.Duration

	// URL is the https address of a running webhook, whose certificate the
	// authority in CAFile signed.
	URL    string
	CAFile string

	// Handler serves the registrations' paths.
	Handler http.Handler
}

// Waiver excuses a weakening of a rule that no input could notice. Each of
// Target, Path, Rule and Change narrows it.
type Waiver struct {
	Position
	Target string
	// Path is the rule's path, in which * stands for any text.
	Path string
	// Rule and Change are substrings of the rule and of the weakening.
	Rule, Change string
	Reason       string
}
