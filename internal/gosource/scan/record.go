package scan

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/lists"
)

// records follows a field of one of the program's structs. It holds whatever is put in that
// field of any such struct, but for those that a test of another field has ruled out.
func (w *walk) records(s step, holder ssa.Value, field *types.Var) {
	tests := testsOf(holder, s.value.(ssa.Instruction).Block())
	lasting := lists.Filter(tests, func(t test) bool {
		tested, _ := fieldOf(holder.Type(), t.field)
		return !w.isRevised(tested, field)
	})

	before := len(w.sites)
	for _, address := range w.fields[field] {
		if !slices.ContainsFunc(lasting, func(t test) bool { return t.rulesOut(address) }) {
			w.alias(s, address, nil)
		}
	}

	rows := lists.Distinct(lists.Filter(w.sites[before:], (*site).isReason))
	if len(rows) > 1 && slices.ContainsFunc(tests, func(t test) bool { return t.decides }) {
		for _, row := range rows {
			row.isRow = true
		}
	}
}

// isRevised reports whether a field is ever set after its struct is made, while another keeps its value.
func (g *graph) isRevised(field, kept *types.Var) bool {
	return slices.ContainsFunc(g.fields[field], func(address *ssa.FieldAddr) bool {
		isStore := func(use ssa.Instruction) bool { return is[*ssa.Store](use) }
		isBeside := func(other *ssa.FieldAddr) bool {
			return other.Block() == address.Block() && slices.ContainsFunc(uses(other), isStore)
		}
		return literalOf(address.X) == nil && slices.ContainsFunc(uses(address), isStore) &&
			!slices.ContainsFunc(g.fields[kept], isBeside)
	})
}

// test is a guard that asks something of a struct's field, as finding.Level == fatal and rule.Broken(x) do.
type test struct {
	field int
	// value is the constant that the field equals, or else differs from. It is "" if there is none.
	value  string
	equals bool
	// decides says that the field is a verdict or a function that gives one, and that nothing is tested after it.
	decides bool
}

// testsOf returns the tests that a struct has passed on the way into a block.
func testsOf(holder ssa.Value, block *ssa.BasicBlock) []test {
	var tests []test
	for _, g := range guardsOf(block) {
		subject, t := g.condition, test{value: "true", equals: g.truth, decides: g.nearest}
		switch c := subject.(type) {
		case *ssa.Call:
			subject, t = c.Call.Value, test{decides: g.nearest}
		case *ssa.BinOp:
			subject, t = c.X, test{}
			if c.Op == token.EQL || c.Op == token.NEQ {
				t = test{value: exactly(c.Y), equals: g.truth == (c.Op == token.EQL)}
			}
		}

		if field, ok := addressOf(subject).(*ssa.FieldAddr); ok && g.sole && same(field.X, holder) {
			t.field = field.Field
			tests = append(tests, t)
		}
	}
	return tests
}

// rulesOut reports whether a field is set together with another, to a constant that fails the test.
func (t test) rulesOut(address *ssa.FieldAddr) bool {
	if t.value == "" || literalOf(address.X) == nil {
		return false
	}

	key, isSet := keyOf(address.X.Type(), t.field), false
	for _, w := range writesTo(address.X) {
		if w.key == key && w.holder == address.X {
			if value := exactly(w.value); value == "" || (value == t.value) == t.equals {
				return false
			}
			isSet = isSet || w.Block() == address.Block()
		}
	}
	return isSet
}
