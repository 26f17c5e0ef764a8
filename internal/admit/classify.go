package admit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// Each pattern is anchored, since an object's own text is quoted further on.
var (
	webhookDenial  = regexp.MustCompile(`(?s)^admission webhook "[^"]*" denied the request(?:: (.*)| without explanation)$`)
	webhookFailure = regexp.MustCompile(`(?s)^Internal error occurred: (?:failed calling webhook|admission webhook)`)
	policyDenial   = regexp.MustCompile(`(?s)^ValidatingAdmissionPolicy '[^']*' (?:with binding '[^']*' )?denied request: (.*)$`)
	mutationDenial = regexp.MustCompile(`(?s)^policy (?:'[^']*'|"[^"]*") (?:with binding '[^']*' )?denied request: (.*)$`)
	undecodable    = regexp.MustCompile(`(?s)^\S+ in version "[^"]*" cannot be handled as a \S+: (.*)$`)
	unknownField   = regexp.MustCompile(`(?:unknown|duplicate) field "((?:[^"\\]|\\.)*)"`)
	relayAddress   = regexp.MustCompile(`Post "https://[^"]*": `)
)

// Status returns the status of a response that is no success.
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

// OK reports whether the call was accepted.
func (r Response) OK() bool { return r.Code >= http.StatusOK && r.Code < http.StatusMultipleChoices }

func (a *Asker) classify(call Call, response Response) spec.Outcome {
	outcome := spec.Outcome{Verdict: spec.Accepted}
	mask := maskGeneratedName(call.Object)
	if !response.OK() {
		outcome = a.refusal(call, response)
	} else if call.Operation != spec.Delete && !call.Preparing {
		if outcome.Stored = withoutGenerated(response.Body); call.Object.Name == "" {
			outcome.Stored = json.RawMessage(mask(string(outcome.Stored)))
		}
	}
	if outcome.Verdict == spec.Errored {
		outcome.TimedOut = response.Code == http.StatusGatewayTimeout
		return outcome
	}
	if outcome.Layer != spec.LayerDecode && outcome.Layer != spec.LayerSchema {
		for _, failure := range response.Policies.Failures {
			if failure.Crashed && !failure.Denies {
				outcome.Errors = append(outcome.Errors, policyCause(failure))
			}
		}
	}
	outcome.Message = mask(outcome.Message)
	for i, cause := range outcome.Errors {
		outcome.Errors[i].Message = mask(cause.Message)
		outcome.Crashed = outcome.Crashed || cause.Crashed
	}
	outcome.Errors = sortCauses(outcome.Errors)
	for _, warning := range response.Warnings {
		outcome.Warnings = append(outcome.Warnings, mask(warning))
	}
	slices.Sort(outcome.Warnings)
	return outcome
}

// refusal tells a rejection from a failure. Whatever it does not know for a
// rejection is an error.
func (a *Asker) refusal(call Call, response Response) spec.Outcome {
	status := response.Status()
	rejected := func(layer spec.Layer, causes []spec.Cause) spec.Outcome {
		return spec.Outcome{Verdict: spec.Rejected, Layer: layer, Message: status.Message, Errors: causes}
	}
	var first string
	if len(status.Details.Causes) > 0 && status.Details.Causes[0].Field == "" {
		first = status.Details.Causes[0].Message
	}
	denial := webhookDenial.FindStringSubmatch(status.Message)
	switch {
	case webhookFailure.MatchString(status.Message):
		return Errored(failure{spec.FaultWebhook, relayAddress.ReplaceAllString(status.Message, "")})
	case denial != nil && (response.Code >= http.StatusInternalServerError || strings.HasPrefix(denial[1], "panic: ")):
		return Errored(failure{spec.FaultWebhook, status.Message})
	case denial != nil && len(response.Webhooks.Denials) > 1:
		return webhookRefusals(response.Webhooks.Denials)
	case denial != nil:
		return rejected(spec.LayerWebhook, webhookCauses(denial[1], status.Details.Causes))
	case response.Code >= http.StatusInternalServerError:
	case policyDenial.MatchString(first) || mutationDenial.MatchString(first):
		return policyRefusal(status, response.Policies)
	case response.Code == http.StatusBadRequest && undecodable.MatchString(status.Message):
		return rejected(spec.LayerDecode, decodeCauses(undecodable.FindStringSubmatch(status.Message)[1]))
	case response.Code == http.StatusUnprocessableEntity && len(status.Details.Causes) > 0 && status.Details.Kind == call.Object.Resource.Kind:
		layer, causes, message := a.rules.sortOut(call, status)
		status.Message = message
		return rejected(layer, causes)
	case response.Code == http.StatusBadRequest || response.Code == http.StatusRequestEntityTooLarge:
		return Errored(failure{spec.FaultCase, status.Message})
	}
	return Errored(failure{spec.FaultServer, status.Message})
}

// webhookRefusals joins several webhooks' denials, of which the server tells one at random.
func webhookRefusals(denials []webhook.Denial) spec.Outcome {
	outcome := spec.Outcome{Verdict: spec.Rejected, Layer: spec.LayerWebhook}
	for _, denial := range denials {
		text := cmp.Or(denial.Message, string(denial.Reason))
		outcome.Message = cmp.Or(outcome.Message, fmt.Sprintf("admission webhook %q denied the request: %s", denial.Webhook, text))
		outcome.Errors = append(outcome.Errors, webhookCauses(text, cmp.Or(denial.Details, &metav1.StatusDetails{}).Causes)...)
	}
	return outcome
}

// IsMisconfigured reports whether a policy's message says that it could not be configured.
func IsMisconfigured(text string) bool {
	return strings.HasPrefix(text, "failed to configure ") || strings.HasPrefix(text, "compilation error")
}

func policyText(message string) (string, bool) {
	for _, pattern := range []*regexp.Regexp{policyDenial, mutationDenial} {
		if parts := pattern.FindStringSubmatch(message); parts != nil {
			return parts[1], true
		}
	}
	return "", false
}

var policyCrash = regexp.MustCompile(`(?s)^\[?(?:expression '.*' resulted in error: |failed messageExpression|compilation error|` +
	`validation failed due to running out of cost budget|runtime cost could not be calculated|unexpected internal error|valueExpression )`)

func policyRefusal(status metav1.Status, trace PolicyTrace) spec.Outcome {
	outcome := spec.Outcome{Verdict: spec.Rejected, Layer: spec.LayerPolicy, Message: status.Message}
	first := status.Details.Causes[0].Message
	mutating := mutationDenial.MatchString(first)
	for _, cause := range status.Details.Causes {
		text, _ := policyText(cause.Message)
		if IsMisconfigured(text) {
			return Errored(failure{spec.FaultServer, cause.Message})
		}
		// A mutating policy has no way to deny but to fail.
		outcome.Errors = append(outcome.Errors, policyCause(PolicyFailure{Message: text, Crashed: mutating || policyCrash.MatchString(text)}))
	}
	denials := slices.DeleteFunc(slices.Clone(trace.Failures), func(f PolicyFailure) bool { return !f.Denies })
	if mutating || len(denials) == 0 {
		return outcome
	}
	// The server names one failing policy at random. Name the first, as it might have.
	outcome.Message = strings.TrimSuffix(status.Message, first) +
		fmt.Sprintf("ValidatingAdmissionPolicy '%s' with binding '%s' denied request: %s", denials[0].Policy, denials[0].Binding, denials[0].Message)
	for _, denial := range denials {
		outcome.Errors = append(outcome.Errors, policyCause(denial))
	}
	return outcome
}

func policyCause(failure PolicyFailure) spec.Cause {
	if failure.Crashed {
		return spec.Cause{Message: failure.Message, Crashed: true}
	}
	return withField(spec.Cause{Message: failure.Message})
}

func decodeCauses(text string) []spec.Cause {
	var causes []spec.Cause
	if strings.HasPrefix(text, "strict decoding error: ") {
		for _, unknown := range unknownField.FindAllStringSubmatch(text, -1) {
			causes = append(causes, spec.Cause{Field: unknown[1], Message: "strict decoding error: " + unknown[0]})
		}
	}
	if causes == nil {
		return []spec.Cause{{Message: text}}
	}
	return causes
}

// PassedTheCRD reports whether a call got as far as the validating policies.
func (r Response) PassedTheCRD() bool {
	return r.OK() || r.DeniedByPolicy() || webhookDenial.MatchString(r.Status().Message)
}

// DeniedByPolicy reports whether a validating policy denied a call.
func (r Response) DeniedByPolicy() bool {
	if r.OK() {
		return false
	}
	causes := r.Status().Details.Causes
	return len(causes) > 0 && policyDenial.MatchString(causes[0].Message)
}
