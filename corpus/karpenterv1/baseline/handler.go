// Package baseline stands in for the webhook that Karpenter v1 no longer has. It
// refuses what stops the controller: a spec that it cannot decode, that fails its
// run-time validation, that makes it panic or exit, or from which it can launch
// or disrupt no node.
//
// Karpenter's API packages give the verdicts wherever they can. Where they cannot,
// the rule is written here, and names the function of v1.14.1 that it follows.
package baseline

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"

	awsapis "github.com/aws/karpenter-provider-aws/pkg/apis"
	"github.com/go-logr/logr"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// CRDs returns the NodePool, NodeOverlay and EC2NodeClass CRDs as the AWS provider released them.
func CRDs() []byte {
	return bytes.Join([][]byte{awsapis.NodePoolCRD, awsapis.NodeOverlayCRD, awsapis.EC2NodeClassCRD}, []byte("\n---\n"))
}

// Handler answers the registration in registration.yaml.
func Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil || review.Request == nil {
			http.Error(w, "the body must be an AdmissionReview with a request", http.StatusBadRequest)
			return
		}

		// Upstream logs the values that it ignores.
		causes, err := judge(logr.NewContext(r.Context(), logr.Discard()), review.Request)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}

		response := &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: len(causes) == 0}
		if !response.Allowed {
			response.Result = refusal(causes)
		}

		w.Header().Set("Content-Type", "application/json")
		// Only a caller that has left can fail the write.
		_ = json.NewEncoder(w).Encode(admissionv1.AdmissionReview{TypeMeta: review.TypeMeta, Response: response})
	})
}

// judge looks only at a spec that is new or changed, so that an object stored
// earlier can always be labelled, finalized and deleted.
func judge(ctx context.Context, request *admissionv1.AdmissionRequest) ([]metav1.StatusCause, error) {
	kind, known := kinds[request.Kind.Kind]
	if !known {
		return nil, fmt.Errorf("the kind must be NodePool, NodeOverlay or EC2NodeClass, not %q", request.Kind.Kind)
	}

	var object, old document
	if err := utiljson.Unmarshal(request.Object.Raw, &object); err != nil {
		return nil, fmt.Errorf("reading the object: %w", err)
	}
	if request.Operation == admissionv1.Update {
		if err := utiljson.Unmarshal(request.OldObject.Raw, &old); err != nil {
			return nil, fmt.Errorf("reading the old object: %w", err)
		}
		if reflect.DeepEqual(object, old) {
			return nil, nil
		}
	}

	causes := kind.check(ctx, object)

	// A name cannot be changed, so only a new one is judged.
	if kind.nameIsLabel && request.Operation == admissionv1.Create {
		var named metav1.PartialObjectMetadata
		if err := utiljson.Unmarshal(request.Object.Raw, &named); err != nil {
			return nil, fmt.Errorf("reading the object's name: %w", err)
		}
		causes = append(causes, checkLabelValue("metadata.name", named.Name)...)
	}

	return causes, nil
}

func refusal(causes []metav1.StatusCause) *metav1.Status {
	lines := make([]string, len(causes))
	for i, cause := range causes {
		lines[i] = cause.Field + ": " + cause.Message
	}

	return &metav1.Status{
		Status: metav1.StatusFailure, Code: http.StatusUnprocessableEntity, Reason: metav1.StatusReasonInvalid,
		Message: strings.Join(lines, "; "), Details: &metav1.StatusDetails{Causes: causes},
	}
}
