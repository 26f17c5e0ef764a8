// Package webhook is the admission webhook for NodePool, NodeClaim and
// EC2NodeClass. It is plain Go and evaluates no CEL, so that it is an
// independent baseline for the CRDs and the policies.
//
// manifests.yaml registers the paths that [Handler] serves.
package webhook

import (
	"context"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	aws "github.com/unhook/unhook/apis/aws/v1beta1"
	karpenter "github.com/unhook/unhook/apis/karpenter/v1beta1"
)

// Handler answers AdmissionReviews at every path in manifests.yaml. It needs no cluster.
func Handler() http.Handler {
	mux := http.NewServeMux()
	for path, handle := range map[string]admission.HandlerFunc{
		"/default-nodepool":      defaultNodePool,
		"/validate-nodepool":     validator(karpenter.ValidateNodePool),
		"/validate-nodeclaim":    validator(karpenter.ValidateNodeClaim),
		"/validate-ec2nodeclass": validator(aws.ValidateEC2NodeClass),
	} {
		mux.Handle("POST "+path, &admission.Webhook{Handler: handle})
	}

	return mux
}

// defaultNodePool works on raw JSON. A typed defaulter would refuse malformed
// objects before the schema can explain them, and would add zero values.
func defaultNodePool(_ context.Context, request admission.Request) admission.Response {
	if !writes(request) {
		return admission.Allowed("")
	}
	return admission.Patched("", karpenter.DefaultNodePoolChange(request.Object.Raw, request.OldObject.Raw)...)
}

// validator answers as the API server does: each field error is a cause of an Invalid status.
func validator(validate func(raw, oldRaw []byte) field.ErrorList) admission.HandlerFunc {
	return func(_ context.Context, request admission.Request) admission.Response {
		if !writes(request) {
			return admission.Allowed("")
		}

		errs := validate(request.Object.Raw, request.OldObject.Raw)
		if len(errs) == 0 {
			return admission.Allowed("")
		}

		kind := schema.GroupKind{Group: request.Kind.Group, Kind: request.Kind.Kind}
		status := apierrors.NewInvalid(kind, request.Name, errs).Status()
		return admission.Response{AdmissionResponse: admissionv1.AdmissionResponse{Result: &status}}
	}
}

// writes reports whether a request can change a spec. No other is judged, even
// if a broader registration sends it here.
func writes(request admission.Request) bool {
	isWrite := request.Operation == admissionv1.Create || request.Operation == admissionv1.Update
	return isWrite && request.SubResource == ""
}
