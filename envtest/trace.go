package envtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

var (
	heraldWarning = regexp.MustCompile(`^Validation failed for ValidatingAdmissionPolicy '` + heraldPrefix + `(\d+)' `)
	shadowDenial  = regexp.MustCompile(`(?s)^ValidatingAdmissionPolicy '` + shadowPrefix + `(\d+)' (?:with binding '[^']*' )?denied request: (.*)$`)
	strictDenial  = regexp.MustCompile(`(?s)^policy '` + strictPrefix + `([^']*)' (?:with binding '[^']*' )?denied request: (.*)$`)
	markedMessage = regexp.MustCompile(`(?s)^(#\d+\.(\d+)(?:@\S+)?)(.*)$`)
)

// sendTraced makes the call under test, and finds out what the policies did with it.
func (s *server) sendTraced(ctx context.Context, call admit.Call) (admit.Response, error) {
	if len(s.shadows.heralds) == 0 {
		return s.send(ctx, call)
	}
	call.Probe = heralded
	response, err := s.send(ctx, call)
	if err != nil {
		return response, err
	}
	var trace admit.PolicyTrace
	cut := mayBeCut(response.Warnings)
	response.Warnings = slices.DeleteFunc(response.Warnings, func(warning string) bool {
		parts := heraldWarning.FindStringSubmatch(warning)
		if parts != nil {
			herald := s.shadows.heralds[number(parts[1], len(s.shadows.heralds))]
			trace.Reach(herald.Kind, herald.Name)
		}
		return parts != nil
	})
	if cut {
		call.Probe = "" // the heralds must not crowd out the target's own warnings
		if response, err = s.send(ctx, call); err != nil {
			return response, err
		}
	}
	if trace.Reached, err = s.confirmMutators(ctx, call, trace.Reached); err != nil || failed(response) {
		return response, err
	}
	if s.shadows.lenient || response.DeniedByPolicy() || (s.shadows.quiet && response.PassedTheCRD()) {
		trace.Failures, err = s.traceFailures(ctx, call)
	}
	response.Policies = trace
	return response, err
}

// failed reports whether a response says nothing of the policies.
func failed(response admit.Response) bool {
	return response.Code >= http.StatusInternalServerError || (response.Code == http.StatusTooManyRequests && !response.PassedTheCRD())
}

// repeat makes a call again for unhook's own ends, and returns the causes of its refusal.
func (s *server) repeat(ctx context.Context, call admit.Call, probe string) ([]metav1.StatusCause, error) {
	call.Trace, call.Probe = "", probe
	response, err := s.send(ctx, call)
	if err != nil || response.OK() {
		return nil, err
	}
	if failed(response) {
		return nil, errors.New("what the policies did could not be found out: " + response.Status().Message)
	}
	return response.Status().Details.Causes, nil
}

// confirmMutators drops from reached the mutating policies whose conditions do not hold.
func (s *server) confirmMutators(ctx context.Context, call admit.Call, reached []spec.Call) ([]spec.Call, error) {
	mutates := func(c spec.Call) bool { return c.Kind == spec.MutatingPolicy }
	if !slices.ContainsFunc(reached, mutates) {
		return reached, nil
	}
	causes, err := s.repeat(ctx, call, tripping)
	return slices.DeleteFunc(reached, func(c spec.Call) bool {
		tripped := func(cause metav1.StatusCause) bool {
			return strings.HasPrefix(cause.Message, "policy '"+tripwirePrefix+c.Name+"'")
		}
		return mutates(c) && !slices.ContainsFunc(causes, tripped)
	}), err
}

// mayBeCut knows the server's limits on warnings: one is cut to 256 characters once all pass 4096.
func mayBeCut(warnings []string) bool {
	total := 0
	for _, warning := range warnings {
		length := utf8.RuneCountInString(warning)
		if total += length; length == 256 || total >= 4096 {
			return true
		}
	}
	return false
}

// number reads digits as an index below limit.
func number(digits string, limit int) int {
	n, _ := strconv.Atoi(digits) // a pattern has admitted only digits
	return min(n, limit-1)
}

// sighting is a failure, and its place among the shadows and their validations.
type sighting struct {
	admit.PolicyFailure
	shadow, validation int
}

// traceFailures repeats a call until no shadow has a further failure to show.
func (s *server) traceFailures(ctx context.Context, call admit.Call) ([]admit.PolicyFailure, error) {
	var seen []sighting
	for probe := webhook.TraceProbe + "|"; ; {
		causes, err := s.repeat(ctx, call, probe)
		if err != nil {
			return nil, err
		}
		if len(causes) == 0 {
			break
		}
		sighted, ids := s.shadows.read(causes[0].Message)
		if ids == "" {
			break
		}
		if admit.IsMisconfigured(sighted.Message) {
			return nil, fmt.Errorf("policy %s: %s", sighted.Policy, sighted.Message)
		}
		if strings.Contains(probe, "|"+ids) {
			return nil, errors.New("the failures of policy " + sighted.Policy + " could not be listed: " + sighted.Message)
		}
		seen, probe = append(seen, sighted), probe+ids
	}
	slices.SortStableFunc(seen, func(a, b sighting) int {
		return cmp.Or(cmp.Compare(a.shadow, b.shadow), cmp.Compare(a.validation, b.validation))
	})
	failures := make([]admit.PolicyFailure, len(seen))
	for i, each := range seen {
		failures[i] = each.PolicyFailure
	}
	return failures, nil
}

// read returns the failure in a shadow's denial, and what the next trace must pass
// over, with a "|" after each. That is empty if the denial is not a shadow's.
func (s shadows) read(denial string) (sighting, string) {
	if parts := strictDenial.FindStringSubmatch(denial); parts != nil {
		return sighting{PolicyFailure: admit.PolicyFailure{Policy: parts[1], Message: parts[2], Crashed: true}, shadow: -1}, parts[1] + "|"
	}
	parts := shadowDenial.FindStringSubmatch(denial)
	if parts == nil {
		return sighting{}, ""
	}
	index := number(parts[1], len(s.copies))
	of, message := s.copies[index], parts[2]
	sighted := sighting{admit.PolicyFailure{Policy: of.policy, Binding: of.binding, Message: message, Crashed: true, Denies: of.denies && !of.ignores}, index, -1}
	id := "#" + parts[1]
	if marked := markedMessage.FindStringSubmatch(message); marked != nil {
		id, sighted.validation = marked[1], number(marked[2], len(of.own))
		sighted.Message, sighted.Crashed, sighted.Denies = of.message(sighted.validation, marked[3]), false, of.denies
	}
	for n, validation := range of.marked {
		if rest, crashed := strings.CutPrefix(message, "expression '"+validation.Expression); crashed {
			id, sighted.validation, sighted.Message = fmt.Sprintf("#%d.%d", index, n), n, "expression '"+of.own[n].Expression+rest
		}
	}
	ids := id + "|"
	// Those before it have passed, and need not be evaluated again.
	for n := 0; n < sighted.validation && !of.selects; n++ {
		ids += fmt.Sprintf("#%d.%d|", index, n)
	}
	return sighted, ids
}
