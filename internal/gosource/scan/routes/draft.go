package routes

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// draft is the conditions on one chain of calls.
type draft struct {
	hook  *frame
	steps []step
	// isBlind says that the request has no known bearing on the condition that is nearest to the target.
	isBlind bool
}

// draft returns the conditions from a hook to a target, by way of a frame.
func (f *Finder) draft(target Target, in *frame) draft {
	steps := f.stepsTo(target.At, in)

	if call, ok := target.At.(ssa.CallInstruction); ok && target.Within != nil {
		if inner := f.frameBelow(call, in, target.Within.Parent(), 0); inner != nil {
			steps = f.stepsTo(target.Within, inner)
		}
	}

	f.patience = f.steps + maxEffort
	if call, ok := target.Fails.(*ssa.Call); ok && call.Block() == target.At.Block() {
		last := call.Call.Signature().Results().Len() - 1
		steps = append(steps, step{formula: f.present(f.results(call, in, last), true)})
	}
	if target.Allowed != nil && target.Allowed.Parent() == in.function {
		steps = append(steps, step{formula: f.holds(ref{target.Allowed, in}, false)})
	}

	conditions := lists.Filter(steps, func(s step) bool { return s.formula != always })
	isBlind := len(conditions) > 0 && conditions[len(conditions)-1].formula == free
	return draft{hook: in.top(), steps: steps, isBlind: isBlind}
}

// frameBelow returns the first frame of a function that a call leads to within a few more, or nil.
func (f *Finder) frameBelow(call ssa.CallInstruction, in *frame, function *ssa.Function, depth int) *frame {
	const maxHelpers = 3

	f.begin()
	defer f.end()

	for _, below := range f.called(call, in) {
		if below.function == function {
			return below
		}
		for _, next := range callsIn(below.function) {
			if depth == maxHelpers {
				break
			}
			if found := f.frameBelow(next, below, function, depth+1); found != nil {
				return found
			}
		}
	}
	return nil
}

// stepsTo returns the conditions on the way from a frame's hook to an instruction in it.
func (f *Finder) stepsTo(instruction ssa.Instruction, in *frame) []step {
	var steps []step
	for block := instruction.Block(); block.Idom() != nil; block = block.Idom() {
		f.patience = f.steps + maxEffort
		f.steps++
		steps = append(steps, step{formula: f.into(block, in), block: block})
	}
	if in.isCallback {
		steps = append(steps, step{formula: f.hasItems(in), block: in.function.Blocks[0]})
	}
	slices.Reverse(steps)

	if in.up == nil {
		return steps
	}
	return append(f.stepsTo(in.call, in.up), steps...)
}

func (d draft) isDead() bool {
	return slices.ContainsFunc(d.steps, func(s step) bool { return s.formula == never })
}

// subject tells apart the drafts of a helper that is called for several fields.
func (d draft) subject() string {
	var fields []string
	for _, s := range d.steps[max(0, len(d.steps)-1):] {
		for _, leaf := range s.leaves() {
			fields = append(fields, fmt.Sprint(leaf.test.Field, leaf.test.Other))
		}
	}
	return fmt.Sprint(d.kind(), fields)
}

// oldness is 1 if the last condition reads the old object alone, and else 0.
func (d draft) oldness() int {
	isNew := func(leaf *formula) bool { return !leaf.test.Old }
	if last := len(d.steps) - 1; last < 0 || slices.ContainsFunc(d.steps[last].leaves(), isNew) {
		return 0
	}
	return 1
}

// kind returns that of the fields that are read last, or else the one that a condition or the hook asks for.
func (d draft) kind() (kind string) {
	for _, s := range d.steps {
		for _, leaf := range s.leaves() {
			if leaf.test.origin == somewhere {
				return ""
			}
			kind = cmp.Or(leaf.test.kind, kind)
		}
	}

	kind = cmp.Or(d.asks("kind.kind"), kind, d.asks("kind"))
	for i := range d.hook.function.Params {
		if objects := only[read](hookParameter(d.hook.function, i)); d.hook.isHook && len(objects) > 0 {
			kind = cmp.Or(kind, objects[0].kind)
		}
	}
	return kind
}

// asks returns the one value that a field must have, or "".
func (d draft) asks(path string) string {
	for _, s := range d.steps {
		if t := s.test; t != nil && t.Path == path && t.Want == gosource.Equal && len(t.Strings) == 1 {
			return t.Strings[0]
		}
	}
	return ""
}

// operation returns the one that the hook or a condition asks for, or "".
func (d draft) operation() gosource.Operation {
	if asked := d.asks(operation.path); asked != "" || !d.hook.isHook {
		return gosource.Operation(asked)
	}
	return operationOf(d.hook.function)
}

// withoutUniqueness leaves out the steps that only ask for no duplicate, unless the last one is about the same field.
func withoutUniqueness(steps []step) []step {
	if len(steps) == 0 {
		return nil
	}

	last := steps[len(steps)-1]
	return lists.Filter(steps, func(s step) bool {
		return !slices.ContainsFunc(s.disjuncts(), func(x *formula) bool {
			isAlike := func(leaf *formula) bool { return leaf.test.Other != nil && leaf.test.Path == x.test.Path }
			return x.test != nil && x.test.Want == gosource.Unequal && x.test.Other != nil && !x.test.Other.Old &&
				x.test.Other.Path == x.test.Path && s != last && !slices.ContainsFunc(last.leaves(), isAlike)
		})
	})
}

// rooted leaves out the steps whose paths lack their start, unless the last does. They would cost the route its kind.
func rooted(steps []step) []step {
	isLoose := func(s step) bool {
		return slices.ContainsFunc(s.leaves(), func(leaf *formula) bool { return leaf.test.origin == somewhere })
	}
	if len(steps) == 0 || isLoose(steps[len(steps)-1]) {
		return steps
	}
	return slices.DeleteFunc(steps, isLoose)
}
