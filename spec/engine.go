package spec

import (
	"context"
	"errors"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
)

// Engine runs targets.
type Engine interface {
	// Start returns once the target's rules are enforced. ctx bounds only the start.
	Start(ctx context.Context, target Target) (Server, error)
}

// Server is a running target.
type Server interface {
	// Ask makes a request, and leaves nothing of it behind. It is safe for concurrent use.
	Ask(ctx context.Context, request Request) Outcome
	// Setup says what is running.
	Setup() Setup
	// Close ends every process that Start began.
	Close() error
}

// Errors that Start may wrap.
var (
	// ErrRefused means that the server refused a CRD or a policy.
	ErrRefused = errors.New("refused")
	// ErrNotServed means that this version of Kubernetes lacks an API that the target needs.
	ErrNotServed = errors.New("not served")
)

// Setup describes a running target.
type Setup struct {
	Engine string `json:"engine,omitempty"`
	// Kubernetes is the version that the engine speaks for, such as 1.34.3.
	Kubernetes string `json:"kubernetes,omitempty"`
	// FeatureGates are those that had to be turned on, as a cluster of that version must.
	FeatureGates []string `json:"featureGates,omitempty"`
	// RuntimeConfig are the API versions that had to be turned on with them, as --runtime-config takes them.
	RuntimeConfig []string   `json:"runtimeConfig,omitempty"`
	Enforcers     []Enforcer `json:"enforcers,omitempty"`
	// CRDs are those of the manifests.
	CRDs []CRD `json:"-"`
	// Skipped names the manifests that admission does not need.
	Skipped []string `json:"skipped,omitempty"`
	// Findings are the faults seen in the manifests.
	Findings []Finding `json:"-"`
	// Source is how an engine tells the runner what it read of [Webhook.Source].
	Source gosource.Source `json:"-"`
}

// EnforcerKind is a mechanism of admission.
type EnforcerKind string

// The kinds of enforcer.
const (
	ValidatingWebhook EnforcerKind = "validating webhook"
	MutatingWebhook   EnforcerKind = "mutating webhook"
	ValidatingPolicy  EnforcerKind = "validating policy"
	MutatingPolicy    EnforcerKind = "mutating policy"
	// CRDRules stands for the CEL rules of one CRD. No calls are counted for it.
	CRDRules EnforcerKind = "CRD rules"
)

func (k EnforcerKind) isWebhook() bool { return k == ValidatingWebhook || k == MutatingWebhook }
func (k EnforcerKind) isPolicy() bool  { return k == ValidatingPolicy || k == MutatingPolicy }

func (k EnforcerKind) mutates() bool { return k == MutatingWebhook || k == MutatingPolicy }

// Enforcer is a webhook, a policy, or the rules of a CRD.
type Enforcer struct {
	Position
	Kind EnforcerKind `json:"kind"`
	Name string       `json:"name"`
	// Scopes are the requests that it is registered for. Wildcards are expanded
	// over the target's CRDs. A policy with no binding has none.
	Scopes []Scope `json:"scopes,omitempty"`
	// Advisory marks a validating policy of which no binding denies.
	Advisory bool `json:"advisory,omitempty"`
	// AdvisoryScopes are those of its scopes that only bindings weaker than its others match, as in a staged rollout.
	AdvisoryScopes []Scope `json:"-"`
	// Kinds are those that its scopes name, such as Kiln.pottery.example.com. It is
	// empty if a scope names a resource that the target does not know, as a typo does.
	Kinds []string `json:"-"`
	// Registration names a webhook's configuration, since two of those may hold webhooks of one name.
	Registration string `json:"-"`
	// Selectors describe what makes it pass over requests in its scopes, such as "objectSelector tier=gold".
	Selectors []string `json:"selectors,omitempty"`
	// AuditKeys are those of a policy's auditAnnotations.
	AuditKeys []string `json:"auditKeys,omitempty"`
}

// Scope is one operation on one resource.
type Scope struct {
	Operation Operation `json:"operation"`
	Group     string    `json:"group"`
	Version   string    `json:"version"`
	// Resource is a plural, with any subresource: widgets or widgets/status.
	Resource string `json:"resource"`
}

// String returns such as "UPDATE example.com/v1 widgets/status".
func (s Scope) String() string {
	return string(s.Operation) + " " + strings.TrimPrefix(s.Group+"/"+s.Version, "/") + " " + s.Resource
}

// Split returns the two parts of Resource, such as "widgets" and "status".
func (s Scope) Split() (resource, subresource string) {
	resource, subresource, _ = strings.Cut(s.Resource, "/")
	return resource, subresource
}

// within reports whether s is among the requests of pattern, which may have wildcards.
func (s Scope) within(pattern Scope) bool {
	meets := func(have, want string) bool { return want == "*" || want == have }
	resource, subresource := s.Split()
	wantResource, wantSubresource := pattern.Split()

	return s.Operation == pattern.Operation && meets(s.Group, pattern.Group) && meets(s.Version, pattern.Version) &&
		meets(resource, wantResource) && meets(subresource, wantSubresource)
}

// Call says that a request reached a webhook or a policy.
type Call struct {
	Kind  EnforcerKind
	Name  string
	Scope Scope
	// Changed says that a mutating webhook changed the object.
	Changed bool
	// Objected says that a webhook denied the request, or warned.
	Objected bool
	// Registration is as in [Enforcer].
	Registration string
}
