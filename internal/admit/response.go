package admit

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// Response is the server's answer to a call. Its JSON form is that of the responses in testdata.
type Response struct {
	Code     int
	Body     json.RawMessage
	Warnings []string        `json:",omitempty"`
	Policies PolicyTrace     `json:",omitzero"`
	Webhooks webhook.Summary `json:"-"`
}

// PolicyTrace is what the policies did with a call, which the answer does not tell.
type PolicyTrace struct {
	// Reached has no scopes.
	Reached []spec.Call `json:"-"`
	// Failures are in the order of the policies' names, and of their validations.
	Failures []PolicyFailure
	// DependsOnOrder is as in [spec.Outcome].
	DependsOnOrder string `json:",omitempty"`
}

// PolicyFailure is a validation that failed, or an expression that crashed.
type PolicyFailure struct {
	Policy, Binding string
	Message         string
	Crashed         bool
	// Denies is false under a binding that only warns or audits, and for an ignored crash.
	Denies bool
}

// Reach notes a policy, once.
func (t *PolicyTrace) Reach(kind spec.EnforcerKind, name string) {
	call := spec.Call{Kind: kind, Name: name}
	if !slices.Contains(t.Reached, call) {
		t.Reached = append(t.Reached, call)
	}
}

// NewResponse reads an HTTP answer.
func NewResponse(code int, header http.Header, body []byte) Response {
	response := Response{Code: code, Body: body}

	warnings, _ := utilnet.ParseWarningHeaders(header["Warning"]) // the server writes only valid ones
	for _, warning := range warnings {
		response.Warnings = append(response.Warnings, warning.Text)
	}
	return response
}

// OK reports whether the call was accepted.
func (r Response) OK() bool { return r.Code >= http.StatusOK && r.Code < http.StatusMultipleChoices }

// Status returns the status of a response that is no success. Its Details are never nil.
func (r Response) Status() metav1.Status {
	var status metav1.Status
	if json.Unmarshal(r.Body, &status) != nil || status.Kind != "Status" {
		status = metav1.Status{Message: fmt.Sprintf("HTTP %d: %.200s", r.Code, strings.TrimSpace(string(r.Body)))}
	}

	if status.Details == nil {
		status.Details = &metav1.StatusDetails{}
	}
	return status
}

// PassedTheCRD reports whether a call got as far as the validating policies.
func (r Response) PassedTheCRD() bool { return r.OK() || r.DeniedByPolicy() || r.DeniedByWebhook() }

// DeniedByWebhook reports whether the status code is a webhook's choice, and not the server's.
func (r Response) DeniedByWebhook() bool {
	return !r.OK() && webhookDenial.MatchString(r.Status().Message)
}

// DeniedByPolicy reports whether a validating policy denied a call.
func (r Response) DeniedByPolicy() bool {
	return !r.OK() && policyDenial.MatchString(leadingCause(r.Status()))
}

// forbiddenByServer reports whether one of the server's built-in admission plugins denied a call.
func (r Response) forbiddenByServer() bool {
	return r.Code == http.StatusForbidden && !r.DeniedByWebhook() && !isPolicyRefusal(r.Status())
}

// leadingCause returns the message of the first cause if that has no field, which is where a policy's denial is.
func leadingCause(status metav1.Status) string {
	if causes := status.Details.Causes; len(causes) > 0 && causes[0].Field == "" {
		return causes[0].Message
	}
	return ""
}
