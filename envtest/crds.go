package envtest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

type crd = apiextensionsv1.CustomResourceDefinition

var crds = plane.ResourceOf(apiextensionsv1.SchemeGroupVersion, "customresourcedefinitions", "CustomResourceDefinition")

// installCRDs returns once every CRD is served, with a finding for each whose rules the server dropped.
func (s *server) installCRDs(ctx context.Context) ([]spec.Finding, error) {
	const atOnce = 8
	written := s.bundle.CRDs

	kept, errs := make([]*crd, len(written)), make([]error, len(written))
	parallel.Limited(len(written), atOnce, func(i int) { kept[i], errs[i] = s.installCRD(ctx, written[i]) })
	if err := source.Sorted(errs...); err != nil {
		return nil, err
	}

	var findings []spec.Finding
	for i, each := range written {
		all := countRules(each.Value)
		if dropped := all - countRules(kept[i]); dropped > 0 {
			findings = append(findings, spec.Finding{
				Kind: spec.FindingDropped, Status: spec.StatusFail, Position: each.Position(),
				Message: fmt.Sprintf("Kubernetes %s takes %s and silently drops %d of its %d CEL rules "+
					"and their options; keep the webhook there", s.release, each, dropped, all),
			})
		}
	}
	return findings, nil
}

// countRules also counts optionalOldSelf, without which a rule never runs on a create.
func countRules(definition *crd) int {
	count := 0
	crdschema.Walk(definition, func(node *crdschema.Node) {
		for _, rule := range node.Rules() {
			count++
			if rule.OptionalOldSelf != nil && *rule.OptionalOldSelf {
				count++
			}
		}
	})
	return count
}

// installCRD returns the CRD as the server kept it, once it is served.
func (s *server) installCRD(ctx context.Context, written manifest.Typed[crd]) (*crd, error) {
	sent := written.Value.DeepCopy()
	if config, ok := manifest.ConversionConfig(sent); ok {
		url := s.relayURL + s.relay.Route("conversion webhook", sent.Name, config)
		sent.Spec.Conversion.Webhook.ClientConfig = &apiextensionsv1.WebhookClientConfig{
			URL: &url, CABundle: s.certificate.Cert,
		}
	}

	kept, err := plane.Create(ctx, s.plane, crds, sent)
	if err != nil {
		return nil, plane.InstallError(written.Object, err)
	}

	err = plane.Await(ctx, "the establishment of "+sent.Name, func() (bool, error) {
		return s.backdateIfEstablished(ctx, written.Object)
	})
	if err != nil {
		return nil, err
	}

	for _, resource := range s.bundle.Resources() {
		if resource.GroupResource().String() != sent.Name {
			continue
		}
		if err := s.plane.AwaitServed(ctx, resource); err != nil {
			return nil, err
		}
	}
	return kept, nil
}

// backdateIfEstablished makes an established CRD look an hour old, since the
// server holds each create for two seconds while a CRD is new.
func (s *server) backdateIfEstablished(ctx context.Context, written manifest.Object) (bool, error) {
	live, err := plane.Get[crd](ctx, s.plane, admit.Object{Resource: crds, Name: written.Name})
	if err != nil {
		return false, err
	}

	if apihelpers.IsCRDConditionFalse(live, apiextensionsv1.NamesAccepted) {
		conflict := apihelpers.FindCRDCondition(live, apiextensionsv1.NamesAccepted)
		return false, written.Refusal(errors.New(conflict.Message))
	}
	if !apihelpers.IsCRDConditionTrue(live, apiextensionsv1.Established) {
		return false, nil
	}

	established := apihelpers.FindCRDCondition(live, apiextensionsv1.Established)
	established.LastTransitionTime = metav1.NewTime(time.Now().Add(-time.Hour))

	err = plane.UpdateStatus(ctx, s.plane, crds, live)
	if apierrors.IsConflict(err) {
		return false, nil // the server's controllers write the status too
	}
	return true, err
}
