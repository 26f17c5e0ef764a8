package policytrace

import (
	"slices"
	"strconv"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unhook/unhook/internal/webhook"
)

// The modes. The relay keeps those that start with webhook.TraceProbe from the validating webhooks.
const (
	reachMode      = "reach"
	conditionsMode = webhook.TraceProbe + "-mutations"
	// traceMode is followed by the ids to skip, each with a "|" after it.
	traceMode = webhook.TraceProbe + "|"
)

// modeValue is a CEL expression for the mode of a request, or "".
const modeValue = `(has(request.userInfo.extra) && '` + webhook.ProbeKey + `' in request.userInfo.extra` +
	` ? request.userInfo.extra['` + webhook.ProbeKey + `'][0] : '')`

// CEL tests of the mode.
const (
	underTest        = modeValue + " in ['', '" + reachMode + "']"
	inReachMode      = modeValue + " == '" + reachMode + "'"
	inConditionsMode = modeValue + " == '" + conditionsMode + "'"
	inTraceMode      = modeValue + ".startsWith('" + traceMode + "')"
	inSystemMode     = modeValue + " == '" + webhook.SystemProbe + "'"
)

// skips returns a CEL test for whether the mode lists an id, which is given as a CEL expression.
func skips(idExpression string) string {
	return modeValue + ".contains('|' + " + idExpression + " + '|')"
}

// whileTracing returns a CEL test for a trace that does not skip id.
func whileTracing(id string) string { return inTraceMode + " && !" + skips(strconv.Quote(id)) }

// withMode returns conditions with one more, a test of the mode. A condition that
// is false wins over one that crashes, so the others do no harm in another mode.
func withMode(conditions []admissionv1.MatchCondition, test string) []admissionv1.MatchCondition {
	return append(slices.Clone(conditions), admissionv1.MatchCondition{Name: webhook.ProbeKey, Expression: test})
}
