package policytrace

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

const (
	// reachPrefix is followed by a number, which keeps the warning short.
	reachPrefix = "unhook.reach."
	// conditionPrefix is followed by the name of the policy or binding.
	conditionPrefix = "unhook.match."
)

var reachWarning = regexp.MustCompile(`^Validation failed for ValidatingAdmissionPolicy '` + reachPrefix + `(\d+)' `)

// installReachProbe creates a policy's reach probe, and for a mutating policy its condition probe.
func (t *Tracer) installReachProbe(ctx context.Context, policy manifest.Policy) error {
	name := reachPrefix + strconv.Itoa(len(t.reachProbes))
	t.reachProbes = append(t.reachProbes, spec.Call{Kind: policy.Enforcer, Name: policy.Name})

	conditions := policy.MatchConditions
	if policy.Mutating != nil {
		conditions = nil
		if err := t.installConditionProbe(ctx, policy); err != nil {
			return err
		}
	}

	var bindings []binding
	for i, own := range policy.Bindings {
		bindings = append(bindings, like(own, name+"."+strconv.Itoa(i), warn))
	}

	return t.createValidating(ctx, name, admissionv1.ValidatingAdmissionPolicySpec{
		ParamKind:        policy.ParamKind,
		MatchConstraints: policy.MatchConstraints,
		MatchConditions:  withMode(conditions, inReachMode),
		FailurePolicy:    new(admissionv1.Ignore),
		Validations:      []admissionv1.Validation{{Expression: "false", Message: "reached"}},
	}, bindings...)
}

// installConditionProbe makes a patch fail, since a mutating policy has no way to warn.
func (t *Tracer) installConditionProbe(ctx context.Context, policy manifest.Policy) error {
	failing := admissionv1.Mutation{
		PatchType: admissionv1.PatchTypeJSONPatch,
		JSONPatch: &admissionv1.JSONPatch{Expression: "[JSONPatch{op: 'remove', path: '/unhook/matched'}]"},
	}

	return t.createMutating(ctx, conditionPrefix+policy.Name, admissionv1.MutatingAdmissionPolicySpec{
		ParamKind:          policy.ParamKind,
		MatchConstraints:   policy.MatchConstraints,
		MatchConditions:    withMode(policy.MatchConditions, inConditionsMode),
		ReinvocationPolicy: admissionv1.NeverReinvocationPolicy,
		Mutations:          []admissionv1.Mutation{failing},
	}, prefixed(conditionPrefix, policy.Bindings)...)
}

// sendWithReachProbes returns the response to a call as it would be without
// unhook's policies, and the target's policies whose reach probes warned.
func (t *Tracer) sendWithReachProbes(ctx context.Context, call admit.Call) (admit.Response, []spec.Call, error) {
	probed := call
	probed.Probe = reachMode
	response, err := t.send(ctx, probed)
	if err != nil {
		return response, nil, err
	}

	var reached []spec.Call
	var others []string
	for _, warning := range response.Warnings {
		if parts := reachWarning.FindStringSubmatch(warning); parts != nil {
			reached = append(reached, t.reachProbes[indexIn(t.reachProbes, parts[1])])
		} else {
			others = append(others, warning)
		}
	}

	if mayBeCut(response.Warnings) {
		// The probes' warnings may have crowded out the target's own.
		response, err = t.send(ctx, call)
	} else {
		response.Warnings = others
	}
	return response, lists.Distinct(reached), err
}

// mayBeCut knows the server's limits: once all warnings pass 4096 characters, it cuts each to 256.
func mayBeCut(warnings []string) bool {
	const limitOfAll, limitOfEach = 4096, 256

	total := 0
	for _, warning := range warnings {
		length := utf8.RuneCountInString(warning)
		total += length
		if length == limitOfEach || total >= limitOfAll {
			return true
		}
	}
	return false
}

// confirmConditions drops from reached the mutating policies whose match conditions do not hold.
func (t *Tracer) confirmConditions(ctx context.Context, call admit.Call, reached []spec.Call) ([]spec.Call, error) {
	mutates := func(policy spec.Call) bool { return policy.Kind == spec.MutatingPolicy }
	if !slices.ContainsFunc(reached, mutates) {
		return reached, nil
	}

	causes, err := t.repeat(ctx, call, conditionsMode)
	if err != nil {
		return nil, err
	}

	return lists.Filter(reached, func(policy spec.Call) bool {
		return !mutates(policy) || slices.ContainsFunc(causes, func(cause metav1.StatusCause) bool {
			return strings.HasPrefix(cause.Message, "policy '"+conditionPrefix+policy.Name+"'")
		})
	}), nil
}

// indexIn reads digits as an index into items. A webhook can imitate any
// message, so the number is kept within bounds.
func indexIn[T any](items []T, digits string) int {
	n, _ := strconv.Atoi(digits) // a pattern has admitted only digits
	return min(n, len(items)-1)
}
