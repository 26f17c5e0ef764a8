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
	review := admissionv1.AdmissionReview{TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"}, Request: &request}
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
		name, object string
		want         metav1.StatusCause
	}{
		{"a broken rule", `{}`, metav1.StatusCause{Field: "spec", Type: metav1.CauseTypeFieldValueRequired}},
		{"a wrong type", `{"spec": {"role": 7}}`, metav1.StatusCause{Field: "spec.role", Type: metav1.CauseTypeTypeInvalid}},
	} {
		t.Run(test.name, func(t *testing.T) {
			response := ask(t, "/validate-ec2nodeclass", admissionv1.AdmissionRequest{
				Operation: admissionv1.Create, Object: runtime.RawExtension{Raw: []byte(test.object)},
			})
			status := response.Result
			if response.Allowed || status.Code != http.StatusUnprocessableEntity || status.Reason != metav1.StatusReasonInvalid {
				t.Fatalf("got %v, want a refusal as Invalid", response)
			}
			if causes := status.Details.Causes; len(causes) != 1 || causes[0].Field != test.want.Field || causes[0].Type != test.want.Type {
				t.Errorf("got %v, want one cause like %v", causes, test.want)
			}
		})
	}
}

func TestOnlyWritesOfTheObjectAreJudged(t *testing.T) {
	// Invalid as every kind, and short of a NodePool's defaults.
	object := runtime.RawExtension{Raw: []byte(`{"metadata": {"name": "a.b"}, "spec": {"template": {"spec": {"requirements": []}}}}`)}
	for _, path := range []string{"/default-nodepool", "/validate-nodepool", "/validate-nodeclaim", "/validate-ec2nodeclass"} {
		for _, request := range []admissionv1.AdmissionRequest{
			{Operation: admissionv1.Create, Object: object},
			{Operation: admissionv1.Update, SubResource: "status", Object: object},
			{Operation: admissionv1.Delete, OldObject: object},
		} {
			response := ask(t, path, request)
			if acted, want := !response.Allowed || response.Patch != nil, request.Operation == admissionv1.Create; acted != want {
				t.Errorf("%s, %s %s: refused or patched = %t, want %t", path, request.Operation, request.SubResource, acted, want)
			}
		}
	}
}
