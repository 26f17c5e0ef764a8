package policytrace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unhook/unhook/internal/manifest"
)

const (
	// copyPrefix is followed by the number of the tracing copy.
	copyPrefix = "unhook.copy."
	// strictPrefix is followed by the name of the policy or binding.
	strictPrefix = "unhook.strict."
)

// tracingCopy stands for one binding of a validating policy.
type tracingCopy struct {
	number  int
	policy  manifest.Policy
	binding manifest.Binding
	// marked are the policy's validations as the copy has them.
	marked []admissionv1.Validation
}

func newTracingCopy(number int, policy manifest.Policy, binding manifest.Binding) tracingCopy {
	c := tracingCopy{number: number, policy: policy, binding: binding}
	for n, validation := range c.validations() {
		c.marked = append(c.marked, c.mark(n, validation))
	}
	return c
}

func (c tracingCopy) validations() []admissionv1.Validation {
	return c.policy.Validating.Spec.Validations
}

// id names the whole copy in a mode, as in "#0".
func (c tracingCopy) id() string { return "#" + strconv.Itoa(c.number) }

// validationID names one validation, as in "#0.3".
func (c tracingCopy) validationID(n int) string { return c.id() + "." + strconv.Itoa(n) }

// selectsParams reports whether a binding may have several parameters, so that its policy may run several times.
func selectsParams(policy manifest.Policy, binding manifest.Binding) bool {
	return policy.ParamKind != nil && binding.ParamRef != nil && binding.ParamRef.Selector != nil
}

// mark returns a validation that passes if the mode skips it, and else starts
// its message with its id. The line breaks end any comment in the expression.
func (c tracingCopy) mark(n int, own admissionv1.Validation) admissionv1.Validation {
	id := "'" + c.validationID(n) + "'"
	skipped := listsID(id)

	// A computed message may differ for each parameter, so each has an id of its own, such as "#0.3@limits".
	if own.MessageExpression != "" && selectsParams(c.policy, c.binding) {
		id += " + '@' + string(params.metadata.name)"
		skipped += " || " + listsID(id)
	}

	marked := admissionv1.Validation{
		Expression: fmt.Sprintf("%s || (\n%s\n)", skipped, own.Expression),
		Message:    c.validationID(n) + " ",
	}
	if own.MessageExpression != "" {
		marked.MessageExpression = fmt.Sprintf("%s ? '' : %s + ' ' + (\n%s\n)", skipped, id, own.MessageExpression)
	}
	return marked
}

// message returns what the policy's own validation says, given what the copy computed for it.
func (c tracingCopy) message(n int, computed string) string {
	own := c.validations()[n]
	return cmp.Or(
		strings.TrimSpace(computed),
		strings.TrimSpace(own.Message),
		"failed expression: "+strings.TrimSpace(own.Expression),
	)
}

// installCopies creates the tracing copies of a validating policy, or the strict copy of a mutating one.
func (t *Tracer) installCopies(ctx context.Context, policy manifest.Policy) error {
	if policy.Mutating != nil {
		return t.installStrictCopy(ctx, policy)
	}

	var errs []error
	for _, own := range policy.Bindings {
		errs = append(errs, t.installTracingCopy(ctx, policy, own))
	}
	return errors.Join(errs...)
}

func (t *Tracer) installTracingCopy(ctx context.Context, policy manifest.Policy, own manifest.Binding) error {
	c := newTracingCopy(len(t.copies), policy, own)
	t.copies = append(t.copies, c)
	t.hidesFailures = t.hidesFailures || policy.IgnoresFailures() || !own.Denies()

	copied := validatingSpec(policy, whileTracing(c.id()))
	copied.FailurePolicy, copied.AuditAnnotations = new(admissionv1.Fail), nil
	// A policy that has only audit annotations would be left with nothing, which the server refuses.
	copied.Validations = append(slices.Clone(c.marked), admissionv1.Validation{Expression: "true"})

	name := copyPrefix + strconv.Itoa(c.number)
	return t.createValidating(ctx, name, copied, like(own, name, deny))
}

func (t *Tracer) installStrictCopy(ctx context.Context, policy manifest.Policy) error {
	if !policy.IgnoresFailures() {
		return nil // the server tells of its crashes
	}
	t.hidesMutationCrashes = true

	strict := mutatingSpec(policy, whileTracing(policy.Name))
	strict.FailurePolicy = new(admissionv1.Fail)
	return t.createMutating(ctx, strictPrefix+policy.Name, strict, prefixed(strictPrefix, policy.Bindings)...)
}
