package manifest

import (
	"fmt"
	"slices"

	"github.com/unhook/unhook/spec"
)

// addFinding adds a finding whose message starts with the object's kind and name.
func (b *Bundle) addFinding(kind spec.FindingKind, status spec.Status, object Object, format string, args ...any) {
	b.Findings = append(b.Findings, spec.Finding{
		Kind: kind, Status: status, Position: object.Position(),
		Message: object.String() + " " + fmt.Sprintf(format, args...),
	})
}

// findUnbound finds the policies with no binding, and the bindings with no policy.
func (b *Bundle) findUnbound() {
	policies := b.AllPolicies()
	for _, policy := range policies {
		if len(policy.Bindings) == 0 {
			b.addFinding(spec.FindingUnbound, spec.StatusPass, policy.Object,
				"has no binding, so it enforces nothing; add a %sBinding", policy.Kind)
		}
	}

	for _, binding := range b.AllBindings() {
		if !slices.ContainsFunc(policies, func(policy Policy) bool { return policy.IsBoundBy(binding) }) {
			b.addFinding(spec.FindingUnbound, spec.StatusPass, binding.Object,
				"binds %q, which is not in the manifests, so it enforces nothing; mend its policyName",
				binding.PolicyName)
		}
	}
}

// dropRegistrations is for a target with no webhook. It makes a finding of each
// registration, and removes them, so that the rest of the target can still be compared.
func (b *Bundle) dropRegistrations(target string) {
	var dangling []Object
	for _, registration := range b.ValidatingWebhooks {
		if len(registration.Value.Webhooks) > 0 {
			dangling = append(dangling, registration.Object)
		}
	}
	for _, registration := range b.MutatingWebhooks {
		if len(registration.Value.Webhooks) > 0 {
			dangling = append(dangling, registration.Object)
		}
	}
	for _, crd := range b.CRDs {
		if Converts(crd.Value) && len(crd.Value.Spec.Versions) > 1 {
			b.addFinding(spec.FindingDangling, spec.StatusFail, crd.Object,
				"registers a conversion webhook, and %s has none behind it; "+
					"if that webhook stays, set stripConversion on the target", target)
		}
	}

	for _, object := range dangling {
		b.addFinding(spec.FindingDangling, spec.StatusFail, object,
			"registers a webhook, and %s has none behind it: "+
				"a cluster would fail or stall the requests that it matches; remove the registration", target)
	}
	b.ValidatingWebhooks, b.MutatingWebhooks = nil, nil
}
