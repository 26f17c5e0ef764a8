package policytrace

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// Versions are those in which the server serves each kind of policy, such as v1beta1.
// Mutating is empty if the target has no such policy, and Validating if it has none at all.
type Versions struct {
	Validating, Mutating string
}

// Tracer is a target's policies on a server, and unhook's own beside them.
type Tracer struct {
	plane    *plane.Plane
	versions Versions
	// custom are the resources of the target's CRDs.
	custom []manifest.Resource
	asker  *admit.Asker

	// reachProbes holds the policy that each reach probe stands for, by the number in the probe's name.
	reachProbes []spec.Call
	// copies and orderingCopies are by the number in their names.
	copies         []tracingCopy
	orderingCopies []orderingCopy
	paramProbes    []paramProbe

	// hidesFailures says that a validating policy can fail or crash without denying.
	hidesFailures bool
	// hidesMutationCrashes says that a mutating policy ignores its crashes.
	hidesMutationCrashes bool
}

// New returns a tracer with no policies, which passes calls on as they are.
func New(on *plane.Plane, versions Versions) *Tracer { return &Tracer{plane: on, versions: versions} }

// Install creates the bundle's policies, and then unhook's own. None is sure
// to be enforced before [Tracer.AwaitEnforcement] returns.
func (t *Tracer) Install(ctx context.Context, bundle *manifest.Bundle) error {
	t.custom, t.asker = bundle.Resources(), admit.NewAsker(bundle, nil)
	policies := lists.Map(bundle.AllPolicies(), exceptProbes)
	if len(policies) == 0 {
		return nil
	}

	var errs []error
	for _, policy := range policies {
		errs = append(errs, plane.InstallError(policy.Object, t.installOwn(ctx, policy)))
	}
	if err := source.Sorted(errs...); err != nil {
		return err
	}

	for _, policy := range policies {
		errs = append(errs, t.installReachProbe(ctx, policy), t.installCopies(ctx, policy))
		if t.needsOrdering(ctx, policy, policies) {
			errs = append(errs, t.installOrderingCopies(ctx, policy))
		}
	}
	errs = append(errs, t.installParamProbes(ctx, bundle.ParamKinds()))
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("the policies by which unhook sees into the target's were refused: %w", err)
	}

	return t.installReadinessProbes(ctx)
}

// exceptProbes keeps a policy, and all that is derived from it, from failing unhook's probes.
func exceptProbes(policy manifest.Policy) manifest.Policy {
	policy.MatchConstraints = policy.MatchConstraints.DeepCopy()
	policy.MatchConstraints.ObjectSelector = plane.ExceptProbes(policy.MatchConstraints.ObjectSelector)
	return policy
}

// installOwn creates one of the target's policies, with its bindings.
func (t *Tracer) installOwn(ctx context.Context, policy manifest.Policy) error {
	bindings := lists.Map(policy.Bindings, asWritten)
	if policy.Validating != nil {
		return t.createValidating(ctx, policy.Name, validatingSpec(policy, underTest), bindings...)
	}

	// It also runs in a trace, since the tracing copies must judge the mutated object.
	when := "!(" + inConditionsMode + " || " + inListMode + " || " + inOrderMode + ")"
	if policy.IgnoresFailures() {
		when += " && !(" + whileTracing(policy.Name) + ")" // its strict copy runs then
	}
	return t.createMutating(ctx, policy.Name, mutatingSpec(policy, when), bindings...)
}

// validatingSpec returns the spec of a validating policy that runs only in some modes.
func validatingSpec(policy manifest.Policy, modeTest string) admissionv1.ValidatingAdmissionPolicySpec {
	own := policy.Validating.Spec
	own.MatchConstraints, own.MatchConditions = policy.MatchConstraints, withMode(policy.MatchConditions, modeTest)
	return own
}

// mutatingSpec is as validatingSpec.
func mutatingSpec(policy manifest.Policy, modeTest string) admissionv1.MutatingAdmissionPolicySpec {
	own := policy.Mutating.Spec
	own.MatchConstraints, own.MatchConditions = policy.MatchConstraints, withMode(policy.MatchConditions, modeTest)
	return own
}

// Send makes a call, and adds to its response what the policies did.
func (t *Tracer) Send(ctx context.Context, call admit.Call) (admit.Response, error) {
	response, err := t.sendAndTrace(ctx, call)
	if err == nil && response.MayDependOnOrder() {
		response.Policies.DependsOnOrder, err = t.tryOrders(ctx, call)
	}
	return orMissingParams(response, err)
}

// sendAndTrace finds which policies the call under test reaches, and all of their failures.
func (t *Tracer) sendAndTrace(ctx context.Context, call admit.Call) (admit.Response, error) {
	if call.Preparing || len(t.reachProbes) == 0 {
		return t.send(ctx, call)
	}

	response, reached, err := t.sendWithReachProbes(ctx, call)
	if err != nil || serverFailed(response) {
		return response, err
	}

	response.Policies.Reached, err = t.confirmConditions(ctx, call, reached)
	if err != nil || !t.mayHideFailures(response) {
		return response, err
	}

	response.Policies.Failures, err = t.traceFailures(ctx, call)
	return response, err
}

// send makes a call once. The server looks for a policy's parameters before it
// tests the mode, so a copy that lacks them denies in any mode. send then fails
// in the name of the target's policy, which the user knows.
func (t *Tracer) send(ctx context.Context, call admit.Call) (admit.Response, error) {
	response, err := t.plane.Send(ctx, call)
	if err != nil || response.OK() {
		return response, err
	}

	if err := t.checkParams(response); err != nil {
		return response, err
	}
	for _, cause := range response.Status().Details.Causes {
		if failure, found := t.readDenial(cause.Message); found && admit.IsMisconfigured(failure.Message) {
			return response, fmt.Errorf("policy %s: %s", failure.Policy, failure.Message)
		}
	}
	return response, nil
}

// mayHideFailures reports whether a response is worth tracing, which costs at least one more request.
func (t *Tracer) mayHideFailures(response admit.Response) bool {
	return t.hidesMutationCrashes || response.DeniedByPolicy() || (t.hidesFailures && response.PassedTheCRD())
}

// serverFailed reports whether a response says nothing of the policies. A 429
// is the server's own unless a webhook or policy denied with it.
func serverFailed(response admit.Response) bool {
	overloaded := response.Code == http.StatusTooManyRequests && !response.PassedTheCRD()
	return overloaded || response.Code >= http.StatusInternalServerError
}

// repeat makes a call again in another mode, and returns the causes of its refusal.
func (t *Tracer) repeat(ctx context.Context, call admit.Call, mode string) ([]metav1.StatusCause, error) {
	call.Probe = mode

	response, err := t.send(ctx, call)
	if err != nil || response.OK() {
		return nil, err
	}
	if serverFailed(response) {
		return nil, errors.New("what the policies did could not be found out: " + response.Status().Message)
	}
	return response.Status().Details.Causes, nil
}
