package plane

import (
	"context"
	"encoding/json"
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// A probe is a dry-run create by which unhook finds out what the server has
// taken in. Its object has a label, so that unhook's own policies and webhooks
// can match it and the target's can pass over it.

// Leases is what unhook probes with: every server has it, and it has no rules to speak of.
var Leases = manifest.Resource{
	GroupVersionResource: coordinationv1.SchemeGroupVersion.WithResource("leases"), Kind: "Lease", Namespaced: true,
}

const probeMetadata = `{"name":"unhook-probe","labels":{"` + webhook.ProbeKey + `":"true"}}`

// Probe tries a Lease in a namespace. The Lease's spec.holderIdentity is subject, for a policy to read.
func (p *Plane) Probe(ctx context.Context, namespace, subject string) (admit.Response, error) {
	holder, _ := json.Marshal(subject) // a string always marshals
	lease := fmt.Appendf(nil,
		`{"apiVersion":"coordination.k8s.io/v1","kind":"Lease","metadata":%s,"spec":{"holderIdentity":%s}}`,
		probeMetadata, holder)
	return p.sendProbe(ctx, admit.Object{Resource: Leases, Namespace: namespace, JSON: lease})
}

// ProbeResource tries an empty object of a resource.
func (p *Plane) ProbeResource(ctx context.Context, resource manifest.Resource) (admit.Response, error) {
	object := admit.Object{
		Resource: resource,
		JSON: fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,"metadata":%s}`,
			resource.GroupVersion(), resource.Kind, probeMetadata),
	}
	if resource.Namespaced {
		object.Namespace = metav1.NamespaceDefault
	}
	return p.sendProbe(ctx, object)
}

func (p *Plane) sendProbe(ctx context.Context, object admit.Object) (admit.Response, error) {
	return p.Send(ctx, admit.Call{
		Operation: spec.Create, Object: object,
		FieldValidation: metav1.FieldValidationIgnore, Probe: webhook.SystemProbe,
	})
}

// OnlyProbes returns an object selector that matches probes alone.
func OnlyProbes() *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{webhook.ProbeKey: "true"}}
}

// ExceptProbes returns a copy of an object selector that matches no probe.
func ExceptProbes(selector *metav1.LabelSelector) *metav1.LabelSelector {
	selector = selector.DeepCopy()
	selector.MatchExpressions = append(selector.MatchExpressions,
		metav1.LabelSelectorRequirement{Key: webhook.ProbeKey, Operator: metav1.LabelSelectorOpDoesNotExist})
	return selector
}

// ProbeRule returns the rule that matches the probes of a resource.
func ProbeRule(resource manifest.Resource) admissionv1.RuleWithOperations {
	return admissionv1.RuleWithOperations{
		Operations: []admissionv1.OperationType{admissionv1.Create},
		Rule: admissionv1.Rule{
			APIGroups:   []string{resource.Group},
			APIVersions: []string{resource.Version},
			Resources:   []string{resource.Resource},
		},
	}
}
