package admit

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// Admin makes the requests of a case that names no user.
var Admin = spec.User{Name: "admin", Groups: []string{"system:masters", "system:authenticated"}}

// UserAgent is how unhook names itself to a server, which takes the field manager from it.
const UserAgent = "unhook"

// owner is the field manager that applies the old object of an apply.
const owner = "unhook-owner"

// Call is one dry-run request.
type Call struct {
	Operation       spec.Operation
	Subresource     string
	Object          Object
	User            *spec.User
	FieldValidation string
	// Method is empty for a plain POST, PUT or DELETE. An apply with no Manager is by the old object's.
	Method  spec.Method
	Manager string
	// Body is sent in place of the object, if it is set. It is a patch, or such as a Scale.
	Body json.RawMessage
	// StoredOld and PatchDiffers are as in [spec.Outcome].
	StoredOld    json.RawMessage
	PatchDiffers bool
	// Trace and Probe go in the requester's extra information; see package webhook.
	Trace, Probe string
	// Preparing says that this is not the call under test, so that only its verdict and object matter.
	Preparing bool
	// Given says that the call creates a given object, which may exist.
	Given bool
}

// AsUpdate turns the create of a given object into an update of the one that exists at resourceVersion.
func (c Call) AsUpdate(resourceVersion string) Call {
	c.Operation, c.Given = spec.Update, false
	c.Object.JSON = jsonval.EditMetadata(c.Object.JSON, func(metadata map[string]json.RawMessage) {
		metadata["resourceVersion"] = quoted(resourceVersion)
		delete(metadata, "uid") // the server would take it for a precondition
	})
	return c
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

	path += "/" + o.Resource.Resource
	if name != "" {
		path += "/" + url.PathEscape(name)
	}
	return path
}

// Request returns the call as a request to the server at base, made by Admin.
func (c Call) Request(ctx context.Context, base string) (*http.Request, error) {
	address := base + c.path() + "?" + c.query().Encode()
	request, err := http.NewRequestWithContext(ctx, c.httpMethod(), address, bytes.NewReader(c.body()))
	if err != nil {
		return nil, err
	}

	request.Header = http.Header{
		"Content-Type": {c.contentType()}, "Accept": {"application/json"}, "User-Agent": {UserAgent},
	}
	if c.User != nil || c.Trace != "" || c.Probe != "" {
		c.impersonate(request.Header)
	}
	return request, nil
}

// Verbs returns what a user must be allowed, to make the call.
func (c Call) Verbs() []string {
	switch {
	case c.httpMethod() != http.MethodPatch:
		return []string{strings.ToLower(string(c.Operation))}
	case c.Operation == spec.Create:
		return []string{"patch", "create"}
	}
	return []string{"patch"}
}

func (c Call) httpMethod() string {
	switch {
	case c.Method == spec.MethodPatch || c.Method == spec.MethodApply:
		return http.MethodPatch
	case c.Operation == spec.Create:
		return http.MethodPost
	case c.Operation == spec.Delete:
		return http.MethodDelete
	}
	return http.MethodPut
}

func (c Call) path() string {
	switch {
	case c.Subresource != "":
		return c.Object.Path(c.Object.Name) + "/" + c.Subresource
	case c.httpMethod() == http.MethodPost:
		return c.Object.Path("")
	}
	return c.Object.Path(c.Object.Name)
}

func (c Call) query() url.Values {
	query := url.Values{"dryRun": {"All"}, "fieldValidation": {c.FieldValidation}}
	if c.Method == spec.MethodApply {
		query.Set("fieldManager", cmp.Or(c.Manager, owner))
		query.Set("force", strconv.FormatBool(c.Manager == ""))
	}
	return query
}

func (c Call) body() json.RawMessage {
	switch {
	case c.Operation == spec.Delete:
		return nil
	case c.Body != nil:
		return c.Body
	case c.Method == spec.MethodApply:
		return asApplied(c.Object.JSON)
	}
	return c.Object.JSON
}

func (c Call) contentType() string {
	switch {
	case c.Method == spec.MethodApply:
		return string(types.ApplyYAMLPatchType)
	case c.Method != spec.MethodPatch:
		return "application/json"
	case jsonval.IsJSONPatch(c.Body):
		return string(types.JSONPatchType)
	}
	return string(types.MergePatchType)
}

// impersonate names the call's user. Admin impersonates itself, since only so
// can a request carry extra information.
func (c Call) impersonate(header http.Header) {
	user := cmp.Or(c.User, &Admin)
	header.Set(authenticationv1.ImpersonateUserHeader, user.Name)
	if len(user.Groups) > 0 {
		header[authenticationv1.ImpersonateGroupHeader] = slices.Clone(user.Groups)
	}

	for key, value := range map[string]string{webhook.TraceKey: c.Trace, webhook.ProbeKey: c.Probe} {
		if value != "" {
			header.Set(authenticationv1.ImpersonateUserExtraHeaderPrefix+url.PathEscape(key), value)
		}
	}
}
