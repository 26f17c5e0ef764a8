package generate

import (
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// This file has the steps of a walk.

// nudge is a value for one place in an object.
type nudge struct {
	node  *shape.Node
	path  jsonval.Path
	value jsonval.Value
}

func (n nudge) to(value jsonval.Value) nudge {
	n.value = value
	return n
}

// toEach returns a nudge to each value that is new, and that the schemas allow.
func (n nudge) toEach(values jsonval.List) []nudge {
	return lists.Map(lists.Filter(distinctJSON(values), func(value jsonval.Value) bool {
		return !jsonval.Equal(value, n.value) && n.node.Takes(value) && !stalls(value)
	}), n.to)
}

// stepsFrom returns the steps from a witness. The fields around the fault get every other turn.
func (g *Generator) stepsFrom(w *walk) []step {
	const maxPlaces, maxLists = 16, 3

	places := w.nearby()
	fields := lists.First(lists.Filter(places, func(at nudge) bool { return !isItem(at.node) }), maxPlaces)
	toggled := lists.Interleave(lists.Map(fields, g.toggles)...)

	filled := lists.Filter(places, func(at nudge) bool {
		return at.node.Type == shape.List && !jsonval.Empty(at.value)
	})
	recounted := lists.Interleave(lists.Map(lists.First(filled, maxLists), recounts)...)

	others := lists.Interleave(w.steps(recounted), g.transplants(w), w.steps(w.nearMisses()), w.keepingFault())
	return lists.Interleave(w.steps(toggled), others)
}

func isItem(n *shape.Node) bool { return n.Parent.Type == shape.List }

func (w *walk) steps(nudges []nudge) []step {
	return lists.Map(nudges, func(n nudge) step {
		s := w.with(n)
		s.from, s.nudge = w, n
		return s
	})
}

// with returns the witness after some nudges. What an update left alone, it still leaves alone.
func (w *walk) with(nudges ...nudge) step {
	s := step{Probe: w.Probe, foci: w.foci}
	for _, n := range nudges {
		if isUpdate(w.Probe) && jsonval.Equal(jsonval.Get(w.Old, n.path), jsonval.Get(w.Object, n.path)) {
			s.Old = jsonval.Set(s.Old, n.path, n.value)
		}
		s.Object = jsonval.Set(s.Object, n.path, n.value)
	}
	return s
}

// nearby returns each place in the witness with what it holds, the nearest to the fault first.
// The fields that its objects lack are among them.
func (w *walk) nearby() []nudge {
	var places []nudge
	add := func(n *shape.Node, path jsonval.Path, value jsonval.Value) {
		isWritten := !w.Kind.Status || n.Under("status") == w.WritesStatus()
		if len(path) > 1 && isWritten && (!n.Under("metadata") || w.foci[0].Under("metadata")) {
			places = append(places, nudge{n, path, value})
		}
	}

	w.Kind.Root.Walk(w.Object, nil, func(n *shape.Node, path jsonval.Path, value jsonval.Value) {
		add(n, path, value)

		members, isObject := value.(jsonval.Map)
		for _, field := range n.Fields {
			if _, has := members[field.Name]; isObject && !has {
				add(field, path.Key(field.Name), jsonval.Absent)
			}
		}
	})

	slices.SortStableFunc(places, func(a, b nudge) int { return w.distance(a) - w.distance(b) })
	return places
}

// distance counts the fields from the nearest focus to a place. The way up counts double, and a field that no rule is
// known to read is further off.
func (w *walk) distance(at nudge) int {
	const unread = 2

	fields := func(path jsonval.Path) int {
		return len(lists.Filter(path, func(s jsonval.Step) bool { return !s.IsItem() }))
	}

	distance := slices.Min(lists.Map(w.foci, func(focus jsonval.Path) int {
		shared := focus
		for !hasPrefix(at.path, shared) {
			shared = parentOf(shared)
		}
		return 2*(len(focus)-len(shared)) + fields(at.path[len(shared):])
	}))

	if !at.node.Ruled && !at.node.Read {
		distance += unread
	}
	return distance
}

// toggles set a field that is absent. One that is there they change, and drop.
func (g *Generator) toggles(at nudge) []nudge {
	var values jsonval.List
	switch {
	case at.node.Scalar():
		values = lists.First(otherScalars(at), 1)
	case at.value == jsonval.Absent:
		values = jsonval.List{g.likelyValue(at.node)}
	}

	if !at.node.Required {
		values = append(values, jsonval.Absent)
	}
	// Go reads an empty value as unset, and has() does not.
	if at.node.Ruled {
		values = append(values, at.node.Zero())
	}
	return at.toEach(values)
}

// otherScalars returns values that a place does not hold, even by default. The first is one that no
// rule names, if there is any: one side may list the values that a rule is for, and the other not.
func otherScalars(at nudge) jsonval.List {
	n := at.node
	named := slices.Concat(n.Enum(), jsonval.Values(n.Clues.Strings))
	samples := n.Samples()

	unnamed := lists.Filter(samples, func(value jsonval.Value) bool { return !slices.Contains(named, value) })
	candidates := lists.Distinct(slices.Concat(lists.First(unnamed, 2), named, samples))

	return lists.Filter(candidates, func(value jsonval.Value) bool {
		isDefault := at.value == jsonval.Absent && slices.Contains(n.Defaults, value)
		return !isDefault && !jsonval.Equal(value, at.value) && n.Takes(value)
	})
}

// recounts give a list one item more and one fewer. A rule that is meant for any item may ask for exactly one.
func recounts(at nudge) []nudge {
	items, _ := at.value.(jsonval.List)
	if len(items) == 0 {
		return nil
	}

	last := items[len(items)-1]
	longer := func(item jsonval.Value) jsonval.Value { return append(slices.Clip(items), item) }

	return at.toEach(jsonval.List{longer(renamed(at.node.Item, last)), longer(last), reversed(items), items[1:]})
}

// renamed returns an item with another value in the field that seems to be its key.
func renamed(n *shape.Node, item jsonval.Value) jsonval.Value {
	key := keyOf(n)
	if key == nil {
		return item
	}

	path := pathWithin(n, key)
	others := otherScalars(nudge{node: key, value: jsonval.Get(item, path)})
	if len(others) == 0 {
		return item
	}
	return setWithin(item, path, others[0])
}

// nearMisses respell the refused value, and change it a little.
func (w *walk) nearMisses() []nudge {
	const maxEach = 4

	at := nudge{nodeAt(w.Kind, w.foci[0]), w.foci[0], jsonval.Get(w.Object, w.foci[0])}
	written, isString := at.value.(string)
	if !isString {
		return at.toEach(beside(integersIn(jsonval.List{at.value})))
	}

	respelled, broken := at.toEach(respell(written)), at.toEach(jsonval.Values(text.Break(written)))
	return lists.Interleave(lists.First(respelled, maxEach), lists.First(broken, maxEach))
}

// keepingFault updates a stored object that has the fault. A CRD's rules forgive what is unchanged; a webhook may not.
func (w *walk) keepingFault() []step {
	if w.Old != nil {
		return nil
	}

	labelled := jsonval.Set(w.Object, labelsPath.Key("touched"), "a")
	return []step{{Probe: legacy(w.AsUpdate(w.Object, labelled))}}
}

// queueAfterFlip takes a nudge that changed the answer, and so is at a field that matters. It tries
// more values there, on the way back to the witness's too, and the nudge together with the earlier flips.
func (g *Generator) queueAfterFlip(w *walk, flip nudge) {
	const maxValues, maxPairs, maxFlips, wait = 4, 2, 6, 16

	overlaps := func(other nudge) bool { return hasPrefix(other.path, flip.path) || hasPrefix(flip.path, other.path) }
	if !flip.node.Scalar() || len(w.flips) >= maxFlips || slices.ContainsFunc(w.flips, overlaps) {
		return
	}

	earlier := lists.First(w.flips, maxPairs)
	w.flips = append(w.flips, flip)

	g.boundaries.walks.push(wait, every(wait), g.stepping(func() []step {
		at := flip.to(jsonval.Get(w.Object, flip.path))
		values := lists.Interleave(lists.First(respell(at.value), 2), otherScalars(at))

		alone := lists.Map(lists.First(at.toEach(values), maxValues), func(n nudge) step { return w.with(n) })
		return lists.Interleave(alone, lists.Map(earlier, func(other nudge) step { return w.with(other, flip) }))
	}))
}
