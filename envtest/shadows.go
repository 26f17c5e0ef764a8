package envtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/spec"
)

// A server tells only the first failure of one policy, and nothing of those that
// passed or whose crash was ignored. So each request is made again as a trace, in
// which shadows stand in for the policies: copies that warn of every failure.
// The verdict is always that of the first request, which the shadows leave alone.

type shadows struct {
	bindings []shadow
	// lenient says that a mutating policy ignores its crashes.
	lenient  bool
	watchers []watcher
}

// shadow stands for one binding of a policy. Its name is "u" and its index, since
// the server keeps only 4 KB of warnings.
type shadow struct {
	kind            spec.EnforcerKind
	policy, binding string
	denies, ignores bool
	validations     int
	// unwrap takes the expressions in a message back to the policy's own.
	unwrap *strings.Replacer
}

const (
	wholeTrace   = "all"
	reachedMark  = "unhook: reached"
	strictPrefix = "unhook.strict."
)

var shadowWarning = regexp.MustCompile(`(?s)^Validation failed for ValidatingAdmissionPolicy 'unhook\.\d+' with binding 'u(\d+)': (.*)$`)

func (s *server) installShadows(ctx context.Context) error {
	var errs []error
	reached := admissionv1.Validation{Expression: "false", Message: reachedMark}
	add := func(each shadow, param *admissionv1.ParamRef, match *admissionv1.MatchResources) *admissionv1.ValidatingAdmissionPolicyBinding {
		s.shadows.bindings = append(s.shadows.bindings, each)
		return warningBinding("u"+strconv.Itoa(len(s.shadows.bindings)-1), param, match)
	}
	for i, policy := range s.bundle.MutatingPolicies {
		own := policy.Value.Spec
		var bindings []*admissionv1.ValidatingAdmissionPolicyBinding
		var strict []*admissionv1.MutatingAdmissionPolicyBinding
		for _, binding := range s.bundle.MutatingBindingsOf(policy.Name) {
			bindings = append(bindings, add(shadow{kind: spec.MutatingPolicy, policy: policy.Name}, binding.Spec.ParamRef, binding.Spec.MatchResources))
			strict = append(strict, mutatingBinding(strictPrefix+binding.Name, binding.Spec.ParamRef, binding.Spec.MatchResources))
		}
		// Its conditions are left out, since they may no longer hold once it has mutated.
		errs = append(errs, s.createValidating(ctx, "unhook."+strconv.Itoa(len(s.bundle.Policies)+i), admissionv1.ValidatingAdmissionPolicySpec{
			ParamKind: own.ParamKind, MatchConstraints: own.MatchConstraints, MatchConditions: only(nil, onTraces+" && request.operation != 'DELETE'"),
			Validations: []admissionv1.Validation{reached},
		}, bindings...))
		if *own.FailurePolicy == admissionv1.Ignore {
			s.shadows.lenient, own.FailurePolicy, own.MatchConditions = true, new(admissionv1.Fail), only(own.MatchConditions, onTraces)
			errs = append(errs, s.createMutating(ctx, strictPrefix+policy.Name, own, strict...))
		}
	}
	for i, policy := range s.bundle.Policies {
		own := *policy.Value.Spec.DeepCopy()
		each := shadow{kind: spec.ValidatingPolicy, policy: policy.Name, ignores: *own.FailurePolicy == admissionv1.Ignore, validations: len(own.Validations)}
		var pairs []string
		for n, validation := range own.Validations {
			own.Validations[n].Expression = fmt.Sprintf("!(%s in ['%s', '%s/%d']) || (\n%s\n)", probeValue, wholeTrace, policy.Name, n, validation.Expression)
			pairs = append(pairs, "failed expression: "+own.Validations[n].Expression, "failed expression: "+strings.TrimSpace(validation.Expression),
				own.Validations[n].Expression, validation.Expression)
		}
		each.unwrap = strings.NewReplacer(pairs...)
		var bindings []*admissionv1.ValidatingAdmissionPolicyBinding
		for _, binding := range s.bundle.BindingsOf(policy.Name) {
			each.binding, each.denies = binding.Name, slices.Contains(binding.Spec.ValidationActions, admissionv1.Deny)
			bindings = append(bindings, add(each, binding.Spec.ParamRef, binding.Spec.MatchResources))
		}
		own.Validations, own.AuditAnnotations = append(own.Validations, reached), nil
		own.FailurePolicy, own.MatchConditions = new(admissionv1.Fail), only(own.MatchConditions, onTraces)
		errs = append(errs, s.createValidating(ctx, "unhook."+strconv.Itoa(i), own, bindings...))
	}
	return errors.Join(errs...)
}

// tracePolicies finds out what the policies did with a call that gave response.
func (s *server) tracePolicies(ctx context.Context, call admit.Call, response admit.Response) (trace admit.PolicyTrace, err error) {
	if len(s.shadows.bindings) == 0 || (!s.shadows.lenient && !response.PassedTheCRD()) {
		return trace, nil
	}
	call.Trace, call.Probe = "", wholeTrace
	seen, cut, err := s.trace(ctx, call, &trace)
	if err == nil && cut {
		// Ask for one validation at a time. A message of over 4 KB is still cut.
		seen = nil
		for _, page := range s.shadows.pages() {
			call.Probe = page
			more, _, pageErr := s.trace(ctx, call, &admit.PolicyTrace{})
			seen, err = append(seen, more...), cmp.Or(err, pageErr)
		}
	}
	slices.SortStableFunc(seen, func(a, b sighting) int { return cmp.Compare(a.shadow, b.shadow) })
	for _, each := range seen {
		of := s.shadows.bindings[each.shadow]
		if trace.Reach(of.kind, of.policy); each.message != reachedMark && of.kind == spec.ValidatingPolicy {
			message := of.unwrap.Replace(each.message)
			crashed := admit.PolicyCrashed(message)
			trace.Failures = append(trace.Failures, admit.PolicyFailure{
				Policy: of.policy, Binding: of.binding, Message: message, Crashed: crashed, Denies: of.denies && (!crashed || !of.ignores),
			})
		}
	}
	return trace, err
}

func (s shadows) pages() []string {
	var pages []string
	for _, each := range s.bindings {
		for n := range each.validations {
			if page := each.policy + "/" + strconv.Itoa(n); !slices.Contains(pages, page) {
				pages = append(pages, page)
			}
		}
	}
	return pages
}

// sighting is one warning of a shadow.
type sighting struct {
	shadow  int
	message string
}

// trace makes a trace, and says whether the server may have cut its warnings.
// It adds the crashes that mutating policies ignore to into.
func (s *server) trace(ctx context.Context, call admit.Call, into *admit.PolicyTrace) (seen []sighting, cut bool, err error) {
	const cutOne, cutAll = 256, 4096
	response, err := s.send(ctx, call)
	if err != nil {
		return nil, false, err
	}
	if message, broken := response.Misconfigured(); broken {
		return nil, false, errors.New(s.shadows.ownNames(message))
	}
	for _, cause := range response.Status().Details.Causes {
		if rest, ours := strings.CutPrefix(cause.Message, "policy '"+strictPrefix); ours {
			policy, _, _ := strings.Cut(rest, "'")
			_, message, _ := strings.Cut(rest, " denied request: ")
			into.Reach(spec.MutatingPolicy, policy)
			into.Failures = append(into.Failures, admit.PolicyFailure{Policy: policy, Message: message, Crashed: true})
		}
	}
	total := 0
	for _, warning := range response.Warnings {
		length := utf8.RuneCountInString(warning)
		total, cut = total+length, cut || length == cutOne
		if parts := shadowWarning.FindStringSubmatch(warning); parts != nil {
			if index, err := strconv.Atoi(parts[1]); err == nil && index < len(s.shadows.bindings) {
				seen = append(seen, sighting{index, parts[2]})
			}
		}
	}
	return seen, cut || total >= cutAll, nil
}

var shadowNames = regexp.MustCompile(`'unhook\.\d+'( with binding 'u(\d+)')?`)

// ownNames puts the target's names in place of a shadow's.
func (s shadows) ownNames(message string) string {
	parts := shadowNames.FindStringSubmatch(message)
	if parts == nil || parts[2] == "" {
		return strings.ReplaceAll(message, strictPrefix, "")
	}
	index, _ := strconv.Atoi(parts[2]) // the pattern admits only digits
	each := s.bindings[min(index, len(s.bindings)-1)]
	return strings.Replace(message, parts[0], fmt.Sprintf("'%s' with binding '%s'", each.policy, each.binding), 1)
}
