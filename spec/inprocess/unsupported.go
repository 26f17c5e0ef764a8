package inprocess

import (
	"errors"
	"fmt"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

func unsupported(format string, args ...any) error {
	const advice = "use --engine envtest or the suite's key `engine: envtest`"
	return fmt.Errorf("the in-process engine does not run %s; %s", fmt.Sprintf(format, args...), advice)
}

var errWebhookCallsCluster = unsupported("a webhook that calls the API server through KUBECONFIG")

// refuseUnsupported names all that the target needs and only a real server has.
func refuseUnsupported(target spec.Target, bundle *manifest.Bundle) error {
	var errs []error
	refuse := func(at spec.Position, format string, args ...any) {
		errs = append(errs, source.Position(at).Errorf("%w", unsupported(format, args...)))
	}

	if target.Webhook != nil && webhook.NeedsCluster(target.Webhook) {
		refuse(target.Position, "a webhook that needs $(KUBECONFIG)")
	}

	if user := bundle.UsesAuthorizer(); user != nil {
		refuse(user.Position(), "the authorizer, which %s asks", user)
	}

	for _, crd := range bundle.CRDs {
		if manifest.Converts(crd.Value) {
			errs = append(errs, source.Position(crd.Position()).Errorf(
				"%w, or set stripConversion on the target to test only the storage version",
				unsupported("conversion webhooks, such as that of %s", crd.Name)))
		}
	}

	for _, kind := range bundle.ParamKinds() {
		if _, err := manifest.Find(dataResources, kind); err != nil && isBuiltIn(kind) {
			errs = append(errs, unsupported("policies whose parameters are of the built-in kind %s", kind.Kind))
		}
	}

	return errors.Join(errs...)
}
