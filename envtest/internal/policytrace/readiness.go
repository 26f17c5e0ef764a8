package policytrace

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// The readiness probes. The first warns of a probe, and the second labels it.
const (
	validatingReady = "unhook.ready.validating"
	mutatingReady   = "unhook.ready.mutating"
)

func (t *Tracer) installReadinessProbes(ctx context.Context) error {
	warning := admissionv1.ValidatingAdmissionPolicySpec{
		MatchConstraints: probesOf(plane.Leases), Validations: []admissionv1.Validation{{Expression: "false"}},
	}
	err := t.createValidating(ctx, validatingReady, warning, binding{name: validatingReady, actions: warn})
	if err != nil || t.versions.Mutating == "" {
		return err
	}

	// It also matches the custom resources, for awaitSchema.
	resources := append(slices.Clone(t.custom), plane.Leases)
	return t.createMutating(ctx, mutatingReady, labelling(mutatingReady, "''", resources...),
		binding{name: mutatingReady})
}

func probesOf(resources ...manifest.Resource) *admissionv1.MatchResources {
	match := &admissionv1.MatchResources{ObjectSelector: plane.OnlyProbes(), MatchPolicy: new(admissionv1.Exact)}
	for _, resource := range resources {
		rule := admissionv1.NamedRuleWithOperations{RuleWithOperations: plane.ProbeRule(resource)}
		match.ResourceRules = append(match.ResourceRules, rule)
	}
	return match
}

// labelling returns a policy that labels a probe with the value of a CEL expression.
func labelling(label, value string, resources ...manifest.Resource) admissionv1.MutatingAdmissionPolicySpec {
	expression := fmt.Sprintf("Object{metadata: Object.metadata{labels: {'%s': %s}}}", label, value)

	return admissionv1.MutatingAdmissionPolicySpec{
		MatchConstraints:   probesOf(resources...),
		MatchConditions:    withMode(nil, inSystemMode),
		ReinvocationPolicy: admissionv1.NeverReinvocationPolicy,
		Mutations: []admissionv1.Mutation{{
			PatchType:          admissionv1.PatchTypeApplyConfiguration,
			ApplyConfiguration: &admissionv1.ApplyConfiguration{Expression: expression},
		}},
	}
}

// AwaitEnforcement returns once the readiness probes answer. They were made
// last, so every policy is then enforced. enforcers are the target's.
func (t *Tracer) AwaitEnforcement(ctx context.Context, enforcers []spec.Enforcer) error {
	if t.versions.Validating == "" {
		return nil
	}

	err := plane.Await(ctx, "the enforcement of the policies", func() (bool, error) {
		response, err := t.plane.Probe(ctx, metav1.NamespaceDefault, "")
		mutated := t.versions.Mutating == "" || bytes.Contains(response.Body, []byte(mutatingReady))
		return mutated && validatorsRan(response), err
	})
	if err != nil {
		return err
	}

	for _, resource := range t.custom {
		if !isMutated(resource, enforcers) {
			continue
		}
		if err := t.awaitSchema(ctx, resource); err != nil {
			return err
		}
	}
	return nil
}

// validatorsRan reports whether a probe got as far as the validating policies.
func validatorsRan(response admit.Response) bool {
	return slices.ContainsFunc(response.Warnings, func(warning string) bool {
		return strings.Contains(warning, validatingReady)
	})
}

func isMutated(resource manifest.Resource, enforcers []spec.Enforcer) bool {
	covers := func(scope spec.Scope) bool {
		plural, _ := scope.Split()
		return scope.Group == resource.Group && plural == resource.Resource
	}
	return slices.ContainsFunc(enforcers, func(enforcer spec.Enforcer) bool {
		return enforcer.Kind == spec.MutatingPolicy && slices.ContainsFunc(enforcer.Scopes, covers)
	})
}

// awaitSchema returns once mutating policies know a CRD, whose schema they fetch
// every five seconds. Until then a mutation fails, as if by its own fault.
func (t *Tracer) awaitSchema(ctx context.Context, resource manifest.Resource) error {
	lacksSchema := func(cause metav1.StatusCause) bool {
		return strings.Contains(cause.Message, "'"+mutatingReady+"'") &&
			strings.Contains(cause.Message, "no corresponding type")
	}

	return plane.Await(ctx, "its mutating policies the schema of "+resource.Kind, func() (bool, error) {
		response, err := t.plane.ProbeResource(ctx, resource)
		return !slices.ContainsFunc(response.Status().Details.Causes, lacksSchema), err
	})
}
