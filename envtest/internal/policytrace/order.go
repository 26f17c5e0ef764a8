package policytrace

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
)

const (
	// orderPrefix is followed by the number of the ordering copy.
	orderPrefix = "unhook.order."
	// copiesOfEachBinding is enough that the server's order all but surely holds every
	// order of five bindings as a subsequence, and most orders of ten.
	copiesOfEachBinding = 14
)

var (
	orderDenial = regexp.MustCompile(`(?s)^policy ['"]` + orderPrefix + `(\d+)['"] (?:with binding '[^']*' )?` +
		`denied request: (.*)$`)
	// listedParam ends the crash by which a copy answers in listMode.
	listedParam = regexp.MustCompile(`no such key: @(.*)$`)
)

// orderingCopy stands for one binding of a mutating policy. It runs only if the mode lists it.
type orderingCopy struct {
	policy  manifest.Policy
	binding manifest.Binding
}

// slot is a place in the server's order: an ordering copy, with one of its parameters.
type slot struct {
	copy int
	admit.Invocation
}

// id names the slot in a mode, as in "7@limits".
func (s slot) id() string { return strconv.Itoa(s.copy) + "@" + s.Param }

// needsOrdering reports whether one request may invoke a policy twice, or it and another.
func (t *Tracer) needsOrdering(ctx context.Context, policy manifest.Policy, all []manifest.Policy) bool {
	if policy.Mutating == nil || len(policy.Bindings) == 0 {
		return false
	}
	if policy.ParamKind != nil {
		if _, err := t.plane.Resolve(ctx, t.custom, manifest.ParamGVK(policy.ParamKind)); err != nil {
			return false // it fails each request that it matches, and says why
		}
	}
	if len(policy.Bindings) > 1 || selectsParams(policy, policy.Bindings[0]) {
		return true
	}

	return slices.ContainsFunc(all, func(other manifest.Policy) bool {
		isShared := func(plural string) bool { return names(policy, plural) }
		return other.Mutating != nil && other.Name != policy.Name && len(other.Bindings) > 0 &&
			slices.ContainsFunc(pluralsOf(other), isShared)
	})
}

func pluralsOf(policy manifest.Policy) []string {
	var plurals []string
	for _, rule := range policy.MatchConstraints.ResourceRules {
		for _, resource := range rule.Resources {
			plural, _, _ := strings.Cut(resource, "/")
			plurals = append(plurals, plural)
		}
	}
	return plurals
}

// names reports whether a policy has a rule for a resource, which may be "*".
func names(policy manifest.Policy, plural string) bool {
	own := pluralsOf(policy)
	return plural == "*" || slices.Contains(own, plural) || slices.Contains(own, "*")
}

func (t *Tracer) installOrderingCopies(ctx context.Context, policy manifest.Policy) error {
	for _, own := range policy.Bindings {
		for range copiesOfEachBinding {
			number, c := len(t.orderingCopies), orderingCopy{policy, own}
			t.orderingCopies = append(t.orderingCopies, c)

			// The policy itself denies a request that lacks its parameters, in any mode.
			name := orderPrefix + strconv.Itoa(number)
			lenient := like(own, name, nil)
			if own.ParamRef != nil {
				lenient.paramRef = own.ParamRef.DeepCopy()
				lenient.paramRef.ParameterNotFoundAction = new(admissionv1.AllowAction)
			}

			if err := t.createMutating(ctx, name, c.spec(number), lenient); err != nil {
				return err
			}
		}
	}
	return nil
}

// spec returns a policy that tells of its crashes, and in listMode always crashes.
func (c orderingCopy) spec(number int) admissionv1.MutatingAdmissionPolicySpec {
	param := "'@'"
	if selectsParams(c.policy, c.binding) {
		param += " + string(params.metadata.name)"
	}
	listed := listsID(fmt.Sprintf("'%d' + %s", number, param))

	// A false condition would win over the crash.
	c.policy.MatchConditions = lists.Map(c.policy.MatchConditions,
		func(own admissionv1.MatchCondition) admissionv1.MatchCondition {
			own.Expression = fmt.Sprintf("!%s || (\n%s\n)", inOrderMode, own.Expression)
			return own
		})

	when := fmt.Sprintf("%s ? {'': true}[%s] : %s && %s", inListMode, param, inOrderMode, listed)
	copied := mutatingSpec(c.policy, when)
	copied.FailurePolicy = new(admissionv1.Fail)
	return copied
}

// tryOrders returns how the answer to a call depends on the order of the mutating policies, if it does.
func (t *Tracer) tryOrders(ctx context.Context, call admit.Call) (string, error) {
	mayMatch := func(c orderingCopy) bool { return names(c.policy, call.Object.Resource.Resource) }
	if !slices.ContainsFunc(t.orderingCopies, mayMatch) {
		return "", nil
	}

	slots, err := t.listSlots(ctx, call)
	if err != nil {
		return "", err
	}

	invocations := lists.Distinct(lists.Map(slots, func(s slot) admit.Invocation { return s.Invocation }))
	return t.asker.TryOrders(call, invocations, func(order []admit.Invocation) (admit.Response, error) {
		return t.sendThrough(ctx, call, choose(slots, order))
	})
}

// listSlots returns the slots that match a call, in the order in which the server runs them.
func (t *Tracer) listSlots(ctx context.Context, call admit.Call) ([]slot, error) {
	causes, err := t.repeat(ctx, call, listMode)

	var slots []slot
	for _, cause := range causes {
		number, message, found := t.readOrderDenial(cause.Message)
		if param := listedParam.FindStringSubmatch(message); found && param != nil {
			c := t.orderingCopies[number]
			slots = append(slots,
				slot{number, admit.Invocation{Policy: c.policy.Name, Binding: c.binding.Name, Param: param[1]}})
		}
	}
	return slots, err
}

// readOrderDenial returns which ordering copy a denial is by, if any, and what it says.
func (t *Tracer) readOrderDenial(denial string) (number int, message string, found bool) {
	parts := orderDenial.FindStringSubmatch(denial)
	if parts == nil || len(t.orderingCopies) == 0 {
		return 0, "", false
	}
	return indexIn(t.orderingCopies, parts[1]), parts[2], true
}

// choose returns a slot for each invocation, so that the server runs them in that order. No two
// share a copy, whose parameters come in a new order each time. If the slots run out, the
// last invocations take their first ones: that is another order, which is still worth a try.
func choose(slots []slot, order []admit.Invocation) []slot {
	var chosen []slot
	rest := slots

	for _, invocation := range order {
		fits := func(s slot) bool { return s.Invocation == invocation }

		next := slices.IndexFunc(rest, fits)
		if next < 0 {
			chosen = append(chosen, slots[slices.IndexFunc(slots, fits)])
			continue
		}

		taken := rest[next]
		chosen = append(chosen, taken)
		rest = lists.Filter(rest[next:], func(s slot) bool { return s.copy != taken.copy })
	}
	return chosen
}

// sendThrough repeats a call with some slots in place of the target's mutating policies.
// A slot whose policy would ignore its crash is noted, and left out of one more try.
func (t *Tracer) sendThrough(ctx context.Context, call admit.Call, slots []slot) (admit.Response, error) {
	call.Probe = orderMode
	for _, each := range slots {
		call.Probe += each.id() + "|"
	}

	response, err := t.send(ctx, call)
	if err != nil || response.OK() {
		return response, err
	}

	for _, cause := range response.Status().Details.Causes {
		number, message, found := t.readOrderDenial(cause.Message)
		others := lists.Filter(slots, func(s slot) bool { return s.copy != number })
		if !found || !t.orderingCopies[number].policy.IgnoresFailures() || len(others) == len(slots) {
			continue
		}

		response, err = t.sendThrough(ctx, call, others)
		crash := admit.PolicyFailure{Policy: t.orderingCopies[number].policy.Name, Message: message, Crashed: true}
		response.Policies.Failures = append(response.Policies.Failures, crash)
		break
	}
	return response, err
}
