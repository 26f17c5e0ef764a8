package spec

import (
	"encoding/json"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// Verdict is a target's answer.
type Verdict string

// The verdicts. Errored means that no answer could be had; it never counts as a
// rejection, nor as an acceptance.
const (
	Accepted Verdict = "accepted"
	Rejected Verdict = "rejected"
	Errored  Verdict = "error"
)

// Layer is the stage that rejected a request.
type Layer string

// The layers. A rejection by LayerDecode or LayerSchema reached no webhook or policy.
const (
	LayerDecode  Layer = "decode"
	LayerSchema  Layer = "schema"
	LayerCEL     Layer = "cel"
	LayerWebhook Layer = "webhook"
	LayerPolicy  Layer = "policy"
)

// ReachedRules reports whether a request that ended at l got past the schema,
// to the rules under test. So did an accepted one, whose layer is empty.
func (l Layer) ReachedRules() bool { return l != LayerDecode && l != LayerSchema }

// Fault is why an outcome is an error.
type Fault string

// The faults.
const (
	// FaultTarget is a target that did not start, or a run that was stopped.
	FaultTarget Fault = "target"
	// FaultCase is a request that cannot be made, such as one whose old object is refused.
	FaultCase Fault = "case"
	// FaultWebhook is a webhook that died, hung, panicked or answered nonsense.
	FaultWebhook Fault = "webhook"
	// FaultServer is the API server's own failure, or a policy that it could not configure.
	FaultServer Fault = "server"
)

// Outcome is what one target did with one request.
type Outcome struct {
	Verdict Verdict `json:"verdict"`
	Layer   Layer   `json:"layer,omitempty"`
	Fault   Fault   `json:"fault,omitempty"`
	// TimedOut says that the error is the server's or a webhook's time limit.
	TimedOut bool `json:"-"`
	// Retried says that this is the answer to a second try. RetryReason
	// says why, in a sentence; it is empty if the first timed out.
	Retried     bool   `json:"-"`
	RetryReason string `json:"-"`
	// Crashed says that a CEL expression failed to evaluate.
	Crashed bool `json:"crashed"`
	// Message is the server's whole message.
	Message string `json:"message,omitempty"`
	// Errors are the causes of a rejection, and any crashes.
	Errors   []Cause  `json:"errors,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Stored is the accepted object, less what the server generates.
	Stored json.RawMessage `json:"stored,omitempty"`
	// StoredOld is as Stored, of the old object as admission left it. A legacy one has none.
	StoredOld json.RawMessage `json:"-"`
	// AuditKeys are the keys of the audit annotations that webhooks gave, in order.
	AuditKeys []string `json:"auditKeys,omitempty"`
	// DependsOnOrder says how the answer changes with the order of the mutating
	// policies, which a server does not fix. It is empty if the answer does not.
	DependsOnOrder string `json:"dependsOnOrder,omitempty"`
	// PatchDiffers says of an update by [MethodReplace] that a patch would have sent
	// another object, since the stored one has defaults that the request lacks.
	PatchDiffers bool `json:"-"`
	// Calls are the webhooks and policies that the request reached.
	Calls []Call `json:"-"`
	// Trail is how an engine tells the runner what the request ran in the webhook's source, if that was read.
	Trail *gosource.Trail `json:"-"`
}

// Answered reports whether the target accepted or rejected the request.
func (o Outcome) Answered() bool { return o.Verdict == Accepted || o.Verdict == Rejected }

func (o Outcome) crashes() []Cause {
	return lists.Filter(o.Errors, func(cause Cause) bool { return cause.Crashed })
}

// Cause is one reason for a rejection.
type Cause struct {
	Field   string `json:"field,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message"`
	// Crashed says that this is an expression's failure, not its judgement.
	Crashed bool `json:"crashed,omitempty"`
}

// String returns "field: message".
func (c Cause) String() string {
	if c.Field == "" {
		return c.Message
	}
	return c.Field + ": " + c.Message
}

// says looks for text in the message. Text may start in the field, as a policy's
// message does, but the field alone is no match.
func (c Cause) says(text string) bool {
	return strings.Contains(c.Message, text) || (strings.Contains(text, ": ") && strings.Contains(c.String(), text))
}
