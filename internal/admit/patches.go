package admit

import (
	"net/http"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// patchRefusal reads the refusals that only a patch or an apply can get. They all come before admission.
func patchRefusal(call Call, response Response) (spec.Outcome, bool) {
	if call.httpMethod() != http.MethodPatch || response.DeniedByWebhook() {
		return spec.Outcome{}, false
	}

	status := response.Status()
	causes := status.Details.Causes

	switch {
	case len(causes) > 0 && causes[0].Type == metav1.CauseTypeFieldManagerConflict:
		return rejected(spec.LayerSchema, status.Message, lists.Map(causes, conflictCause)), true

	case untypedApply.MatchString(status.Message):
		return applyRefusal(untypedApply.FindStringSubmatch(status.Message)[1]), true

	case call.Method == spec.MethodApply && response.Code == http.StatusInternalServerError &&
		strings.HasSuffix(status.Message, unconvertedScale):
		return errored(spec.FaultCase,
			"a server cannot apply to the scale of a custom resource; use `method: patch`: "+status.Message), true

	case response.Code != http.StatusUnprocessableEntity:

	case status.Message == inapplicablePatch:
		// Whether it applies may rest on a default, so this is an answer. As a typo, it must be named to pass.
		const message = "the patch does not apply to the stored object"
		return rejected(spec.LayerDecode, message, []spec.Cause{{Message: message}}), true

	case status.Details.Kind == "" && len(causes) == 1 && undecodablePatch.MatchString(causes[0].Message):
		// The server's own message quotes the object, with all that it generated.
		complaint := undecodablePatch.FindStringSubmatch(causes[0].Message)[1]
		message := "the patched object cannot be decoded: " + complaint
		return rejected(spec.LayerDecode, message, decodeCauses(complaint)), true
	}
	return spec.Outcome{}, false
}

func conflictCause(conflict metav1.StatusCause) spec.Cause {
	conflict.Field = strings.TrimPrefix(conflict.Field, ".")
	return fromStatus(conflict)
}

// applyRefusal reads why an applied object does not fit the schema, which a server answers with a 500.
func applyRefusal(complaint string) spec.Outcome {
	var causes []spec.Cause
	layer := spec.LayerSchema

	for _, parts := range typeError.FindAllStringSubmatch(complaint, -1) {
		causes = append(causes, spec.Cause{Field: parts[1], Message: parts[2]})
		if parts[2] == undeclaredField {
			layer = spec.LayerDecode
		}
	}
	if causes == nil {
		causes = []spec.Cause{{Message: complaint}}
	}

	listed := strings.Join(lists.Map(sortCauses(causes), spec.Cause.String), "; ")
	return rejected(layer, "the applied object does not fit the schema: "+listed, causes)
}
