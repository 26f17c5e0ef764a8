package policytrace

import (
	"fmt"
	"slices"
	"strconv"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
)

// The modes. The relay keeps those that start with webhook.TraceProbe from the validating webhooks.
const (
	reachMode      = "reach"
	conditionsMode = webhook.TraceProbe + "-mutations"
	// traceMode is followed by the ids to skip, each with a "|" after it.
	traceMode = webhook.TraceProbe + "|"
	listMode  = webhook.TraceProbe + "-list"
	// orderMode is followed by the ids of the slots to run, each with a "|" after it.
	orderMode = webhook.TraceProbe + "-order|"
)

// modeValue is a CEL expression for the mode of a request, or "".
const modeValue = `(has(request.userInfo.extra) && '` + webhook.ProbeKey + `' in request.userInfo.extra` +
	` ? request.userInfo.extra['` + webhook.ProbeKey + `'][0] : '')`

// CEL tests of the mode.
const (
	underTest        = "(" + modeValue + " in ['', '" + reachMode + "'] || " + inOrderMode + ")"
	inListMode       = modeValue + " == '" + listMode + "'"
	inOrderMode      = modeValue + ".startsWith('" + orderMode + "')"
	inReachMode      = modeValue + " == '" + reachMode + "'"
	inConditionsMode = modeValue + " == '" + conditionsMode + "'"
	inTraceMode      = modeValue + ".startsWith('" + traceMode + "')"
	inSystemMode     = modeValue + " == '" + webhook.SystemProbe + "'"
)

// listsID returns a CEL test for whether the mode lists an id, which is given as a CEL expression.
func listsID(idExpression string) string {
	return modeValue + ".contains('|' + " + idExpression + " + '|')"
}

// whileTracing returns a CEL test for a trace that does not skip id.
func whileTracing(id string) string { return inTraceMode + " && !" + listsID(strconv.Quote(id)) }

// withMode returns conditions with one more, a test of the mode. A condition that
// is false wins over one that crashes, so the others do no harm in another mode.
func withMode(conditions []admissionv1.MatchCondition, test string) []admissionv1.MatchCondition {
	conditions = slices.Clone(conditions)
	if len(conditions) < manifest.MaxConditions {
		return append(conditions, admissionv1.MatchCondition{Name: webhook.ProbeKey, Expression: test})
	}

	// There is no room for one more, and && treats a crash in the same way.
	conditions[0].Expression = fmt.Sprintf("(%s) && (\n%s\n)", test, conditions[0].Expression)
	return conditions
}
