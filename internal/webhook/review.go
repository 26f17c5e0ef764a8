package webhook

import (
	"encoding/json"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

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

// review is what the relay reads of an AdmissionReview. It leaves the objects undecoded.
type review struct {
	APIVersion string `json:"apiVersion"`
	Request    struct {
		UID      types.UID `json:"uid"`
		UserInfo struct {
			Extra map[string][]string `json:"extra"`
		} `json:"userInfo"`
	} `json:"request"`
}

func (v review) extra(key string) string { return strings.Join(v.Request.UserInfo.Extra[key], "") }

// bypasses reports whether the request is kept from a webhook of this kind. A repeat
// still goes to mutating webhooks, so that policies see the same object as before.
func (v review) bypasses(kind spec.EnforcerKind) bool {
	probe := v.extra(ProbeKey)
	return probe == SystemProbe || (strings.HasPrefix(probe, TraceProbe) && kind == spec.ValidatingWebhook)
}

// allow answers in place of the webhook.
func (v review) allow(warnings ...string) []byte {
	answer, _ := json.Marshal(admissionv1.AdmissionReview{ // strings always marshal
		TypeMeta: metav1.TypeMeta{APIVersion: v.APIVersion, Kind: "AdmissionReview"},
		Response: &admissionv1.AdmissionResponse{UID: v.Request.UID, Allowed: true, Warnings: warnings},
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
