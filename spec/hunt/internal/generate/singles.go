package generate

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// listSingles queues every single change of a node.
func (g *Generator) listSingles(kind *shape.Kind, n *shape.Node) {
	if n.Parent == nil {
		return
	}
	wait := func(times int) func() int { return func() int { return times * g.wait(n) } }
	if n.Path == "metadata" {
		g.singles.add(func() int { return 4 }, all(func() []probe.Probe { return g.generatedNames(kind) }))
		return
	}
	g.singles.add(wait(2), all(func() []probe.Probe { return g.reshape(n) }))
	if n.Path != "metadata.name" {
		times := 4
		if n.Clues.Transition() {
			times = 1
		}
		g.singles.add(wait(times), all(func() []probe.Probe { return g.transitions(n) }))
	}
	switch {
	case n.Scalar():
		g.singles.add(wait(1), each(func() []choice { return g.choices(n) }, func(c choice) probe.Probe { return g.set(n, c) }))
	case n.Type == shape.Map:
		g.singles.add(wait(1), each(func() []entry { return g.entries(n) }, func(e entry) probe.Probe { return g.enter(n, e) }))
		fallthrough
	case n.Type == shape.List && n.Item != nil:
		g.singles.add(wait(6), each(func() []sizing { return sizings(n, slices.Concat(n.Lengths(), n.Clues.Numbers, []int64{2, 10})) }, func(s sizing) probe.Probe { return g.resize(n, s) }))
	}
}

// listHeard queues the words of a message as values of a node.
func (g *Generator) listHeard(n *shape.Node, heard shape.Clues) {
	wait := func() int { return 3 }
	if n.Item != nil {
		g.singles.add(wait, each(func() []sizing { return sizings(n, heard.Numbers) }, func(s sizing) probe.Probe { return g.resize(n, s) }))
	}
	if !n.Scalar() && n.Type != shape.Map {
		return
	}
	target := n
	if n.Type == shape.Map {
		target = n.Key
	}
	var values jsonval.List
	if target.Type == shape.String || target.Type == shape.IntOrString {
		groups := [][]string{heard.Words}
		for _, word := range heard.Words {
			if strings.ContainsAny(word, "./") {
				groups = append(groups, lists.First(text.Around(word), 6))
			}
		}
		sample, _ := target.Sample(0, 0).(string)
		for _, number := range heard.Numbers {
			groups = append(groups, text.Lengths(sample, int(number)))
		}
		values = jsonval.Values(lists.Interleave(groups...))
	}
	if target.Type != shape.String && target.Type != shape.Boolean {
		values = append(beside(heard.Numbers), values...)
	}
	values = slices.DeleteFunc(values, func(value jsonval.Value) bool {
		s, _ := value.(string)
		return target.Refused(value) || text.Stalls(s)
	})
	g.singles.add(wait, each(func() jsonval.List { return values }, func(value jsonval.Value) (p probe.Probe) {
		if key, _ := value.(string); n.Type == shape.Map {
			p = g.enter(n, entry{key: key, value: n.Item.Sample(0, 0)})
		} else {
			p = g.set(n, choice{value: value})
		}
		p.Change.Notable = true
		return p
	}))
}

// choice is a value for a node, in one of its hosts.
type choice struct {
	host  int
	value jsonval.Value
}

// choices tries every value in the first host, and the likeliest in the others too.
func (g *Generator) choices(n *shape.Node) (choices []choice) {
	values := g.values(n, g.host(n, 0).Object)
	var again []choice
	for _, value := range lists.First(values, 24) {
		for host := 1; host < len(g.place(n).hosts); host++ {
			again = append(again, choice{host, value})
		}
	}
	for i, value := range values {
		if choices = append(choices, choice{0, value}); i%3 == 2 && len(again) > 0 {
			choices, again = append(choices, again[0]), again[1:]
		}
	}
	return append(choices, again...)
}

func (g *Generator) set(n *shape.Node, c choice) probe.Probe {
	h := g.host(n, c.host)
	p := h.put(n, h.path, c.value)
	p.Change.Notable = g.isNotable(n, c.value)
	return p
}

// entry is a member to add to a map.
type entry struct {
	key     string
	value   jsonval.Value
	notable bool
}

// entries varies a map's keys, and pairs the keys and values that rules name.
func (g *Generator) entries(n *shape.Node) []entry {
	var keys, pairs []entry
	for _, key := range texts(g.values(n.Key, g.host(n, 0).Object)) {
		keys = append(keys, entry{key, n.Item.Sample(0, 0), g.isNotable(n.Key, key)})
	}
	named := slices.Concat(n.Key.Clues.Strings, texts(n.Key.Good), slices.DeleteFunc(slices.Clone(n.Key.Clues.Names), func(name string) bool { return name == "self" || name == n.Name }))
	if n.Item.Scalar() {
		values := lists.First(g.values(n.Item, g.host(n, 0).Object), 6)
		if n.Item.Type == shape.String {
			values = slices.Concat(jsonval.Values(lists.First(n.Item.Clues.Strings, 6)), jsonval.List{"true"}, values)
		}
		for _, key := range lists.First(named, 12) {
			for _, value := range lists.Distinct(values) {
				if !n.Item.Refused(value) {
					pairs = append(pairs, entry{key, value, g.isNotable(n.Key, key)})
				}
			}
		}
	}
	return lists.Interleave(keys, pairs)
}

func (g *Generator) enter(n *shape.Node, e entry) probe.Probe {
	h := g.host(n, 0)
	p := h.put(n, h.path.Key(e.key), e.value)
	p.Change.Notable = e.notable
	return p
}

// sizing is a length for a list or a map.
type sizing struct {
	size int
	// costly has each member as large as the schema allows, to find the rules that run out of budget.
	costly bool
}

func sizings(n *shape.Node, bounds []int64) (all []sizing) {
	const longest = 1100
	for _, size := range wholes(beside(lists.First(lists.Distinct(bounds), 8))) {
		if size >= 2 && size <= longest {
			all = append(all, sizing{size: int(size)})
		}
	}
	for _, size := range n.Lengths() {
		if size >= 2 && size <= longest {
			all = append(all, sizing{int(size), true})
		}
	}
	return lists.Distinct(all)
}

func (g *Generator) resize(n *shape.Node, s sizing) probe.Probe {
	h := g.host(n, 0)
	sized := jsonval.Map{"": n.Sized(s.size, 0, 0)}
	if s.costly {
		n.Walk(sized[""], jsonval.Keys(""), func(inner *shape.Node, path jsonval.Path, value jsonval.Value) {
			if s, isString := value.(string); isString && len(inner.Lengths()) > 0 {
				stretched := text.Stretch(s, int(min(slices.Max(inner.Lengths()), 512)))
				if i := slices.IndexFunc(stretched, func(s string) bool { return inner.Fits(s) }); i >= 0 {
					sized = jsonval.Set(sized, path, stretched[i])
				}
			}
		})
	}
	return h.put(n, h.path, sized[""])
}

// reshape drops, empties, nulls and fills a node, and adds it to hosts that lack it.
func (g *Generator) reshape(n *shape.Node) []probe.Probe {
	var byHost [][]probe.Probe
	for choice := range mostHosts {
		var probes []probe.Probe
		if h := g.host(n, choice); choice == 0 || choice < len(g.place(n).hosts) {
			for _, value := range g.shapes(n, h) {
				probes = append(probes, h.put(n, h.path, value))
			}
		}
		if h := g.graft(n, choice, 0, 0); choice < len(g.place(n.Parent).hosts) {
			added := []probe.Probe{h.put(n, h.path, jsonval.Get(h.Object, h.path)), h.put(n, h.path, n.Zero())}
			for i := range added {
				added[i].Change.From = g.host(n.Parent, choice).Object
			}
			probes = lists.Interleave(probes, added)
		}
		byHost = append(byHost, probes)
	}
	probes := lists.Interleave(byHost[0], lists.Interleave(byHost[1:]...))
	for i := range probes {
		probes[i].Change.Notable = true
	}
	return probes
}

func (g *Generator) shapes(n *shape.Node, h host) jsonval.List {
	shapes := jsonval.List{jsonval.Absent, n.Zero(), nil}
	switch value := jsonval.Get(h.Object, h.path).(type) {
	case jsonval.List:
		if len(value) > 0 && n.Item != nil {
			shapes = lists.Interleave(shapes, g.listShapes(n, h, value))
		}
	case jsonval.Map:
		shapes = append(shapes, n.Sample(0, 1), n.Sample(0, 0), n.Sample(1, 4))
		for _, key := range lists.First(jsonval.SortedKeys(value), 6) {
			shapes = append(shapes, jsonval.Map{key: value[key]})
			if n.Type == shape.Map {
				shapes = append(shapes, jsonval.Set(value, jsonval.Keys(strings.ToUpper(key)), value[key]))
			}
		}
		if n.Type == shape.Object {
			shapes = append(shapes, jsonval.Set(value, jsonval.Keys("unknown"), "a"))
		}
	}
	return shapes
}

func (g *Generator) listShapes(n *shape.Node, h host, items jsonval.List) jsonval.List {
	first, other := items[0], n.Item.Sample(1, 0)
	shapes := jsonval.List{jsonval.List{first, first}, jsonval.List{first, other}, jsonval.List{first, other, first}, jsonval.List{other, first}, jsonval.List{first}, jsonval.List{first, n.Item.Zero()}}
	if len(items) > 1 {
		shapes = append(shapes, reversed(items))
	}
	// Two items that are nearly one show what a rule against duplicates takes for the key.
	wrapped := jsonval.Map{"": first}
	n.Item.Walk(first, jsonval.Keys(""), func(inner *shape.Node, path jsonval.Path, value jsonval.Value) {
		if inner.Scalar() {
			for _, twin := range append(lists.First(respell(value), 2), inner.Sample(1, 0), inner.Sample(0, 0), jsonval.Absent) {
				if changed, kept := jsonval.Set(wrapped, path, twin)[""]; kept {
					shapes = append(shapes, jsonval.List{first, changed})
				}
			}
		}
	})
	// So do the items of another list of the same shape.
	h.Kind.Root.Walk(h.Object, nil, func(sibling *shape.Node, _ jsonval.Path, value jsonval.Value) {
		if sibling != n && alike(sibling, n) {
			shapes = slices.Insert(shapes, 1, value)
		}
	})
	return shapes
}

func alike(a, b *shape.Node) bool {
	return a.Type == shape.List && b.Type == shape.List && a.Item != nil && b.Item != nil && a.Item.Type == b.Item.Type &&
		slices.EqualFunc(a.Item.Fields, b.Item.Fields, func(x, y *shape.Node) bool { return x.Name == y.Name })
}

func reversed(items jsonval.List) jsonval.List {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

// respell returns values that a client or a parser may take for the same.
func respell(value jsonval.Value) (others jsonval.List) {
	switch value := value.(type) {
	case string:
		return jsonval.Values(text.Respell(value))
	case json.Number:
		return jsonval.List{value.String()}
	case jsonval.List:
		return jsonval.List{reversed(value)}
	}
	return nil
}

// transitions are the updates that add, remove, change or only respell a node.
func (g *Generator) transitions(n *shape.Node) (probes []probe.Probe) {
	h := g.host(n, 0)
	value := jsonval.Get(h.Object, h.path)
	pairs := [][2]jsonval.Value{{value, jsonval.Absent}, {value, n.Sample(1, 0)}, {n.Zero(), jsonval.Absent}}
	var choices [][2]jsonval.Value
	states := jsonval.List{value}
	if n.Scalar() {
		for _, family := range n.Families() {
			states = append(states, family.Edges[0])
		}
		members := lists.First(lists.Distinct(slices.Concat(n.Enum(), jsonval.Values(n.Clues.Strings), n.Samples())), 5)
		for i, from := range members {
			for _, to := range members[:i] {
				choices = append(choices, [2]jsonval.Value{from, to})
			}
		}
	} else if items, isList := value.(jsonval.List); isList && n.Item != nil {
		longer := append(slices.Clip(items), n.Item.Sample(len(items), 0))
		states, pairs = jsonval.List{longer}, append(pairs, [2]jsonval.Value{value, longer})
	} else if n.Type == shape.Map {
		pairs = append(pairs, [2]jsonval.Value{value, n.Sized(2, 0, 0)})
	}
	spellings := make([][][2]jsonval.Value, len(states))
	for i, state := range states {
		for _, other := range lists.First(respell(state), 4) {
			spellings[i] = append(spellings[i], [2]jsonval.Value{state, other})
		}
	}
	pairs = append(pairs, [2]jsonval.Value{value, n.Zero()})
	for _, fallback := range n.Defaults {
		pairs = append(pairs, [2]jsonval.Value{fallback, jsonval.Absent})
	}
	for _, pair := range lists.Interleave(pairs, lists.Interleave(spellings...), choices) {
		if !n.Scalar() || (!n.Refused(pair[0]) && !n.Refused(pair[1])) || pair[1] == jsonval.Absent {
			a, b := jsonval.Set(h.Object, h.path, pair[0]), jsonval.Set(h.Object, h.path, pair[1])
			probes = append(probes, update(h.Probe, h.path, a, b), update(h.Probe, h.path, b, a))
			probes[len(probes)-2].Change, probes[len(probes)-1].Change = probe.Change{Node: n, Path: h.path, From: a}, probe.Change{Node: n, Path: h.path, From: b}
		}
	}
	return probes
}

// update returns an update that changes what is at path, through the subresource if need be.
func update(like probe.Probe, path jsonval.Path, old, object jsonval.Map) probe.Probe {
	p := like.As(old, object)
	p.Status = like.Kind.Status && path.Under("status")
	return p
}

// generatedNames leaves the name to the server.
func (g *Generator) generatedNames(kind *shape.Kind) (probes []probe.Probe) {
	h := g.host(kind.Root, 0)
	name, _ := jsonval.Get(h.Object, namePath).(string)
	for _, prefix := range []string{name + "-", "a.b-", "1-", strings.Repeat("a", 70), "a."} {
		probes = append(probes, h.As(nil, jsonval.Set(jsonval.Set(h.Object, namePath, jsonval.Absent), jsonval.Keys("metadata", "generateName"), prefix)))
	}
	return probes
}
