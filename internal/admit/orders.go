package admit

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// maxOrders bounds the repeats of one call. It allows for every order of four invocations.
const maxOrders = 24

// Invocation is a mutating policy as one binding applies it, with one parameter.
type Invocation struct {
	Policy, Binding string
	// Param is the parameter's name. It may be left out where the binding can have only one.
	Param string
}

// ordersOf returns orders in which a server may run the invocations: all of them if they are
// few, and else a fixed sample that has the reverse. The first is that of their names.
func ordersOf(invocations []Invocation) [][]Invocation {
	sorted := slices.SortedFunc(slices.Values(invocations), func(a, b Invocation) int {
		return cmp.Or(cmp.Compare(a.Policy, b.Policy), cmp.Compare(a.Binding, b.Binding), cmp.Compare(a.Param, b.Param))
	})

	var orders [][]Invocation
	for number := range maxOrders + 1 {
		order, exists := numberedOrder(sorted, number)
		if !exists {
			return orders
		}
		orders = append(orders, order)
	}

	last := func(choices int) int { return choices - 1 }
	random := rand.New(rand.NewPCG(1, 1))

	orders = [][]Invocation{sorted, arrange(sorted, nesting, last)}
	for len(orders) < maxOrders {
		order := arrange(sorted, nesting, random.IntN)
		if !slices.ContainsFunc(orders, func(other []Invocation) bool { return slices.Equal(order, other) }) {
			orders = append(orders, order)
		}
	}
	return orders
}

// numberedOrder takes the digits of a number for its choices, so that each order has one number.
func numberedOrder(sorted []Invocation, number int) (order []Invocation, exists bool) {
	order = arrange(sorted, nesting, func(choices int) int {
		digit := number % choices
		number /= choices
		return digit
	})
	return order, number == 0
}

// nesting is how a server loops: over policies, over the bindings of each, and over the parameters of each.
var nesting = []func(Invocation) string{
	func(i Invocation) string { return i.Policy },
	func(i Invocation) string { return i.Binding },
	func(i Invocation) string { return i.Param },
}

// arrange reorders sorted invocations at each level of nesting. choose says which of those left comes next.
func arrange(sorted []Invocation, levels []func(Invocation) string, choose func(choices int) int) []Invocation {
	if len(levels) == 0 {
		return sorted
	}

	var groups [][]Invocation
	for rest, key := sorted, levels[0]; len(rest) > 0; {
		size := 1
		for size < len(rest) && key(rest[size]) == key(rest[0]) {
			size++
		}
		groups, rest = append(groups, arrange(rest[:size], levels[1:], choose)), rest[size:]
	}

	var order []Invocation
	for len(groups) > 0 {
		next := choose(len(groups))
		order = append(order, groups[next]...)
		groups = slices.Delete(groups, next, next+1)
	}
	return order
}
