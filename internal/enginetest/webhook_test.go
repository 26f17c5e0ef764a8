package enginetest_test

import (
	"encoding/json"
	"net/http"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// loomWebhook does what the loom's trial says.
func loomWebhook(w http.ResponseWriter, r *http.Request) {
	type loom struct{ Spec struct{ Trial string } }
	var review struct {
		Request struct {
			UID               types.UID
			Object, OldObject loom
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}

	trial := r.URL.Path + " " + review.Request.Object.Spec.Trial + review.Request.OldObject.Spec.Trial
	switch trial {
	case "/validate panic":
		panic("tangled")
	case "/validate unavailable":
		w.WriteHeader(http.StatusServiceUnavailable)
	case "/validate garbage":
		_, _ = w.Write([]byte("lint"))
		return
	case "/second hidden":
		// The server then tells of the other webhook's denial. The case holds in either order.
		time.Sleep(100 * time.Millisecond)
	}

	response := responseTo(trial)
	response.UID = review.Request.UID
	_ = json.NewEncoder(w).Encode(admissionv1.AdmissionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"}, Response: &response,
	})
}

func responseTo(trial string) admissionv1.AdmissionResponse {
	switch trial {
	case "/mutate mutate", "/mutate patch":
		return admissionv1.AdmissionResponse{
			Allowed: true, Warnings: []string{"the wool was changed"},
			PatchType: new(admissionv1.PatchTypeJSONPatch),
			Patch:     []byte(`[{"op":"add","path":"/spec/wool","value":"shetland"}]`),
		}
	case "/validate causes":
		return deny(422, "no",
			metav1.StatusCause{Field: "spec.a", Type: metav1.CauseTypeFieldValueRequired, Message: "a"},
			metav1.StatusCause{Message: "spec.b: b"})
	case "/validate list":
		return deny(403, `[spec.a: Invalid value: "x": one, two, spec.b: Required value]`)
	case "/validate knative":
		return deny(400, "validation failed: missing field(s): spec.a, spec.b\ninvalid value: x: spec.c\nthis is why")
	case "/validate both", "/validate hidden":
		return deny(403, "spec.a: one; spec.b: two")
	case "/second both":
		return deny(403, "spec.c: three")
	case "/validate 404":
		return deny(404, "no such yarn")
	case "/validate 500", "/second hidden":
		return deny(500, "out of yarn")
	default:
		return admissionv1.AdmissionResponse{Allowed: true}
	}
}

func deny(code int32, message string, causes ...metav1.StatusCause) admissionv1.AdmissionResponse {
	return admissionv1.AdmissionResponse{
		Result: &metav1.Status{Code: code, Message: message, Details: &metav1.StatusDetails{Causes: causes}},
	}
}
