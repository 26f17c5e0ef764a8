package admit

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// Admin makes the requests of a case that names no user.
var Admin = spec.User{Name: "admin", Groups: []string{"system:masters", "system:authenticated"}}

// Call is one dry-run request.
type Call struct {
	Operation       spec.Operation
	Subresource     string
	Object          Object
	User            *spec.User
	FieldValidation string
	// Trace and Probe go in the requester's extra information; see package webhook.
	Trace, Probe string
	// Preparing says that this is not the call under test, so that only its verdict
	// and object matter. Given says that it creates a given object, which may exist.
	Preparing, Given bool
}

// Path returns the path of the object, or of its collection if name is empty.
func (o Object) Path(name string) string {
	path := "/apis/" + o.Resource.Group + "/" + o.Resource.Version
	if o.Resource.Group == "" {
		path = "/api/" + o.Resource.Version
	}
	if o.Namespace != "" {
		path += "/namespaces/" + o.Namespace
	}
	if path += "/" + o.Resource.Resource; name != "" {
		path += "/" + url.PathEscape(name)
	}
	return path
}

// Request returns the call as a request to the server at base, made by Admin.
func (c Call) Request(ctx context.Context, base string) (*http.Request, error) {
	method, path, body := http.MethodPut, c.Object.Path(c.Object.Name), c.Object.JSON
	switch {
	case c.Operation == spec.Create:
		method, path = http.MethodPost, c.Object.Path("")
	case c.Operation == spec.Delete:
		method, body = http.MethodDelete, nil
	case c.Subresource != "":
		path += "/" + c.Subresource
	}
	request, err := http.NewRequestWithContext(ctx, method, base+path+"?dryRun=All&fieldValidation="+url.QueryEscape(c.FieldValidation), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}, "User-Agent": {"unhook"}}
	if c.User == nil && c.Trace == "" && c.Probe == "" {
		return request, nil
	}
	user := Admin
	if c.User != nil {
		user = *c.User
	}
	request.Header.Set(authenticationv1.ImpersonateUserHeader, user.Name)
	if len(user.Groups) > 0 {
		request.Header[authenticationv1.ImpersonateGroupHeader] = slices.Clone(user.Groups)
	}
	for key, value := range map[string]string{webhook.TraceKey: c.Trace, webhook.ProbeKey: c.Probe} {
		if value != "" {
			request.Header.Set(authenticationv1.ImpersonateUserExtraHeaderPrefix+url.PathEscape(key), value)
		}
	}
	return request, nil
}

// Response is the server's answer to a call.
type Response struct {
	Code     int
	Body     json.RawMessage
	Warnings []string
	Policies PolicyTrace
	Webhooks webhook.Summary
}

// NewResponse reads an HTTP answer.
func NewResponse(code int, header http.Header, body []byte) Response {
	response := Response{Code: code, Body: body}
	warnings, _ := utilnet.ParseWarningHeaders(header["Warning"]) // the server writes only sound ones
	for _, warning := range warnings {
		response.Warnings = append(response.Warnings, warning.Text)
	}
	return response
}

// PolicyTrace is what the policies did with a call, which the answer does not tell.
type PolicyTrace struct {
	// Reached has no scopes.
	Reached []spec.Call
	// Failures are in the order of the policies' names, and of their validations.
	Failures []PolicyFailure
}

// Reach notes a policy, once.
func (t *PolicyTrace) Reach(kind spec.EnforcerKind, name string) {
	if call := (spec.Call{Kind: kind, Name: name}); !slices.Contains(t.Reached, call) {
		t.Reached = append(t.Reached, call)
	}
}

// PolicyFailure is a validation that failed, or an expression that crashed.
type PolicyFailure struct {
	Policy, Binding string
	Message         string
	Crashed         bool
	// Denies is false under a binding that only warns or audits, and for an ignored crash.
	Denies bool
}
