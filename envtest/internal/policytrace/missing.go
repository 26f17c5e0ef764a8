package policytrace

import (
	"errors"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/jsonval"
)

// paramsMissing ends the repeats of a call with a denial by parameterNotFoundAction: Deny. The server
// looks for parameters before it tests the mode, so no repeat could get past that denial.
type paramsMissing struct{ response admit.Response }

func (e paramsMissing) Error() string { return e.response.Status().Message }

// checkParams returns a [paramsMissing] for such a denial, worded as the target's own policy would have it.
func (t *Tracer) checkParams(response admit.Response) error {
	for _, cause := range response.Status().Details.Causes {
		denial := cause.Message
		if parts := copyDenial.FindStringSubmatch(denial); parts != nil && len(t.copies) > 0 {
			denial = t.copies[indexIn(t.copies, parts[1])].read(parts[2]).Denial()
		}

		// The server lists every mutating policy that failed, so the target's is beside any copy of it.
		if !admit.LacksParams(denial) || strings.HasPrefix(denial, "policy 'unhook.") {
			continue
		}

		status := response.Status()
		status.Message, status.Details.Causes = denial, []metav1.StatusCause{{Message: denial}}
		response.Body = jsonval.Encode(status)
		response.Warnings = slices.DeleteFunc(response.Warnings, reachWarning.MatchString)
		return paramsMissing{response}
	}
	return nil
}

// orMissingParams turns a [paramsMissing] back into the answer that it is.
func orMissingParams(response admit.Response, err error) (admit.Response, error) {
	if missing, ok := errors.AsType[paramsMissing](err); ok {
		return missing.response, nil
	}
	return response, err
}
