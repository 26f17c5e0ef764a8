package admit

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// webhookError returns the outcome of a request on which the relay saw a call fail.
func webhookError(failed error) spec.Outcome {
	if errors.Is(failed, webhook.ErrChooseDryRun) {
		return errored(spec.FaultTarget, failed.Error())
	}

	outcome := errored(spec.FaultWebhook, failed.Error())
	outcome.TimedOut = errors.Is(failed, webhook.ErrNoAnswer)
	return outcome
}

func webhookRefusal(response Response, status metav1.Status) spec.Outcome {
	text := webhookDenial.FindStringSubmatch(status.Message)[1]

	switch {
	case response.Code >= http.StatusInternalServerError || strings.HasPrefix(text, recoveredPanic):
		return errored(spec.FaultWebhook, status.Message)
	case len(response.Webhooks.Denials) > 1:
		return joinDenials(response.Webhooks.Denials)
	default:
		return rejected(spec.LayerWebhook, status.Message, webhookCauses(text, status.Details.Causes))
	}
}

// joinDenials joins several webhooks' denials, of which the server tells one at random.
func joinDenials(denials []webhook.Denial) spec.Outcome {
	textOf := func(denial webhook.Denial) string { return cmp.Or(denial.Message, string(denial.Reason)) }

	var causes []spec.Cause
	for _, denial := range denials {
		details := cmp.Or(denial.Details, &metav1.StatusDetails{})
		causes = append(causes, webhookCauses(textOf(denial), details.Causes)...)
	}

	message := fmt.Sprintf("admission webhook %q denied the request: %s", denials[0].Webhook, textOf(denials[0]))
	return rejected(spec.LayerWebhook, message, causes)
}
