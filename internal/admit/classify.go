package admit

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/spec"
)

// classify reads a response. Equal requests give equal outcomes: what a server
// makes up is masked, and what it lists in random order is sorted.
func (a *Asker) classify(call Call, response Response) spec.Outcome {
	outcome := spec.Outcome{Verdict: spec.Accepted}
	if !response.OK() {
		outcome = a.refusal(call, response)
	}
	if outcome.Verdict == spec.Errored {
		outcome.TimedOut = response.Code == http.StatusGatewayTimeout
		return outcome
	}

	if response.OK() && call.Operation != spec.Delete && !call.Preparing {
		outcome.Stored = resultOf(call, response.Body)
	}
	outcome.StoredOld, outcome.PatchDiffers = call.StoredOld, call.PatchDiffers
	if outcome.Layer.ReachedRules() {
		outcome.Errors = append(outcome.Errors, ignoredCrashes(response.Policies)...)
	}
	outcome.Crashed = slices.ContainsFunc(outcome.Errors, func(cause spec.Cause) bool { return cause.Crashed })
	outcome.Warnings = append(outcome.Warnings, response.Warnings...)

	if call.Object.Name == "" {
		outcome = masked(outcome, generatedNameMask(call.Object))
	}
	outcome.Errors = sortCauses(outcome.Errors)
	slices.Sort(outcome.Warnings)
	return outcome
}

// masked returns the outcome with mask applied to each of its texts.
func masked(outcome spec.Outcome, mask func(string) string) spec.Outcome {
	outcome.Message = mask(outcome.Message)
	if outcome.Stored != nil {
		outcome.Stored = json.RawMessage(mask(string(outcome.Stored)))
	}

	for i, cause := range outcome.Errors {
		outcome.Errors[i].Message = mask(cause.Message)
	}
	for i, warning := range outcome.Warnings {
		outcome.Warnings[i] = mask(warning)
	}
	return outcome
}

// refusal tells a rejection from a failure. Whatever it does not know for a
// rejection is an error.
func (a *Asker) refusal(call Call, response Response) spec.Outcome {
	status := response.Status()
	ownKind := cmp.Or(subresource.Of(call.Subresource).Kind, call.Object.Resource.Kind)
	hasOwnCauses := len(status.Details.Causes) > 0 &&
		(status.Details.Kind == call.Object.Resource.Kind || status.Details.Kind == ownKind)

	if outcome, refused := patchRefusal(call, response); refused {
		return outcome
	}

	switch code := response.Code; {
	case webhookFailure.MatchString(status.Message):
		return errored(spec.FaultWebhook, relayAddress.ReplaceAllString(status.Message, ""))
	case webhookDenial.MatchString(status.Message):
		return webhookRefusal(response, status)
	case code < http.StatusInternalServerError && isPolicyRefusal(status):
		return a.policyRefusal(status, response.Policies)
	case code == http.StatusBadRequest && undecodable.MatchString(status.Message):
		complaint := undecodable.FindStringSubmatch(status.Message)[1]
		return rejected(spec.LayerDecode, status.Message, decodeCauses(complaint))
	case code == http.StatusUnprocessableEntity && hasOwnCauses:
		return a.rules.refusal(call, status)
	case call.Subresource != "" && (status.Message == noSuchPath || code == http.StatusMethodNotAllowed):
		return Errored(lacksSubresource(call.Object.Resource, call.Subresource))
	case code == http.StatusBadRequest || code == http.StatusRequestEntityTooLarge:
		return errored(spec.FaultCase, status.Message)
	case response.forbiddenByServer():
		return errored(spec.FaultServer, status.Message+
			"; the server itself refused this, and no rule under test did, so mend the case or its given objects")
	default:
		return errored(spec.FaultServer, status.Message)
	}
}

func rejected(layer spec.Layer, message string, causes []spec.Cause) spec.Outcome {
	return spec.Outcome{Verdict: spec.Rejected, Layer: layer, Message: message, Errors: causes}
}

// decodeCauses returns a cause for each unknown or repeated field, or else the decoder's complaint.
func decodeCauses(complaint string) []spec.Cause {
	var causes []spec.Cause
	if strings.HasPrefix(complaint, strictDecoding) {
		for _, unknown := range unknownField.FindAllStringSubmatch(complaint, -1) {
			causes = append(causes, spec.Cause{Field: unknown[1], Message: strictDecoding + unknown[0]})
		}
	}

	if causes == nil {
		return []spec.Cause{{Message: complaint}}
	}
	return causes
}
