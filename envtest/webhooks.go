package envtest

import (
	"context"
	"errors"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
)

// relayedPrefix starts the names of the registrations that lead to the relay.
// The server calls mutating webhooks in the order of those names, which a prefix keeps.
const relayedPrefix = "unhook-"

var (
	mutatingRegistrations = plane.ResourceOf(
		admissionv1.SchemeGroupVersion, "mutatingwebhookconfigurations", "MutatingWebhookConfiguration")
	validatingRegistrations = plane.ResourceOf(
		admissionv1.SchemeGroupVersion, "validatingwebhookconfigurations", "ValidatingWebhookConfiguration")

	registrations = []manifest.Resource{mutatingRegistrations, validatingRegistrations}
)

// installWebhooks registers the relay in the webhooks' place, and then a readiness probe of each kind.
func (s *server) installWebhooks(ctx context.Context) error {
	if len(s.bundle.Hooks()) == 0 {
		return nil
	}

	relayed := s.bundle.CopyRegistrations()
	s.relay.Redirect(relayed, s.relayURL, s.certificate.Cert)
	for _, hook := range relayed.Hooks() {
		*hook.ObjectSelector = plane.ExceptProbes(*hook.ObjectSelector)
	}
	if err := s.createRegistrations(ctx, relayed, relayedPrefix); err != nil {
		return err
	}

	for _, resource := range registrations {
		if _, err := plane.Create(ctx, s.plane, resource, s.readinessProbe(resource)); err != nil {
			return err
		}
	}
	return nil
}

// readinessProbe returns a registration that makes the relay warn of each probe.
// It serves for either resource, since the two have these fields in common.
func (s *server) readinessProbe(resource manifest.Resource) *admissionv1.ValidatingWebhookConfiguration {
	return &admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "unhook.ready"},
		Webhooks: []admissionv1.ValidatingWebhook{{
			Name:                    "ready.unhook.invalid",
			AdmissionReviewVersions: []string{"v1"},
			SideEffects:             new(admissionv1.SideEffectClassNone),
			Rules:                   []admissionv1.RuleWithOperations{plane.ProbeRule(plane.Leases)},
			ObjectSelector:          plane.OnlyProbes(),
			ClientConfig: admissionv1.WebhookClientConfig{
				URL: new(s.relayURL + echoPath(resource)), CABundle: s.certificate.Cert,
			},
		}},
	}
}

// echoPath is both where a readiness probe calls the relay, and the warning that it gets back.
func echoPath(resource manifest.Resource) string { return webhook.Echo + resource.Resource }

// awaitWebhooks returns once both readiness probes answer. They were registered
// last, so the target's webhooks are then called too.
func (s *server) awaitWebhooks(ctx context.Context) error {
	if len(s.bundle.Hooks()) == 0 {
		return nil
	}

	return plane.Await(ctx, "the enforcement of the webhooks", func() (bool, error) {
		response, err := s.plane.Probe(ctx, metav1.NamespaceDefault, "")
		isSilent := func(resource manifest.Resource) bool {
			return !slices.Contains(response.Warnings, echoPath(resource))
		}
		return !slices.ContainsFunc(registrations, isSilent), err
	})
}

// createRegistrations creates those of a bundle of copies, which it renames.
func (s *server) createRegistrations(ctx context.Context, copies *manifest.Bundle, prefix string) error {
	renamed := func(meta metav1.ObjectMeta) metav1.ObjectMeta {
		return metav1.ObjectMeta{Name: prefix + meta.Name, Labels: meta.Labels, Annotations: meta.Annotations}
	}

	var errs []error
	for _, each := range copies.MutatingWebhooks {
		each.Value.ObjectMeta = renamed(each.Value.ObjectMeta)
		_, err := plane.Create(ctx, s.plane, mutatingRegistrations, each.Value)
		errs = append(errs, plane.InstallError(each.Object, err))
	}
	for _, each := range copies.ValidatingWebhooks {
		each.Value.ObjectMeta = renamed(each.Value.ObjectMeta)
		_, err := plane.Create(ctx, s.plane, validatingRegistrations, each.Value)
		errs = append(errs, plane.InstallError(each.Object, err))
	}
	return errors.Join(errs...)
}
