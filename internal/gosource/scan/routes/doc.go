// Package routes works out what a request needs to get to a place in a webhook's source.
//
//	func (v validator) ValidateCreate(_ context.Context, kiln *Kiln) (admission.Warnings, error) {
//		if kiln.Spec.Fuel != "gas" {              // spec.fuel is equal to "gas"
//			return nil, nil
//		}
//		for _, shelf := range kiln.Spec.Shelves { // spec.shelves is set
//			if isReserved(shelf.Name) {           // spec.shelves[*].name matches "sys-"
//				return nil, errors.New("reserved")
//
// It goes down from each hook, with a frame for each call on the way to a target (find, frame, table). In a frame,
// a value is a few terms: a field of the request, a constant, a variable, or what a library makes of those. Each term
// has the condition under which the value is that one (term, value, field, memory, writes, heap, call).
//
// A condition is a formula over tests of fields (formula, source, truth, predicate, compare, count). So is the way
// from one block to another (way). The formulas from a hook to a target are simplified, and become the
// guards of a route (draft, simplify, route).
//
// All of this is a guess. A loop runs once, a variable holds all that is ever put in it, and a library is known by
// the names of its functions. The work is bounded by counts and never by time, so the routes are the same on each run.
package routes
