package webhook_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/unhook/unhook/apis/webhook"
)

// The corpus tests the rules. These tests are for what it cannot see or send.

func ask(t *testing.T, path string, request admissionv1.AdmissionRequest) *admissionv1.AdmissionResponse {
	t.Helper()

	review := admissionv1.AdmissionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"},
		Request:  &request,
	}

	body, err := json.Marshal(review)
	if err != nil {
		t.Fatal(err)
	}

	post := httptest.NewRequestWithContext(t.Context(), http.MethodPost, path, bytes.NewReader(body))
	post.Header.Set("Content-Type", "application/json")
	recorder := httptest.NewRecorder()
	webhook.Handler().ServeHTTP(recorder, post)

	if err := json.Unmarshal(recorder.Body.Bytes(), &review); err != nil {
		t.Fatalf("%v in %q", err, recorder.Body)
	}

	return review.Response
}

func TestARefusalIsAnInvalidStatusWithCauses(t *testing.T) {
	for _, test := range []struct {
		name, object, field string
		cause               metav1.CauseType
	}{
		{"a broken rule", `{}`, "spec", metav1.CauseTypeFieldValueRequired},
		{"a wrong type", `{"spec": {"role": 7}}`, "spec.role", metav1.CauseTypeTypeInvalid},
	} {
		t.Run(test.name, func(t *testing.T) {
			response := ask(t, "/validate-ec2nodeclass", admissionv1.AdmissionRequest{
				Operation: admissionv1.Create, Object: runtime.RawExtension{Raw: []byte(test.object)},
			})

			status := response.Result
			isInvalid := status.Code == http.StatusUnprocessableEntity && status.Reason == metav1.StatusReasonInvalid
			if response.Allowed || !isInvalid {
				t.Fatalf("got %v, want a refusal as Invalid", response)
			}

			causes := status.Details.Causes
			if len(causes) != 1 || causes[0].Field != test.field || causes[0].Type != test.cause {
				t.Errorf("got %v, want one %s at %s", causes, test.cause, test.field)
			}
		})
	}
}

func TestOnlyWritesOfTheObjectAreJudged(t *testing.T) {
	// This object is invalid as every kind, and lacks a NodePool's defaults.
	object := runtime.RawExtension{
		Raw: []byte(`{"metadata": {"name": "a.b"}, "spec": {"template": {"spec": {"requirements": []}}}}`),
	}

	paths := []string{"/default-nodepool", "/validate-nodepool", "/validate-nodeclaim", "/validate-ec2nodeclass"}

	for _, path := range paths {
		for _, request := range []admissionv1.AdmissionRequest{
			{Operation: admissionv1.Create, Object: object},
			{Operation: admissionv1.Update, SubResource: "status", Object: object},
			{Operation: admissionv1.Delete, OldObject: object},
		} {
			response := ask(t, path, request)
			acted := !response.Allowed || response.Patch != nil
			if want := request.Operation == admissionv1.Create; acted != want {
				t.Errorf("%s, %s %s: refused or patched = %t, want %t",
					path, request.Operation, request.SubResource, acted, want)
			}
		}
	}
}
