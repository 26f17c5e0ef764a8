package admit

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// Admin makes the requests of a case that names no user.
var Admin = spec.User{Name: "admin", Groups: []string{"system:masters", "system:authenticated"}}

// UserAgent is how unhook names itself to a server, which takes the field manager from it.
const UserAgent = "unhook"

// Call is one dry-run request.
type Call struct {
	Operation       spec.Operation
	Subresource     string
	Object          Object
	User            *spec.User
	FieldValidation string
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
	method, path, body := http.MethodPut, c.Object.Path(c.Object.Name), c.Object.JSON
	switch {
	case c.Operation == spec.Create:
		method, path = http.MethodPost, c.Object.Path("")
	case c.Operation == spec.Delete:
		method, body = http.MethodDelete, nil
	case c.Subresource != "":
		path += "/" + c.Subresource
	}

	address := base + path + "?dryRun=All&fieldValidation=" + url.QueryEscape(c.FieldValidation)
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}

	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json"}, "User-Agent": {UserAgent},
	}
	if c.User != nil || c.Trace != "" || c.Probe != "" {
		c.impersonate(request.Header)
	}
	return request, nil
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
