package scaffold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// This file tells the webhooks and policies that the cases must reach from those that none of them can.

func isWebhook(enforcer spec.Enforcer) bool {
	return enforcer.Kind == spec.ValidatingWebhook || enforcer.Kind == spec.MutatingWebhook
}

// getsRulesLater reports whether a webhook is shipped with no rules, for its program to fill in, as knative's do.
func getsRulesLater(enforcer spec.Enforcer) bool {
	return isWebhook(enforcer) && len(enforcer.Scopes) == 0
}

// checksConfigMaps finds knative's webhook for a program's own settings, such as config.webhook.example.com.
func checksConfigMaps(enforcer spec.Enforcer) bool {
	return getsRulesLater(enforcer) && slices.Contains(strings.Split(enforcer.Name, "."), "config")
}

// scopesOn returns the requests for a resource that an enforcer may be sent.
func scopesOn(resource manifest.Resource, enforcer spec.Enforcer) []spec.Scope {
	if getsRulesLater(enforcer) && !checksConfigMaps(enforcer) {
		return []spec.Scope{resource.Scope(spec.Create, "")}
	}

	return lists.Filter(enforcer.Scopes, func(scope spec.Scope) bool {
		_, subresource := scope.Split()
		return scope == resource.Scope(scope.Operation, subresource)
	})
}

// judges reports whether some webhook or policy may be sent requests for a resource.
func (s *suite) judges(resource manifest.Resource) bool {
	return slices.ContainsFunc(s.enforcers, func(e spec.Enforcer) bool { return scopesOn(resource, e) != nil })
}

// canReach reports whether an enforcer matches one of the suite's CRDs.
func (s *suite) canReach(enforcer spec.Enforcer) bool {
	return slices.ContainsFunc(s.bundle.Resources(), func(resource manifest.Resource) bool {
		return scopesOn(resource, enforcer) != nil
	})
}

// needsConversion reports whether an enforcer is for a CRD that stripConversion took versions from.
func (s *suite) needsConversion(enforcer spec.Enforcer) bool {
	return slices.ContainsFunc(s.bundle.Resources(), func(resource manifest.Resource) bool {
		return resource.Unconverted && slices.Contains(enforcer.Kinds, resource.GVK().GroupKind().String())
	})
}

// outOfScope exempts what is for other kinds than the suite's. It exempts nothing that would let the suite pass
// with a rule for its own kinds untried.
func (s *suite) outOfScope() []spec.Exemption {
	webhooks := lists.Filter(s.enforcers, isWebhook)
	if webhooks != nil && !slices.ContainsFunc(webhooks, s.canReach) {
		s.notes.Advise("No webhook matches the suite's CRDs, so it cannot pass. Add cases to %s for %s.",
			s.path(casesFolder), firstFew(resourcesOf(webhooks)))
		return nil
	}

	var exemptions []spec.Exemption
	for _, name := range lists.Distinct(lists.Map(s.enforcers, exemptionOf)) {
		// An entry exempts all that have its name.
		namesakes := lists.Filter(s.enforcers, func(e spec.Enforcer) bool { return exemptionOf(e) == name })
		unreached := lists.Filter(namesakes, func(e spec.Enforcer) bool { return !s.canReach(e) })

		switch {
		case unreached == nil:
		case len(unreached) < len(namesakes) || slices.ContainsFunc(unreached, s.needsConversion):
			s.notes.Advise("No case reaches the %s %s, so the suite cannot pass. It is for %s.",
				unreached[0].Kind, unreached[0].Name, firstFew(lists.Map(unreached[0].Scopes, spec.Scope.String)))
		default:
			name.Reason = s.whyOutOfScope(unreached)
			exemptions = append(exemptions, name)
		}
	}

	if exemptions != nil {
		names := lists.Map(exemptions, func(e spec.Exemption) string { return cmp.Or(e.Webhook, e.Policy) })
		s.notes.LeaveOut("what matches none of the CRDs, and so must stay or get cases: %s (see outOfScope in %s)",
			firstFew(names), s.file)
	}
	return exemptions
}

func exemptionOf(enforcer spec.Enforcer) spec.Exemption {
	if isWebhook(enforcer) {
		return spec.Exemption{Webhook: enforcer.Name}
	}
	return spec.Exemption{Policy: enforcer.Name}
}

func (s *suite) whyOutOfScope(namesakes []spec.Enforcer) string {
	switch resources := resourcesOf(namesakes); {
	case resources != nil:
		return fmt.Sprintf("It is for %s, which no CRD of this suite serves.", firstFew(resources))
	case checksConfigMaps(namesakes[0]):
		s.notes.Guess("%s checks ConfigMaps, by its name; it has no rules until its program runs", namesakes[0].Name)
		return "By its name, it checks the program's own ConfigMaps."
	}
	return "No binding applies it to any request."
}

// resourcesOf names what enforcers are registered for, such as apps/v1 deployments.
func resourcesOf(enforcers []spec.Enforcer) []string {
	var names []string
	for _, enforcer := range enforcers {
		for _, scope := range enforcer.Scopes {
			names = append(names, strings.TrimPrefix(scope.Group+"/"+scope.Version, "/")+" "+scope.Resource)
		}
	}
	return lists.Distinct(names)
}
