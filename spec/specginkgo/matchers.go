package specginkgo

import (
	"errors"
	"fmt"
	"slices"

	"github.com/onsi/gomega/gcustom"
	"github.com/onsi/gomega/types"

	"github.com/unhook/unhook/spec"
)

// BeAccepted matches a [spec.Outcome] that was accepted.
func BeAccepted() types.GomegaMatcher {
	return outcomeMatcher("be accepted", spec.Case{}, func(o spec.Outcome) bool { return o.Verdict == spec.Accepted })
}

// BeRejected matches a [spec.Outcome] that was rejected. Given errors, it matches
// only if each of them matches a cause, and each cause one of them. An object that the
// server cannot decode is taken for a typo, unless the errors name that; see [spec.Case.HasTypo].
func BeRejected(expected ...spec.ExpectedError) types.GomegaMatcher {
	wanted := "be rejected"
	if len(expected) > 0 {
		wanted = fmt.Sprintf("be rejected with just %v", expected)
	}

	return outcomeMatcher(wanted, spec.Case{Errors: expected}, func(o spec.Outcome) bool {
		return o.Verdict == spec.Rejected && (len(expected) == 0 || matchEachOther(expected, o.Errors))
	})
}

func matchEachOther(expected []spec.ExpectedError, causes []spec.Cause) bool {
	isLacking := func(e spec.ExpectedError) bool { return !slices.ContainsFunc(causes, e.Matches) }
	isSurplus := func(cause spec.Cause) bool {
		return !slices.ContainsFunc(expected, func(e spec.ExpectedError) bool { return e.Matches(cause) })
	}

	return !slices.ContainsFunc(expected, isLacking) && !slices.ContainsFunc(causes, isSurplus)
}

// BeRejectedBy matches a [spec.Outcome] that was rejected at the layer.
func BeRejectedBy(layer spec.Layer) types.GomegaMatcher {
	return outcomeMatcher("be rejected by the "+string(layer), spec.Case{Layer: layer}, func(o spec.Outcome) bool {
		return o.Verdict == spec.Rejected && o.Layer == layer
	})
}

const failureTemplate = "Expected the request {{.To}} {{.Data}}, and it was {{.Actual.Verdict}}" +
	"{{with .Actual.Layer}} by the {{.}}{{end}}{{with .Actual.Errors}}: {{.}}{{end}}"

// outcomeMatcher fails on an error, a crash or a typo even when it is negated, so that
// NotTo(BeAccepted()) never passes for a dead webhook. meant says which typos are meant.
func outcomeMatcher(wanted string, meant spec.Case, matches func(spec.Outcome) bool) types.GomegaMatcher {
	return gcustom.MakeMatcher(func(o spec.Outcome) (bool, error) {
		switch {
		case !o.Answered():
			return false, errors.New("the target gave no verdict: " + o.Message)
		case o.Crashed:
			return false, fmt.Errorf("an expression crashed: %v", o.Errors)
		case slices.Contains(meant.Errors, spec.ExpectedError{}):
			return false, errors.New("an empty ExpectedError would match anything; give it a field or a message")
		case meant.HasTypo(o):
			return false, fmt.Errorf("the object could not be decoded, which is usually a typo; "+
				"if it is meant, match it with BeRejectedBy(spec.LayerDecode): %v", o.Errors)
		}
		return matches(o), nil
	}).WithTemplate(failureTemplate, wanted)
}
