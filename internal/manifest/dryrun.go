package manifest

import (
	"errors"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unhook/unhook/internal/celexpr"
)

// AssumeRealRequests rewrites the CEL of the policies and the registrations, so that it judges
// unhook's dry runs as it would judge real requests. Otherwise a policy that is enforced
// only on dry runs would pass for one that is enforced. An engine calls it before it installs them.
func (b *Bundle) AssumeRealRequests() error {
	var errs []error
	for _, hook := range b.Hooks() {
		errs = append(errs, assumeRealRequests(hook.Object, conditionTexts(*hook.MatchConditions)))
	}
	for _, policy := range b.AllPolicies() {
		errs = append(errs, assumeRealRequests(policy.Object, policy.texts()))
	}
	return errors.Join(errs...)
}

// assumeRealRequests rewrites an object's expressions, and refuses those that may still see the dry run.
func assumeRealRequests(object Object, texts []*string) error {
	if !slices.ContainsFunc(texts, func(text *string) bool { return strings.Contains(*text, "dryRun") }) {
		return nil // the parser is slow
	}

	// One variable may hold the request, or its options, for another expression to read.
	var canReach, names bool
	for _, text := range texts {
		parsed, _ := celexpr.Parse(*text) // the engine refuses what cannot be parsed
		if parsed.AssumeRealRequest() {
			*text = parsed.String()
		}

		fields, whole := parsed.Fields("request")
		canReach = canReach || whole || slices.Contains(fields, "options")
		names = names || parsed.Names("dryRun")
	}

	if canReach && names {
		return object.Node.Errorf("%s may see that unhook's requests are dry runs, and treat real ones differently; "+
			"write the test as request.dryRun, which unhook makes false, and name nothing else request", object)
	}
	return nil
}

// texts points at all of the policy's CEL, in the bundle.
func (p Policy) texts() []*string {
	texts := conditionTexts(p.MatchConditions)
	for i := range p.Variables {
		texts = append(texts, &p.Variables[i].Expression)
	}

	if p.Mutating != nil {
		for _, mutation := range p.Mutating.Spec.Mutations {
			if mutation.JSONPatch != nil {
				texts = append(texts, &mutation.JSONPatch.Expression)
			}
			if mutation.ApplyConfiguration != nil {
				texts = append(texts, &mutation.ApplyConfiguration.Expression)
			}
		}
		return texts
	}

	own := p.Validating.Spec
	for i := range own.Validations {
		texts = append(texts, &own.Validations[i].Expression, &own.Validations[i].MessageExpression)
	}
	for i := range own.AuditAnnotations {
		texts = append(texts, &own.AuditAnnotations[i].ValueExpression)
	}
	return texts
}

func conditionTexts(conditions []admissionv1.MatchCondition) []*string {
	texts := make([]*string, len(conditions))
	for i := range conditions {
		texts[i] = &conditions[i].Expression
	}
	return texts
}
