package envtest

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// A policy's status stays empty under envtest, so readiness is shown by policies
// of unhook's own, which act on its probes alone.
const (
	validatingSentinel = "unhook.sentinel.validating"
	mutatingSentinel   = "unhook.sentinel.mutating"
)

func onProbesOf(resources ...manifest.Resource) *admissionv1.MatchResources {
	match := &admissionv1.MatchResources{ObjectSelector: probeSelector, MatchPolicy: new(admissionv1.Exact)}
	for _, resource := range resources {
		match.ResourceRules = append(match.ResourceRules, admissionv1.NamedRuleWithOperations{RuleWithOperations: creating(resource)})
	}
	return match
}

// labelling returns a policy that labels a probe with the value of an expression.
func labelling(label, value string, resources ...manifest.Resource) admissionv1.MutatingAdmissionPolicySpec {
	return admissionv1.MutatingAdmissionPolicySpec{
		MatchConstraints: onProbesOf(resources...), MatchConditions: only(nil, onSystemProbes), ReinvocationPolicy: admissionv1.NeverReinvocationPolicy,
		Mutations: []admissionv1.Mutation{{PatchType: admissionv1.PatchTypeApplyConfiguration, ApplyConfiguration: &admissionv1.ApplyConfiguration{
			Expression: fmt.Sprintf("Object{metadata: Object.metadata{labels: {'%s': %s}}}", label, value),
		}}},
	}
}

func (s *server) installSentinels(ctx context.Context) error {
	err := s.createValidating(ctx, validatingSentinel, admissionv1.ValidatingAdmissionPolicySpec{
		MatchConstraints: onProbesOf(leases), Validations: []admissionv1.Validation{{Expression: "false"}},
	}, warningBinding(validatingSentinel, nil, nil))
	if err != nil || s.features.mutating == "" {
		return err
	}
	return s.createMutating(ctx, mutatingSentinel, labelling(mutatingSentinel, "''", append(s.bundle.Resources(), leases)...), mutatingBinding(mutatingSentinel, nil, nil))
}

// awaitSchemas returns once mutating policies know each CRD, whose schema they
// fetch every five seconds. Until then a mutation fails, as if by its own fault.
func (s *server) awaitSchemas(ctx context.Context) error {
	for _, resource := range s.bundle.Resources() {
		mutated := func(e spec.Enforcer) bool {
			return e.Kind == spec.MutatingPolicy && slices.ContainsFunc(e.Scopes, func(scope spec.Scope) bool {
				return scope.Group == resource.Group && strings.Split(scope.Resource, "/")[0] == resource.Resource
			})
		}
		if !slices.ContainsFunc(s.setup.Enforcers, mutated) {
			continue
		}
		object := admit.Object{Resource: resource, JSON: fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,"metadata":%s}`, resource.GroupVersion(), resource.Kind, probeMetadata)}
		if resource.Namespaced {
			object.Namespace = metav1.NamespaceDefault
		}
		err := s.await(ctx, "its mutating policies the schema of "+resource.Kind, func() (bool, error) {
			response, err := s.send(ctx, admit.Call{Operation: spec.Create, Object: object, FieldValidation: "Ignore", Probe: webhook.SystemProbe})
			said := response.Status()
			return !slices.ContainsFunc(said.Details.Causes, func(cause metav1.StatusCause) bool {
				return strings.Contains(cause.Message, "'"+mutatingSentinel+"'") && strings.Contains(cause.Message, "no corresponding type")
			}), err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// watcher is a policy that tells which version of a parameter the policies see.
// The two kinds of policy keep caches of their own.
type watcher struct {
	name     string
	kind     schema.GroupVersionKind
	mutating bool
}

func (s *server) installWatchers(ctx context.Context) error {
	all := &admissionv1.ParamRef{Selector: &metav1.LabelSelector{}, ParameterNotFoundAction: new(admissionv1.AllowAction)}
	named := admissionv1.MatchCondition{Name: "named", Expression: "params.metadata.name == object.spec.holderIdentity"}
	const version = "string(params.metadata.resourceVersion)"
	for i, kind := range s.bundle.ParamKinds() {
		if _, err := (&stage{server: s}).Resolve(ctx, kind, false); err != nil {
			continue // the policy that names it says so
		}
		param := &admissionv1.ParamKind{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}
		w := watcher{name: fmt.Sprintf("unhook.watcher.%d", i), kind: kind}
		err := s.createValidating(ctx, w.name, admissionv1.ValidatingAdmissionPolicySpec{
			ParamKind: param, MatchConstraints: onProbesOf(leases), MatchConditions: []admissionv1.MatchCondition{named},
			Validations: []admissionv1.Validation{{Expression: "false", MessageExpression: version}},
		}, warningBinding(w.name, all, nil))
		if s.shadows.watchers = append(s.shadows.watchers, w); err == nil && s.features.mutating != "" {
			policy := labelling(w.name, version, leases)
			policy.ParamKind, policy.MatchConditions, w.mutating = param, append(policy.MatchConditions, named), true
			s.shadows.watchers = append(s.shadows.watchers, w)
			err = s.createMutating(ctx, w.name, policy, mutatingBinding(w.name, all, nil))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sees returns the resourceVersion that the answer to a probe shows, or "" for
// no object. It is not sure unless the watcher ran.
func (w watcher) sees(response admit.Response) (version string, sure bool) {
	if w.mutating {
		var lease metav1.PartialObjectMetadata
		if !response.OK() || json.Unmarshal(response.Body, &lease) != nil {
			return "", false
		}
		return lease.Labels[w.name], true
	}
	for _, warning := range response.Warnings {
		if _, version, found := strings.Cut(warning, "binding '"+w.name+"': "); found {
			return version, true
		}
	}
	return "", strings.Contains(strings.Join(response.Warnings, " "), validatingSentinel)
}
