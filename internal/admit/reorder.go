package admit

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// SendInOrder repeats a call, with its mutating policies in the given order.
type SendInOrder func(order []Invocation) (Response, error)

// TryOrders repeats a call in the orders in which a server may run the invocations
// that match it. It returns what [PolicyTrace.DependsOnOrder] is to hold.
func (a *Asker) TryOrders(call Call, invocations []Invocation, send SendInOrder) (string, error) {
	if len(invocations) < 2 {
		return "", nil
	}

	call.Preparing = false // so that its outcomes have the object
	try := func(order []Invocation) (spec.Outcome, error) {
		response, err := send(order)
		if err != nil {
			return spec.Outcome{}, err
		}

		outcome := a.classify(call, response)
		if !outcome.Answered() {
			return outcome, fmt.Errorf("with the mutating policies in the order %s: %s",
				listInvocations(order, order), outcome.Message)
		}
		return outcome, nil
	}

	orders := ordersOf(invocations)
	first, err := try(orders[0])
	if err != nil {
		return "", err
	}

	for _, order := range orders[1:] {
		other, err := try(order)
		if err != nil {
			return "", err
		}
		if _, differs := contrastOf(first, other, nil); !differs {
			continue
		}

		// What changes in one order too, such as a webhook's timestamp, is not the order's doing.
		again, err := try(orders[0])
		if err != nil {
			return "", err
		}
		if found, differs := contrastOf(first, other, jsonval.Diff(first.Stored, again.Stored, nil)); differs {
			return found.explain(orders[0], order), nil
		}
	}
	return "", nil
}

// OrderMemory carries what is found of a request's old and given objects over to its call under
// test, whose answer rests on them. The zero value is ready, and is for one request.
type OrderMemory struct{ prepared string }

// Carry takes each response of the request in turn, and returns it with what earlier ones showed.
func (m *OrderMemory) Carry(call Call, response Response) Response {
	how := response.Policies.DependsOnOrder
	if call.Preparing && how != "" && m.prepared == "" {
		m.prepared = fmt.Sprintf("as %s %s is stored beforehand, %s", call.Object.Resource.Kind, call.Object.Name, how)
	}

	response.Policies.DependsOnOrder = cmp.Or(how, m.prepared)
	return response
}

// contrast says what each of two outcomes has, where they differ.
type contrast struct{ left, right string }

// contrastOf compares verdicts, crashes and stored objects, less the fields that are unsteady.
func contrastOf(left, right spec.Outcome, unsteady []jsonval.Change) (found contrast, differs bool) {
	if left.Verdict != right.Verdict || left.Crashed != right.Crashed {
		return contrast{verdictOf(left), verdictOf(right)}, true
	}

	for _, change := range jsonval.Diff(left.Stored, right.Stored, nil) {
		if !slices.ContainsFunc(unsteady, func(other jsonval.Change) bool { return other.Path == change.Path }) {
			is := func(value []byte) string {
				return fmt.Sprintf("%s is %.200s", change.Path, cmp.Or(string(value), "absent"))
			}
			return contrast{is(change.Left), is(change.Right)}, true
		}
	}
	return contrast{}, false
}

func verdictOf(outcome spec.Outcome) string {
	verdict := "the request is " + string(outcome.Verdict)
	if outcome.Crashed {
		return verdict + " after a crash"
	}
	return verdict
}

// explain names only the part in which two orders differ.
func (c contrast) explain(left, right []Invocation) string {
	start, end := 0, len(left)
	for left[start] == right[start] {
		start++
	}
	for left[end-1] == right[end-1] {
		end--
	}

	return fmt.Sprintf("in the order %s, %s; in the order %s, %s",
		listInvocations(left[start:end], left), c.left, listInvocations(right[start:end], left), c.right)
}

// listInvocations names a binding or a parameter only where it tells one invocation from another among all.
func listInvocations(listed, all []Invocation) string {
	names := lists.Map(listed, func(i Invocation) string {
		name := i.Policy
		if slices.ContainsFunc(all, func(o Invocation) bool { return o.Policy == i.Policy && o.Binding != i.Binding }) {
			name += " with binding " + i.Binding
		}
		if slices.ContainsFunc(all, func(o Invocation) bool { return o.Binding == i.Binding && o.Param != i.Param }) {
			name += " with parameter " + i.Param
		}
		return name
	})
	return "[" + strings.Join(names, ", ") + "]"
}

// MayDependOnOrder reports whether a response is a verdict, and so worth [Asker.TryOrders].
// Any other is an error already, and a webhook that fails is not called again.
func (r Response) MayDependOnOrder() bool {
	if r.OK() || r.Code >= http.StatusInternalServerError {
		return r.OK()
	}
	return r.Code == http.StatusUnprocessableEntity || r.Code == http.StatusForbidden ||
		r.DeniedByWebhook() || r.DeniedByPolicy()
}
