package envtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unhook/unhook/spec"
)

// A server tells only the first failure of one policy, and nothing of those that
// passed or whose crash was ignored. Policies of unhook's tell the rest.
//
// A herald matches what its policy does, and only warns, so it shows who was reached.
// A mutating policy cannot warn, so it also has a tripwire, which fails a repeat that it matches.
//
// A shadow is a copy of a policy that runs in its place in a trace, a repeat of the
// request. It denies with the number of the validation, and passes over those that
// the trace names, so each trace shows one more failure. Warnings would show many
// at once, but the server cuts them, and drops those that hold a line break.

type shadows struct {
	heralds []spec.Call
	copies  []shadow
	// quiet says that some policy can fail or crash without denying.
	quiet bool
	// lenient says that a mutating policy ignores its crashes.
	lenient  bool
	watchers []watcher
}

// shadow stands for one binding of a validating policy.
type shadow struct {
	policy, binding string
	denies, ignores bool
	// selects says that the binding may have several parameters.
	selects bool
	// own and marked are the validations, in the policy and in the copy.
	own, marked []admissionv1.Validation
}

// The names of unhook's policies end in their index, or in the name of the policy.
const (
	heraldPrefix   = "unhook.herald."
	shadowPrefix   = "unhook.shadow."
	strictPrefix   = "unhook.strict."
	tripwirePrefix = "unhook.tripwire."
)

// passedOver is a CEL test for whether a trace names id, which is a CEL expression.
func passedOver(id string) string { return probeValue + ".contains('|' + " + id + " + '|')" }

func (s *server) installShadows(ctx context.Context) error {
	var errs []error
	for _, policy := range s.bundle.MutatingPolicies {
		own := policy.Value.Spec
		var tripwires, strict []*admissionv1.MutatingAdmissionPolicyBinding
		var heralds []*admissionv1.ValidatingAdmissionPolicyBinding
		for _, binding := range s.bundle.MutatingBindingsOf(policy.Name) {
			heralds = append(heralds, warningBinding("", binding.Spec.ParamRef, binding.Spec.MatchResources))
			tripwires = append(tripwires, mutatingBinding(tripwirePrefix+binding.Name, binding.Spec.ParamRef, binding.Spec.MatchResources))
			strict = append(strict, mutatingBinding(strictPrefix+binding.Name, binding.Spec.ParamRef, binding.Spec.MatchResources))
		}
		// The conditions may no longer hold once it has mutated, so they are the tripwire's to test.
		errs = append(errs, s.createHerald(ctx, spec.Call{Kind: spec.MutatingPolicy, Name: policy.Name},
			admissionv1.ValidatingAdmissionPolicySpec{ParamKind: own.ParamKind, MatchConstraints: own.MatchConstraints}, heralds))
		errs = append(errs, s.createMutating(ctx, tripwirePrefix+policy.Name, admissionv1.MutatingAdmissionPolicySpec{
			ParamKind: own.ParamKind, MatchConstraints: own.MatchConstraints, MatchConditions: only(own.MatchConditions, onTripping),
			ReinvocationPolicy: admissionv1.NeverReinvocationPolicy,
			Mutations:          []admissionv1.Mutation{{PatchType: admissionv1.PatchTypeJSONPatch, JSONPatch: &admissionv1.JSONPatch{Expression: "[JSONPatch{op: 'remove', path: '/unhook/tripped'}]"}}},
		}, tripwires...))
		if *own.FailurePolicy == admissionv1.Ignore {
			s.shadows.lenient, own.FailurePolicy, own.MatchConditions = true, new(admissionv1.Fail), only(own.MatchConditions, whileTracing(policy.Name))
			errs = append(errs, s.createMutating(ctx, strictPrefix+policy.Name, own, strict...))
		}
	}
	for _, policy := range s.bundle.Policies {
		own := policy.Value.Spec
		var heralds []*admissionv1.ValidatingAdmissionPolicyBinding
		for _, binding := range s.bundle.BindingsOf(policy.Name) {
			heralds = append(heralds, warningBinding("", binding.Spec.ParamRef, binding.Spec.MatchResources))
			errs = append(errs, s.createShadow(ctx, own, binding))
		}
		errs = append(errs, s.createHerald(ctx, spec.Call{Kind: spec.ValidatingPolicy, Name: policy.Name},
			admissionv1.ValidatingAdmissionPolicySpec{ParamKind: own.ParamKind, MatchConstraints: own.MatchConstraints, MatchConditions: own.MatchConditions}, heralds))
	}
	return errors.Join(errs...)
}

// whileTracing is a CEL test for a trace that does not name id.
func whileTracing(id string) string { return onTraces + " && !" + passedOver(strconv.Quote(id)) }

func (s *server) createHerald(ctx context.Context, of spec.Call, policy admissionv1.ValidatingAdmissionPolicySpec, bindings []*admissionv1.ValidatingAdmissionPolicyBinding) error {
	name := heraldPrefix + strconv.Itoa(len(s.shadows.heralds))
	s.shadows.heralds = append(s.shadows.heralds, of)
	for i, binding := range bindings {
		binding.Name = name + "." + strconv.Itoa(i)
	}
	policy.FailurePolicy, policy.MatchConditions = new(admissionv1.Ignore), only(policy.MatchConditions, onHeralded)
	policy.Validations = []admissionv1.Validation{{Expression: "false", Message: "reached"}}
	return s.createValidating(ctx, name, policy, bindings...)
}

func (s *server) createShadow(ctx context.Context, policy admissionv1.ValidatingAdmissionPolicySpec, binding *admissionv1.ValidatingAdmissionPolicyBinding) error {
	index := strconv.Itoa(len(s.shadows.copies))
	each := shadow{
		policy: binding.Spec.PolicyName, binding: binding.Name, own: policy.Validations,
		denies: slices.Contains(binding.Spec.ValidationActions, admissionv1.Deny), ignores: *policy.FailurePolicy == admissionv1.Ignore,
		selects: policy.ParamKind != nil && binding.Spec.ParamRef != nil && binding.Spec.ParamRef.Selector != nil,
	}
	for n, validation := range policy.Validations {
		id := fmt.Sprintf("'#%s.%d'", index, n)
		skip := passedOver(id)
		marked := admissionv1.Validation{Message: fmt.Sprintf("#%s.%d ", index, n)}
		if validation.MessageExpression != "" {
			if each.selects {
				id += " + '@' + string(params.metadata.name)"
				skip += " || " + passedOver(id)
			}
			marked.MessageExpression = fmt.Sprintf("%s ? '' : %s + ' ' + (\n%s\n)", skip, id, validation.MessageExpression)
		}
		marked.Expression = fmt.Sprintf("%s || (\n%s\n)", skip, validation.Expression)
		each.marked = append(each.marked, marked)
	}
	s.shadows.copies = append(s.shadows.copies, each)
	s.shadows.quiet = s.shadows.quiet || each.ignores || !each.denies

	policy.Validations, policy.AuditAnnotations = append(slices.Clone(each.marked), admissionv1.Validation{Expression: "true"}), nil
	policy.FailurePolicy, policy.MatchConditions = new(admissionv1.Fail), only(policy.MatchConditions, whileTracing("#"+index))
	denying := warningBinding(shadowPrefix+index, binding.Spec.ParamRef, binding.Spec.MatchResources)
	denying.Spec.ValidationActions = []admissionv1.ValidationAction{admissionv1.Deny}
	return s.createValidating(ctx, shadowPrefix+index, policy, denying)
}

// message returns what the policy's own validation says, given what it computed.
func (s shadow) message(n int, computed string) string {
	return cmp.Or(strings.TrimSpace(computed), strings.TrimSpace(s.own[n].Message), "failed expression: "+strings.TrimSpace(s.own[n].Expression))
}
