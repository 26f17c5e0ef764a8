package spec

import (
	"net/http"
	"time"
)

// Suite is a corpus, the targets that must agree on it, and the known gaps.
type Suite struct {
	// File is the suite's file, if it has one.
	File  string
	Cases []Case
	// Targets holds the baseline first.
	Targets []Target
	Gaps    []Gap
	Waivers []Waiver
	// OutOfScope lists the webhooks, policies and CRD rules that no case need reach.
	OutOfScope []Exemption

	// CompareErrors holds every target to the errors that a case lists. Without
	// it, only the baseline is.
	CompareErrors bool
	// VerdictsOnly holds no target to a case's errors, layer, stored fields or warnings, for cases that
	// were written for another webhook. A crash may then give the rejection that a case expects.
	// It overrides CompareErrors. The targets are still compared with each other in full.
	VerdictsOnly bool
	// FieldValidation is Strict, Warn or Ignore. Empty means Strict.
	FieldValidation string
	// Method is how an update is sent, where its request does not say. Empty means [MethodReplace].
	Method Method
	// Engine is inprocess or envtest, if the suite names one. The unhook command goes by it.
	// A function that is passed an [Engine], as [Run] is, uses that one.
	Engine string

	// ReadSource has the baseline's webhook built with coverage, so that a report has its [Account].
	// The webhook then gets one call at a time.
	ReadSource bool
	// MinAccounted is the percentage of the rejections that must be accounted for. Above zero, it implies ReadSource.
	MinAccounted float64

	// Partial says that cases were left out, so that a gap may match nothing and
	// a webhook or policy may go unreached. The ways to narrow a suite set it.
	Partial bool
	// TargetsLeftOut says that [Suite.Select] or [Suite.Against] removed targets,
	// so that a waiver or an exemption may match nothing.
	TargetsLeftOut bool
	// BaselineLeftOut says that the baseline was among them. The targets are then
	// held only to what the cases expect, since no gap says how they may differ.
	BaselineLeftOut bool
}

// Target is one way of enforcing the rules.
type Target struct {
	Position
	Name      string
	Manifests []Manifest
	// StripCEL drops every x-kubernetes-validations from the CRDs.
	StripCEL bool
	// StripConversion drops the CRDs' conversion webhooks. A request in another
	// version than the stored one is then an error.
	StripConversion bool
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
	// CacheLag is how long the program may take to act on what its cache has acknowledged. Zero means 100ms.
	CacheLag time.Duration
	// Source has the patterns of the Go packages whose rejections count, for a `go run` command. Nil means the
	// program's own module, and an empty list none. An engine is given the patterns only if it is to read them.
	Source []string

	// URL is the https address of a running webhook, whose certificate the
	// authority in CAFile signed.
	URL    string
	CAFile string

	// Handler serves the registrations' paths.
	Handler http.Handler

	// DryRun is what a webhook that declares NoneOnDryRun is told of a request, which to the server is
	// always a dry run; a call of one is an error while this is nil. The others are told that it is
	// real, unless this is true and the target has no such webhook.
	DryRun *bool
	// DenialCodes are the 5xx codes with which the webhook denies. Any other 5xx is a failure.
	DenialCodes []int
	// Concurrency is how many calls it is sent at once. Zero backs off when calls wait too long.
	Concurrency int
}

// Exemption names something that the suite does not test, and says why. Set one
// of Webhook, Policy and CRD.
type Exemption struct {
	Position
	// Webhook is the name of one webhook in a registration, Policy that of an
	// admission policy, and CRD that of a CRD, whose rules and upgrade are then not judged.
	Webhook, Policy, CRD string
	Reason               string
}

func (e Exemption) names(enforcer Enforcer) bool {
	switch {
	case enforcer.Kind.isWebhook():
		return e.Webhook == enforcer.Name
	case enforcer.Kind.isPolicy():
		return e.Policy == enforcer.Name
	}
	return e.CRD == enforcer.Name
}
