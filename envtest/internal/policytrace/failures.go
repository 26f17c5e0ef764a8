package policytrace

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/lists"
)

const deniedRequest = `' (?:with binding '[^']*' )?denied request: (.*)$`

var (
	copyDenial   = regexp.MustCompile(`(?s)^ValidatingAdmissionPolicy '` + copyPrefix + `(\d+)` + deniedRequest)
	strictDenial = regexp.MustCompile(`(?s)^policy '` + strictPrefix + `([^']*)` + deniedRequest)
	// markedMessage takes "#0.3@limits too hot" apart: the id, the validation's number, and the rest.
	markedMessage = regexp.MustCompile(`(?s)^(#\d+\.(\d+)(?:@\S+)?)(.*)$`)
)

// none is the place of a failure that is of no tracing copy, or of no one validation.
const none = -1

// tracedFailure is a failure that one repeat showed.
type tracedFailure struct {
	admit.PolicyFailure
	// id is what a mode lists in order to skip it.
	id string
	// passed are the ids of validations that are known to hold, and need not be evaluated again.
	passed []string
	// copy and validation are its place, by which failures are sorted.
	copy, validation int
}

// traceFailures repeats a call until no copy has a further failure to show.
func (t *Tracer) traceFailures(ctx context.Context, call admit.Call) ([]admit.PolicyFailure, error) {
	var failures []tracedFailure
	var skipped []string

	for {
		failure, found, err := t.nextFailure(ctx, call, skipped)
		if err != nil {
			return nil, err
		}
		if !found {
			break
		}

		failures = append(failures, failure)
		skipped = lists.Distinct(slices.Concat(skipped, []string{failure.id}, failure.passed))
	}

	slices.SortStableFunc(failures, func(a, b tracedFailure) int {
		return cmp.Or(cmp.Compare(a.copy, b.copy), cmp.Compare(a.validation, b.validation))
	})
	return lists.Map(failures, func(f tracedFailure) admit.PolicyFailure { return f.PolicyFailure }), nil
}

func (t *Tracer) nextFailure(ctx context.Context, call admit.Call, skipped []string) (tracedFailure, bool, error) {
	mode := traceMode
	for _, id := range skipped {
		mode += id + "|"
	}

	causes, err := t.repeat(ctx, call, mode)
	if err != nil || len(causes) == 0 {
		return tracedFailure{}, false, err
	}

	failure, found := t.readDenial(causes[0].Message)
	if found && slices.Contains(skipped, failure.id) {
		// Skipping it did not help, so the repeats would never end.
		return tracedFailure{}, false, fmt.Errorf(
			"the failures of policy %s could not be listed: %s", failure.Policy, failure.Message)
	}
	return failure, found, nil
}

// readDenial returns the failure in a denial, if that is by one of the copies.
func (t *Tracer) readDenial(denial string) (tracedFailure, bool) {
	if parts := strictDenial.FindStringSubmatch(denial); parts != nil {
		crash := admit.PolicyFailure{Policy: parts[1], Message: parts[2], Crashed: true}
		return tracedFailure{PolicyFailure: crash, id: parts[1], copy: none, validation: none}, true
	}

	if number, message, found := t.readOrderDenial(denial); found {
		crash := admit.PolicyFailure{Policy: t.orderingCopies[number].policy.Name, Message: message, Crashed: true}
		return tracedFailure{PolicyFailure: crash, id: crash.Policy, copy: none, validation: none}, true
	}

	if parts := copyDenial.FindStringSubmatch(denial); parts != nil && len(t.copies) > 0 {
		return t.copies[indexIn(t.copies, parts[1])].read(parts[2]), true
	}
	return tracedFailure{}, false
}

// read turns what the copy said into what the policy would have. A message that
// names no validation, such as the crash of a match condition, is of the whole copy.
func (c tracingCopy) read(message string) tracedFailure {
	failure := tracedFailure{
		PolicyFailure: admit.PolicyFailure{
			Policy: c.policy.Name, Binding: c.binding.Name, Message: message, Crashed: true,
		},
		id: c.id(), copy: c.number, validation: none,
	}

	if parts := markedMessage.FindStringSubmatch(message); parts != nil {
		failure.id, failure.validation = parts[1], indexIn(c.marked, parts[2])
		failure.Message, failure.Crashed = c.message(failure.validation, parts[3]), false
	}

	// The message of a crash quotes the expression.
	const quote = "expression '"
	for n, marked := range c.marked {
		if rest, crashed := strings.CutPrefix(message, quote+marked.Expression); crashed {
			failure.id, failure.validation = c.validationID(n), n
			failure.Message = quote + c.validations()[n].Expression + rest
		}
	}

	isIgnored := failure.Crashed && c.policy.IgnoresFailures()
	failure.Denies = c.binding.Denies() && !isIgnored

	// With several parameters, an earlier validation may still fail for the next.
	if !selectsParams(c.policy, c.binding) {
		for n := range failure.validation {
			failure.passed = append(failure.passed, c.validationID(n))
		}
	}
	return failure
}
