package admit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// IsMisconfigured reports whether a policy's message says that it could not be configured.
func IsMisconfigured(text string) bool { return policyMisconfigured.MatchString(text) }

func isPolicyRefusal(status metav1.Status) bool {
	first := leadingCause(status)
	return policyDenial.MatchString(first) || mutationDenial.MatchString(first)
}

// policyRefusal reads a policy's denial, and adds the failures that the server did not tell.
func (a *Asker) policyRefusal(status metav1.Status, trace PolicyTrace) spec.Outcome {
	if outcome, denied := a.paramsRefusal(status); denied {
		return outcome
	}

	first := leadingCause(status)
	mutating := mutationDenial.MatchString(first)

	var causes []spec.Cause
	for _, cause := range status.Details.Causes {
		text := policyText(cause.Message)
		if IsMisconfigured(text) {
			return errored(spec.FaultServer, cause.Message)
		}

		// A mutating policy has no way to deny but to fail.
		crashed := mutating || policyCrash.MatchString(text)
		causes = append(causes, PolicyFailure{Message: text, Crashed: crashed}.cause())
	}

	denials := lists.Filter(trace.Failures, func(failure PolicyFailure) bool { return failure.Denies })
	if mutating || len(denials) == 0 {
		return rejected(spec.LayerPolicy, status.Message, causes)
	}

	// The server names one failing policy at random. The outcome names the first, as the server might have.
	message := strings.TrimSuffix(status.Message, first) + denials[0].Denial()
	return rejected(spec.LayerPolicy, message, append(causes, lists.Map(denials, PolicyFailure.cause)...))
}

// LacksParams reports whether a denial is by parameterNotFoundAction: Deny.
func LacksParams(denial string) bool { return paramsDenial.MatchString(denial) }

// paramsRefusal reads a denial by parameterNotFoundAction: Deny. It is the only cause, since a real
// server cannot be made to tell what else failed. Under failurePolicy: Ignore a cluster would
// skip the policy in silence, so that stays a policy that could not be configured.
func (a *Asker) paramsRefusal(status metav1.Status) (spec.Outcome, bool) {
	for _, cause := range status.Details.Causes {
		parts := paramsDenial.FindStringSubmatch(cause.Message)
		if parts == nil {
			continue
		}

		kind := spec.ValidatingPolicy
		if mutationDenial.MatchString(cause.Message) {
			kind = spec.MutatingPolicy
		}
		denies := func(policy manifest.Policy) bool { return policy.Name == parts[1] && !policy.IgnoresFailures() }
		if slices.ContainsFunc(a.bundle.PoliciesOf(kind), denies) {
			return rejected(spec.LayerPolicy, cause.Message, []spec.Cause{{Message: parts[2]}}), true
		}
	}
	return spec.Outcome{}, false
}

// policyText returns what a policy of either kind said, less the server's words around it.
func policyText(message string) string {
	for _, pattern := range []*regexp.Regexp{policyDenial, mutationDenial} {
		if parts := pattern.FindStringSubmatch(message); parts != nil {
			return parts[1]
		}
	}
	return ""
}

// ignoredCrashes returns the crashes that denied nothing, of which a server says nothing.
func ignoredCrashes(trace PolicyTrace) []spec.Cause {
	isIgnored := func(failure PolicyFailure) bool { return failure.Crashed && !failure.Denies }
	return lists.Map(lists.Filter(trace.Failures, isIgnored), PolicyFailure.cause)
}

func (f PolicyFailure) cause() spec.Cause {
	return withField(spec.Cause{Message: f.Message, Crashed: f.Crashed})
}

// Denial words the failure as a server does.
func (f PolicyFailure) Denial() string {
	return fmt.Sprintf("ValidatingAdmissionPolicy '%s' with binding '%s' denied request: %s",
		f.Policy, f.Binding, f.Message)
}
