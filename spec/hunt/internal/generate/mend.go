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

// This file takes a refusal's advice on how to fill a field in. After "region is only
// allowed when provider is cloud", for one, it sets the provider beside the region.

// queueMends takes a refused change of a node. If no valid object has the node, it tries what the errors suggest.
func (g *Generator) queueMends(a probe.Answered) {
	const maxPerRefusal, maxPerNode = 3, 7

	n := a.Change.Node
	state := g.state(n)
	isFilling := !isUpdate(a.Probe) && !jsonval.Empty(jsonval.Get(a.Object, a.Change.Path))
	if !isFilling || state.canvas != nil || g.isMinor(a.Kind, n) {
		return
	}

	// The same advice is taken once for each object, however many of its fields it is given for.
	key := g.anchorOf(n).Path + refusalKey(a)
	if g.mended[key] || state.mends >= maxPerNode {
		return
	}
	g.mended[key] = true

	var mended []jsonval.Map
	for _, outcome := range lists.First(lists.Filter(a.Outcomes, isRefusal), 1) {
		for _, cause := range lists.First(outcome.Errors, maxMessages) {
			mended = append(mended, g.mends(a.Probe, cause.Field, probe.Message(cause))...)
		}
	}

	for _, object := range lists.First(distinctJSON(mended), maxPerRefusal) {
		p := write(a.Probe, a.Change.Path, object)
		p.Change.Notable = true
		g.fills.mends = append(g.fills.mends, p)
		state.mends++
	}
}

// mends returns p's object with one field changed that the error names. The field
// is the one that p changed, or is in it, or is a sibling of it or of a field above it.
func (g *Generator) mends(p probe.Probe, field, message string) []jsonval.Map {
	words := text.Words(message)
	mentioned := map[string]bool{}
	for _, word := range append(words, field) {
		for _, step := range jsonval.ParsePath(word) {
			mentioned[strings.ToLower(step.Key)] = true
		}
	}

	// Values that the message spells out are surer than guesses.
	var sure, guessed []jsonval.Map
	add := func(n *shape.Node, path jsonval.Path, mayRemove bool) {
		current := jsonval.Get(p.Object, path)
		put := func(to *[]jsonval.Map, value jsonval.Value) {
			if !jsonval.Equal(value, current) {
				*to = append(*to, jsonval.Set(p.Object, path, value))
			}
		}

		for _, value := range lists.First(advisedValues(n, message, current), 2) {
			put(&sure, value)
		}
		switch {
		case current == jsonval.Absent:
			put(&guessed, g.likelyValue(n))
		case mayRemove && !n.Required:
			put(&guessed, jsonval.Absent)
		}
	}

	changed, value := p.Change.Node, jsonval.Get(p.Object, p.Change.Path)
	add(changed, p.Change.Path, false)
	changed.Walk(value, p.Change.Path, func(n *shape.Node, path jsonval.Path, _ jsonval.Value) {
		for _, inner := range n.Fields {
			if mentioned[strings.ToLower(inner.Name)] {
				add(inner, path.Key(inner.Name), false)
			}
		}
	})

	for n, path := changed, p.Change.Path; !n.IsRoot() && len(path) > 1; n, path = n.Parent, parentOf(path) {
		for _, sibling := range n.Parent.Fields {
			if sibling != n && (mentioned[strings.ToLower(sibling.Name)] || len(membersAmong(sibling, words)) > 0) {
				add(sibling, parentOf(path).Key(sibling.Name), true)
			}
		}
	}
	return append(sure, guessed...)
}

// likelyValue returns the smallest value that a node is known to take, or else a sample.
func (g *Generator) likelyValue(n *shape.Node) jsonval.Value {
	if g.state(n).canvas != nil {
		return g.validHost(n).value()
	}
	return n.Sample(0, 0)
}

// membersAmong returns the members of a node's enum that are among some words.
func membersAmong(n *shape.Node, words []string) jsonval.List {
	return lists.Filter(n.Enum(), func(member jsonval.Value) bool {
		return slices.Contains(jsonval.Values(words), member)
	})
}

// advisedValues returns the values that a message suggests for a string. For one that is there, it may
// be the message's subject: then a word that it quotes will do, or a value of the sort that it names.
func advisedValues(n *shape.Node, message string, current jsonval.Value) jsonval.List {
	if n.Type != shape.String {
		return nil
	}

	values := membersAmong(n, text.Words(message))
	quoted := text.Quoted(message)
	written, _ := current.(string)

	// In "only when provider is `cloud`", the value follows the field's name.
	if _, after, isNamed := strings.Cut(message, " "+n.Name+" "); isNamed {
		values = append(values, jsonval.Values(lists.First(text.Quoted(after), 1))...)
	}

	if written != "" && slices.Contains(quoted, written) {
		values = append(values, jsonval.Values(quoted)...)

		// The names of fields would suggest a family by chance.
		prose := lists.Filter(text.Words(message), func(word string) bool { return !strings.Contains(word, ".") })
		for _, family := range text.Families {
			if slices.ContainsFunc(prose, family.Hints.MatchString) {
				values = append(values, family.Edges[0])
			}
		}
	}

	return lists.Filter(lists.Distinct(values), func(value jsonval.Value) bool {
		return n.Takes(value) && !stalls(value) && !jsonval.Equal(value, current)
	})
}
