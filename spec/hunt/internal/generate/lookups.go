package generate

import (
	"encoding/json"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// lookupContexts changes what rules may look up. A rule that has a parameter's value
// written into it agrees with one that reads the parameter, until the parameter changes.
func (g *Generator) lookupContexts() []requestContext {
	const maxParams, maxPerParam, maxPerGiven = 4, 8, 4

	contexts := []requestContext{withNothingGiven}
	for _, param := range lists.First(distinctJSON(g.world.Params), maxParams) {
		for i := range min(len(revisions(param, "a")), maxPerParam) {
			contexts = append(contexts, func(p probe.Probe) probe.Probe { return giveRevised(p, param, i) })
		}
	}

	for i := range maxPerGiven {
		contexts = append(contexts, func(p probe.Probe) probe.Probe {
			if len(p.Given) == 0 {
				return p
			}
			return giveRevised(p, p.Given[len(p.Given)-1], i)
		})
	}

	return append(contexts, besideItsCopy)
}

func withNothingGiven(p probe.Probe) probe.Probe {
	p.Given = nil
	return p
}

// besideItsCopy gives a create a copy of its object under another name, for a webhook that wants a field to be unique.
func besideItsCopy(p probe.Probe) probe.Probe {
	if p.Change.Node != nil || p.Old != nil {
		return p
	}
	return give(p, jsonval.Set(p.Object, namePath, "twin"))
}

// give adds a given object, in place of any of the same kind and name.
func give(p probe.Probe, object jsonval.Map) probe.Probe {
	name := jsonval.Get(object, namePath)
	others := lists.Filter(p.Given, func(other jsonval.Map) bool {
		return other["kind"] != object["kind"] || !jsonval.Equal(jsonval.Get(other, namePath), name)
	})

	p.Given = append(others, object)
	return p
}

// giveRevised adds one of an object's revisions as a given object, if it has so many.
func giveRevised(p probe.Probe, object jsonval.Map, index int) probe.Probe {
	if revised := revisions(object, changedWord(p)); index < len(revised) {
		return give(p, revised[index])
	}
	return p
}

// changedWord returns the string that a probe put in, if it could be a key of a ConfigMap.
func changedWord(p probe.Probe) string {
	word, _ := jsonval.Get(p.Subject(), p.Change.Path).(string)
	if len(validation.IsConfigMapKey(word)) > 0 {
		return "a"
	}
	return word
}

// revisions returns an object as its owner might edit it: with another number or
// switch, or with word allowed too. None of them takes away what a rule may need.
func revisions(object jsonval.Map, word string) []jsonval.Map {
	const maxCopiedValues = 2

	var revised []jsonval.Map
	revise := func(path jsonval.Path, value jsonval.Value) {
		revised = append(revised, jsonval.Set(object, path, value))
	}

	var visit func(path jsonval.Path)
	visit = func(path jsonval.Path) {
		switch value := jsonval.Get(object, path).(type) {
		case jsonval.Map:
			isData := len(path) == 1 && path.Under("data")
			for i, key := range jsonval.SortedKeys(value) {
				if isData && i < maxCopiedValues {
					revise(path.Key(word), value[key])
				}
				visit(path.Key(key))
			}

		case jsonval.List:
			if len(stringsIn(value)) > 0 {
				revise(path.Item(len(value)), word)
			}

		default:
			for _, other := range revisedScalars(value, word) {
				revise(path, other)
			}
		}
	}

	for _, field := range lists.Filter(jsonval.SortedKeys(object), shape.IsContent) {
		visit(jsonval.Keys(field))
	}
	return revised
}

// revisedScalars also reads a string as the number, switch or list that a ConfigMap may mean by it.
func revisedScalars(value jsonval.Value, word string) jsonval.List {
	switch value := value.(type) {
	case bool:
		return jsonval.List{!value}

	case json.Number:
		if number, err := value.Int64(); err == nil {
			return jsonval.List{jsonval.Int(number + 1), jsonval.Int(number / 2)}
		}

	case string:
		switch number, err := strconv.Atoi(value); {
		case err == nil:
			return jsonval.List{strconv.Itoa(number + 1), strconv.Itoa(number / 2)}
		case value == "true" || value == "false":
			return jsonval.List{strconv.FormatBool(value == "false")}
		case strings.Contains(value, ","):
			return jsonval.List{value + "," + word}
		}
	}
	return nil
}
