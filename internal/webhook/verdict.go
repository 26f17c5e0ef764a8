package webhook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	admissionv1beta1 "k8s.io/api/admission/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	webhookrequest "k8s.io/apiserver/pkg/admission/plugin/webhook/request"
	"k8s.io/client-go/rest"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/spec"
)

// recoveredPanic starts the denial of a controller-runtime webhook that panicked.
const recoveredPanic = "panic: "

// verdict is a webhook's answer.
type verdict struct {
	// body is for the API server.
	body []byte
	// response is nil for a conversion, and for a failure. If it denies, it has a Result.
	response *webhookrequest.AdmissionResponse
	// ran is what ran in the webhook's source, if that was counted.
	ran *gosource.Call
}

// ask sends the body that stands for a review, and checks the answer as the API server will. The server
// tells of one validating webhook at most, so what it would find wrong with another must be found here.
func (b *Backend) ask(ctx context.Context, to route, asked review, body []byte) (verdict, error) {
	result, err := b.call(ctx, to, body)
	if err != nil {
		return verdict{}, err
	}
	answer, _ := result.Raw() // call has returned its error
	if !to.admits() {
		return verdict{body: answer}, nil
	}

	response, err := verify(result, to, asked)
	switch {
	case err != nil && !json.Valid(answer):
		return verdict{}, fmt.Errorf("its answer is no AdmissionReview: %.200q", answer)
	case err != nil:
		// The uid differs from run to run.
		problem := strings.ReplaceAll(err.Error(), fmt.Sprintf("%q", asked.Request.UID), "request.uid")
		return verdict{}, fmt.Errorf("its answer is no AdmissionReview that the API server takes: %.300s", problem)
	case response.Allowed:
		return verdict{body: answer, response: response}, nil
	}

	response.Result = cmp.Or(response.Result, &metav1.Status{})
	return b.denial(asked, verdict{body: answer, response: response})
}

func verify(result rest.Result, to route, asked review) (*webhookrequest.AdmissionResponse, error) {
	var answer runtime.Object = &admissionv1.AdmissionReview{}
	if asked.APIVersion == admissionv1beta1.SchemeGroupVersion.String() {
		answer = &admissionv1beta1.AdmissionReview{}
	}

	if err := result.Into(answer); err != nil {
		return nil, err
	}
	return webhookrequest.VerifyAdmissionResponse(asked.Request.UID, to.kind == spec.MutatingWebhook, answer)
}

// denial tells a refusal from a failure. Frameworks turn a panic, or a failure to
// reach something else, into a denial with a code from 500 up.
func (b *Backend) denial(asked review, given verdict) (verdict, error) {
	status := given.response.Result

	switch code := int(status.Code); {
	case strings.HasPrefix(status.Message, recoveredPanic):
		return verdict{}, brokenError{fmt.Errorf("it denied the request after a %s", status.Message)}
	case code < http.StatusInternalServerError:
		return given, nil
	case !slices.Contains(b.settings.DenialCodes, code):
		return verdict{}, fmt.Errorf("it denied the request with code %d: %s; if that is a refusal and no failure, "+
			"give the target's webhook `denialCodes: [%[1]d]`", code, status.Message)
	}

	// The server would answer with the same code, which unhook takes everywhere for the server's own failure.
	status.Code = http.StatusBadRequest
	given.body = asked.respond(admissionv1.AdmissionResponse{Result: status, Warnings: given.response.Warnings})
	return given, nil
}
