package inprocess

import (
	"context"
	"encoding/json"
	"strings"
	"sync/atomic"

	admissionv1 "k8s.io/api/admission/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apiserver/pkg/admission"
	webhookerrors "k8s.io/apiserver/pkg/admission/plugin/webhook/errors"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/validating"
	kubejson "sigs.k8s.io/json"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// quietValidator is the server's plugin for validating webhooks, less its logging.
//
// The plugin logs every denial through klog, which belongs to the program that imports this
// package, and a hunt gets thousands. So the plugin is told that the webhook allowed the request,
// and takes the warnings. The denial goes around it, and becomes the error that it would have made.
type quietValidator struct{ *validating.Plugin }

// heldDenial is the first denial of one request, which is the one that a server tells.
type heldDenial = atomic.Pointer[apierrors.StatusError]

type heldDenialKey struct{}

func (q quietValidator) Validate(ctx context.Context, a admission.Attributes, o admission.ObjectInterfaces) error {
	var held heldDenial
	err := q.Plugin.Validate(context.WithValue(ctx, heldDenialKey{}, &held), a, o)

	if denial := held.Load(); denial != nil && err == nil {
		return denial
	}
	return err
}

// holdDenial keeps a webhook's denial for [quietValidator], and returns an answer that allows
// in its place. It returns any other answer as it is.
func holdDenial(ctx context.Context, webhook string, answer []byte) []byte {
	held, isHeld := ctx.Value(heldDenialKey{}).(*heldDenial)

	var review admissionv1.AdmissionReview // v1beta1 has the same fields
	err := kubejson.UnmarshalCaseSensitivePreserveInts(answer, &review)
	if !isHeld || err != nil || review.Response == nil || review.Response.Allowed {
		return answer
	}

	review.Response.Allowed = true
	allowing, err := json.Marshal(review)
	if err != nil {
		return answer
	}

	held.CompareAndSwap(nil, webhookerrors.ToStatusErr(webhook, review.Response.Result))
	return allowing
}

// validatorsByPath takes registrations that point at the relay.
func validatorsByPath(registrations *manifest.Bundle) map[string]string {
	names := map[string]string{}
	for _, hook := range registrations.Hooks() {
		if hook.Kind == spec.ValidatingWebhook {
			names[strings.TrimPrefix(*hook.ClientConfig.URL, relayAddress)] = hook.Name
		}
	}
	return names
}
