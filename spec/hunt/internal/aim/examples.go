package aim

import (
	"slices"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// keepExamples notes what stands around a string that a guard names, in an object that the baseline
// took. A value such as `type: Redirect` is valid only beside the fields that go with it.
func (k knowledge) keepExamples(answer probe.Answered) {
	if answer.Old != nil || answer.Baseline().Verdict != spec.Accepted {
		return
	}

	answer.Kind.Root.Walk(answer.Object, nil, func(n *shape.Node, path jsonval.Path, value jsonval.Value) {
		written, isString := value.(string)
		isNamed := func(t test) bool { return slices.Contains(t.Strings, written) }

		// The fields of the spec itself have too much around them.
		if isString && len(path) > 2 && n.Parent.Type == shape.Object && slices.ContainsFunc(k.testsOf[n], isNamed) {
			if _, isKnown := k.examples[use{n, value}]; !isKnown {
				k.examples[use{n, value}] = jsonval.Get(answer.Object, path[:len(path)-1])
			}
		}
	})
}

// followExample mostly puts a valid object around a value that is to be written, unless guards have spoken of it.
func (d *draft) followExample(f field, value jsonval.Value) {
	example, isKnown := d.examples[use{f.node, value}]
	isSpokenOf := slices.ContainsFunc(d.met, func(t test) bool { return isBeneath(t.node, f.node.Parent) })

	if isKnown && !isSpokenOf && !d.oneIn(3) {
		d.put(field{node: f.node.Parent, in: f.in}, example)
	}
}

// turnToNewItem has the guards speak of a further item, if a test asks a field of a
// list to equal another string than an earlier one did. They cannot mean the same item.
func (d *draft) turnToNewItem(t test) {
	contradicts := func(earlier test) bool {
		return earlier.want == gosource.Equal && len(earlier.Strings) > 0 && len(earlier.Calls) == 0 &&
			!slices.ContainsFunc(earlier.Strings, func(s string) bool { return slices.Contains(t.Strings, s) })
	}

	list := d.listAround(t.node)
	if t.want != gosource.Equal || list == nil || !slices.ContainsFunc(d.metAt(t.field), contradicts) {
		return
	}

	d.members[member{of: list}] = jsonval.Path{}.Item(lengthOf(d.get(field{node: list, in: t.in})))[0]
	d.met = slices.DeleteFunc(slices.Clone(d.met), func(earlier test) bool { return isBeneath(earlier.node, list) })
}

func isBeneath(n, outer *shape.Node) bool { return n != outer && slices.Contains(lineTo(n), outer) }
