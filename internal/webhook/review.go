package webhook

import (
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
)

// Keys in the requester's extra information, by which the relay knows a request.
const (
	// TraceKey holds the ID of a [Trace].
	TraceKey = "unhook/trace"
	// ProbeKey marks a request that unhook makes for its own ends.
	ProbeKey = "unhook/probe"
)

// Values under [ProbeKey].
const (
	// SystemProbe marks a request that no rule of the target may touch.
	SystemProbe = "system"
	// TraceProbe starts the value on a repeated request, which only policies need judge.
	TraceProbe = "trace"
)

// review is what the API server asks. An AdmissionReview has the same fields in v1 and
// v1beta1, and of a ConversionReview nothing but the uid is read. The objects stay undecoded.
type review struct {
	metav1.TypeMeta
	Request admissionv1.AdmissionRequest `json:"request"`

	// body is the review as it came.
	body []byte
}

func readReview(reader io.Reader) (asked review, err error) {
	asked.body, err = io.ReadAll(reader)
	if err != nil {
		return review{}, err
	}

	err = json.Unmarshal(asked.body, &asked)
	return asked, err
}

func (v review) extra(key string) string { return strings.Join(v.Request.UserInfo.Extra[key], "") }

// asFromClient returns the review of the same request, had a client made it: without
// unhook's keys in the user's extra information, and a dry run only if dryRun says so.
func (v review) asFromClient(dryRun bool) review {
	v.Request.UserInfo.Extra = maps.Clone(v.Request.UserInfo.Extra)
	delete(v.Request.UserInfo.Extra, TraceKey)
	delete(v.Request.UserInfo.Extra, ProbeKey)
	if dryRun {
		return v
	}

	v.Request.DryRun = new(false)
	if options := jsonval.Object(v.Request.Options.Raw); options != nil {
		delete(options, "dryRun")
		v.Request.Options.Raw = jsonval.Encode(options)
	}
	return v
}

// bypasses reports whether the request is kept from a webhook of this kind. A repeat
// still goes to mutating webhooks, so that policies see the same object as before.
func (v review) bypasses(kind spec.EnforcerKind) bool {
	return v.extra(ProbeKey) == SystemProbe || (v.isRepeat() && kind == spec.ValidatingWebhook)
}

func (v review) isRepeat() bool { return strings.HasPrefix(v.extra(ProbeKey), TraceProbe) }

// allow answers in place of the webhook.
func (v review) allow(warnings ...string) []byte {
	return v.respond(admissionv1.AdmissionResponse{Allowed: true, Warnings: warnings})
}

func (v review) respond(response admissionv1.AdmissionResponse) []byte {
	response.UID = v.Request.UID
	answer, _ := json.Marshal(admissionv1.AdmissionReview{ // API types always marshal
		TypeMeta: metav1.TypeMeta{APIVersion: v.APIVersion, Kind: "AdmissionReview"}, Response: &response,
	})
	return answer
}

// patchOperation is one step of a JSON patch.
type patchOperation struct {
	Op, Path string
	Value    json.RawMessage
}

// changesObject reports whether a webhook's patch does anything of substance.
func changesObject(patch []byte) bool {
	var operations []patchOperation
	if json.Unmarshal(patch, &operations) != nil {
		return false // there is no patch, or the server will refuse it
	}

	return slices.ContainsFunc(operations, func(o patchOperation) bool { return o.Op != "test" && !o.addsEmptyValue() })
}

// addsEmptyValue knows what a round trip through Go types adds, such as "creationTimestamp": null.
func (o patchOperation) addsEmptyValue() bool {
	value := string(o.Value)
	return o.Op == "add" && (value == "null" || (o.Path == "/status" && value == "{}"))
}
