package aim

import (
	"slices"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// plan is a route to a rejection, within one kind.
type plan struct {
	rejection int
	kind      *shape.Kind
	operation gosource.Operation
	guards    []guard
	// meant are the users whom the guards let through to the rejection, and spared those whom they do not.
	meant, spared []spec.User
	// words are those of the rejection's message, which may name a value that no guard was seen to.
	words []string

	progress
}

// guard is a [gosource.Guard] with the tests whose fields the kind has. There may be none.
type guard struct {
	tests []test
	block int
}

// test is a [gosource.Test] with nodes for its fields.
type test struct {
	field
	want gosource.Want
	shape.Clues
	ofLength bool
	other    *field
	forms    []string
}

func (t test) wanting(want gosource.Want) test {
	t.want = want
	return t
}

type field struct {
	node *shape.Node
	keys []string
	in   side
}

// side is one of the objects that a webhook may read.
type side int

const (
	newObject side = iota
	oldObject
	// sibling is another object of the kind, which the webhook gets from the cluster.
	sibling
)

// is reports whether two fields are the same part of an object, in whichever side.
func (f field) is(other field) bool { return f.node == other.node && slices.Equal(f.keys, other.keys) }

// tests returns those of all the guards.
func (p *plan) tests() []test {
	var tests []test
	for _, g := range p.guards {
		tests = append(tests, g.tests...)
	}
	return tests
}

// reads reports whether any field that the plan's guards read is of some sort.
func (p *plan) reads(sort func(field) bool) bool {
	return slices.ContainsFunc(p.tests(), func(t test) bool {
		return sort(t.field) || (t.other != nil && sort(*t.other))
	})
}

// shareClues gives the test's constants to its node, so that the rest of the hunt tries them too.
func (t test) shareClues() {
	t.node.Ruled = true

	// What is asked of the value under one key says little of the map's other values.
	if around := mapAround(t.node); around != nil && len(t.keys) > 0 {
		around.Key.Clues.Add(shape.Clues{Strings: t.keys})
	} else {
		t.node.Clues.Add(t.Clues)
	}
}

// mapAround returns the nearest map that holds a node, or nil.
func mapAround(n *shape.Node) *shape.Node {
	for n = n.Parent; n != nil && n.Type != shape.Map; {
		n = n.Parent
	}
	return n
}
