package generate

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// queueSingles queues every single change of a node that is not the root.
func (g *Generator) queueSingles(kind *shape.Kind, n *shape.Node) {
	if n.Path == "metadata" {
		g.singles.add(every(4), probesOf(func() []probe.Probe { return g.generatedNames(kind) }))
		return
	}

	add := func(times int, next source) { g.queueSource(kind, n, timedSource{times, next}) }

	add(2, probesOf(func() []probe.Probe { return g.reshape(n) }))

	transitions := probesOf(func() []probe.Probe { return g.transitions(n) })
	switch {
	case n.Path == "metadata.name": // no update can change it
	case n.Clues.Transition():
		add(1, transitions)
	default:
		add(4, transitions)
	}

	if n.Scalar() {
		add(1, sourceOf(
			func() []choice { return g.choices(n) },
			func(c choice) probe.Probe { return g.setValue(n, c) }))
	}
	// Among all the values, those of a string's own family would come too late for the few turns in a wide kind.
	if n.Type == shape.String && g.isWide(kind) && g.state(n).inCorpus && len(n.Families()) > 0 {
		add(2, sourceOf(
			func() jsonval.List { return lists.Filter(jsonval.Values(familyEdges(n)), n.Takes) },
			func(value jsonval.Value) probe.Probe { return g.setValue(n, choice{value: value}) }))
	}
	if n.Type == shape.String && len(g.lookupWords(n)) > 0 {
		add(2, sourceOf(
			func() jsonval.List { return g.builtValues(n) },
			func(value jsonval.Value) probe.Probe { return g.setValue(n, choice{value: value}) }))
	}
	if n.Type == shape.Map {
		add(1, sourceOf(
			func() []member { return g.members(n) },
			func(m member) probe.Probe { return g.addMember(n, m) }))
	}
	if n.Item != nil {
		add(6, g.resizes(n, func() []int64 { return slices.Concat(n.Lengths(), n.Clues.Numbers, []int64{2, 10}) }))
	}
}

// generatedNames returns creates that leave the name to the server.
func (g *Generator) generatedNames(kind *shape.Kind) []probe.Probe {
	h := g.host(kind.Root, 0)
	name, _ := jsonval.Get(h.Object, namePath).(string)
	nameless := jsonval.Remove(h.Object, namePath)

	prefixes := []string{name + "-", "a.b-", "1-", strings.Repeat("a", 70), "a."}
	return lists.Map(prefixes, func(prefix string) probe.Probe {
		return h.AsCreate(jsonval.Set(nameless, jsonval.Keys("metadata", "generateName"), prefix))
	})
}

// HasBareFinalizer reports whether a probe has a made-up finalizer with no domain, and so should not be sent.
// The server warns of that by itself, unless a CRD rule has rejected the object, and so
// targets would differ in a way that none of them can help.
func HasBareFinalizer(p probe.Probe) bool {
	inCorpus := p.Kind.Root.Field("metadata").Field("finalizers").Item.Seen
	finalizers, _ := jsonval.Get(p.Subject(), finalizersPath).(jsonval.List)

	return slices.ContainsFunc(stringsIn(finalizers), func(name string) bool {
		return !strings.Contains(name, "/") && !slices.Contains(inCorpus, jsonval.Value(name))
	})
}

// choice is a value for a scalar, in one of its hosts.
type choice struct {
	host  int
	value jsonval.Value
}

// choices tries every value in the first host. After every third, it tries one of the likeliest in another host.
func (g *Generator) choices(n *shape.Node) []choice {
	const maxElsewhere = 24
	values := g.values(n, g.host(n, 0).Object)

	var elsewhere []choice
	for _, value := range lists.First(values, maxElsewhere) {
		for host := 1; host < len(g.state(n).hosts); host++ {
			elsewhere = append(elsewhere, choice{host, value})
		}
	}

	var choices []choice
	for i, value := range values {
		choices = append(choices, choice{0, value})
		if i%3 == 2 && len(elsewhere) > 0 {
			choices = append(choices, elsewhere[0])
			elsewhere = elsewhere[1:]
		}
	}
	return append(choices, elsewhere...)
}

func (g *Generator) setValue(n *shape.Node, c choice) probe.Probe {
	h := g.host(n, c.host)
	p := h.put(n, h.path, c.value)
	p.Change.Notable = g.isNotable(n, c.value)
	return p
}

// member is a key and a value to add to a map.
type member struct {
	key     string
	value   jsonval.Value
	notable bool
}

// members varies a map's keys, and pairs the keys and values that rules name.
func (g *Generator) members(n *shape.Node) []member {
	var varied []member
	for _, key := range stringsIn(g.values(n.Key, g.host(n, 0).Object)) {
		varied = append(varied, member{key, n.Item.Sample(0, 0), g.isNotable(n.Key, key)})
	}

	if !n.Item.Scalar() {
		return varied
	}
	return lists.Interleave(varied, g.namedMembers(n))
}

func (g *Generator) namedMembers(n *shape.Node) []member {
	const maxKeys, maxValues = 12, 6

	// A rule may write a key as a field, as in self.team.
	selected := lists.Filter(n.Key.Clues.Names, func(name string) bool { return name != "self" && name != n.Name })
	keys := slices.Concat(n.Key.Clues.Strings, stringsIn(n.Key.Valid), selected)

	values := lists.First(g.values(n.Item, g.host(n, 0).Object), maxValues)
	if n.Item.Type == shape.String {
		literals := jsonval.Values(lists.First(n.Item.Clues.Strings, maxValues))
		values = slices.Concat(literals, jsonval.List{"true"}, values)
	}
	values = slices.DeleteFunc(lists.Distinct(values), n.Item.Refused)

	var members []member
	for _, key := range lists.First(keys, maxKeys) {
		for _, value := range values {
			members = append(members, member{key, value, g.isNotable(n.Key, key)})
		}
	}
	return members
}

func (g *Generator) addMember(n *shape.Node, m member) probe.Probe {
	h := g.host(n, 0)
	p := h.put(n, h.path.Key(m.key), m.value)
	p.Change.Notable = m.notable
	return p
}

// sizing is a length for a list or a map.
type sizing struct {
	size int
	// costly has each string as long as the schema allows, to find the rules that run out of budget.
	costly bool
}

// resizes gives a list or a map the lengths around some bounds.
func (g *Generator) resizes(n *shape.Node, bounds func() []int64) source {
	return sourceOf(
		func() []sizing { return sizings(n, bounds()) },
		func(s sizing) probe.Probe { return g.resize(n, s) })
}

func sizings(n *shape.Node, bounds []int64) []sizing {
	const maxBounds, maxSize = 8, 1100

	var all []sizing
	add := func(sizes []int64, costly bool) {
		for _, size := range sizes {
			// No member and one member are among the node's shapes.
			if size >= 2 && size <= maxSize {
				all = append(all, sizing{int(size), costly})
			}
		}
	}

	add(integersIn(beside(lists.First(lists.Distinct(bounds), maxBounds))), false)
	add(n.Lengths(), true)
	return lists.Distinct(all)
}

func (g *Generator) resize(n *shape.Node, s sizing) probe.Probe {
	h := g.host(n, 0)

	sized := n.Sized(s.size, 0, 0)
	if s.costly {
		sized = withLongestStrings(n, sized)
	}
	return h.put(n, h.path, sized)
}

func withLongestStrings(n *shape.Node, whole jsonval.Value) jsonval.Value {
	const maxLength = 512

	n.Walk(whole, nil, func(inner *shape.Node, path jsonval.Path, value jsonval.Value) {
		short, isString := value.(string)
		if !isString || len(inner.Lengths()) == 0 {
			return
		}

		stretched := text.Stretch(short, int(min(slices.Max(inner.Lengths()), maxLength)))
		if i := slices.IndexFunc(stretched, func(long string) bool { return inner.Fits(long) }); i >= 0 {
			whole = setWithin(whole, path, stretched[i])
		}
	})
	return whole
}

// setWithin is [jsonval.Set] for a value of any type. With an empty path it returns part, which may be absent.
func setWithin(whole jsonval.Value, path jsonval.Path, part jsonval.Value) jsonval.Value {
	top := jsonval.Keys("value")
	return jsonval.Get(jsonval.Set(jsonval.Map{"value": whole}, top.Join(path), part), top)
}
