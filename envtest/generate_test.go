package envtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/jsonval"
)

// generator makes admission configuration, sound and not, by editing what testdata/configuration.yaml has.
type generator struct {
	Seeds   []json.RawMessage
	Words   map[string]jsonval.List
	Lengths map[string][]int
}

// edit sets or removes one value.
type edit struct {
	path  jsonval.Path
	value jsonval.Value
}

func newGenerator(t *testing.T) generator {
	text, err := os.ReadFile("testdata/configuration.yaml")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	var g generator
	NewWithT(t).Expect(yaml.Unmarshal(text, &g)).To(Succeed())
	return g
}

// singles returns each seed, and each seed with each of its edits.
func (g generator) singles() []jsonval.Map {
	var made []jsonval.Map
	for _, raw := range g.Seeds {
		seed := jsonval.Object(raw)
		made = append(made, seed)

		for _, e := range g.editsOf(seed) {
			made = append(made, jsonval.Set(seed, e.path, e.value))
		}
	}
	return made
}

// mixture returns a seed after a few edits, each of what the last one left.
func (g generator) mixture(random *rand.Rand) jsonval.Map {
	object := jsonval.Object(g.Seeds[random.IntN(len(g.Seeds))])
	for range 2 + random.IntN(2) {
		if edits := g.editsOf(object); len(edits) > 0 {
			e := edits[random.IntN(len(edits))]
			object = jsonval.Set(object, e.path, e.value)
		}
	}
	return object
}

// editsOf leaves the apiVersion and the kind, which choose where the object is sent.
func (g generator) editsOf(object jsonval.Map) []edit {
	var edits []edit
	for _, key := range []string{"metadata", "spec", "webhooks"} {
		if value, has := object[key]; has {
			edits = append(edits, g.editsAt(jsonval.Keys(key), key, value)...)
		}
	}
	return edits
}

// editsAt returns the edits of the field of that name, and of all within it.
func (g generator) editsAt(path jsonval.Path, name string, value jsonval.Value) []edit {
	var edits []edit
	for _, replacement := range append(g.replacements(name, value), jsonval.Absent) {
		edits = append(edits, edit{path, replacement})
	}

	switch value := value.(type) {
	case jsonval.Map:
		for _, key := range jsonval.SortedKeys(value) {
			edits = append(edits, g.editsAt(path.Key(key), key, value[key])...)
		}
	case jsonval.List:
		for i, item := range value[:min(len(value), 2)] {
			if _, isMap := item.(jsonval.Map); isMap {
				edits = append(edits, g.editsAt(path.Item(i), "", item)...)
			}
		}
	}
	return edits
}

func (g generator) replacements(name string, value jsonval.Value) jsonval.List {
	switch value := value.(type) {
	case jsonval.List:
		return g.lists(name, value)
	case jsonval.Map:
		return append(jsonval.List{jsonval.Map{}}, g.Words[name]...)
	case string:
		texts := append(jsonval.List{"", " "}, g.Words[name]...)
		for _, length := range g.Lengths[name] {
			texts = append(texts, textOfLength(name, length))
		}
		return texts
	}
	return slices.Clone(g.Words[name])
}

func textOfLength(name string, length int) string {
	if name == "valueExpression" {
		return "'" + strings.Repeat("a", length-2) + "'"
	}
	return strings.Repeat("a", length)
}

// lists returns an empty list, one that repeats itself, long ones, and those of one or two words.
func (g generator) lists(name string, list jsonval.List) jsonval.List {
	made := jsonval.List{jsonval.List{}, slices.Concat(list, list), jsonval.List{""}}

	for _, word := range g.Words[name] {
		made = append(made, jsonval.List{word}, append(slices.Clone(list), word), append(jsonval.List{word}, list...))
	}

	for _, length := range g.Lengths[name] {
		if len(list) == 0 {
			break
		}

		var long jsonval.List
		for i := range length {
			long = append(long, renamed(list[0], i))
		}
		made = append(made, long)
	}
	return made
}

// renamed returns an item with a name or a key of its own.
func renamed(item jsonval.Value, number int) jsonval.Value {
	fields, _ := item.(jsonval.Map)
	fields = maps.Clone(fields)

	for _, key := range []string{"name", "key"} {
		if text, has := fields[key]; has {
			fields[key] = fmt.Sprint("n", number, text)
		}
	}
	return fields
}

// resourceLists returns a webhook for each pair of resources, whose order matters to a server.
func (g generator) resourceLists() []jsonval.Map {
	seed, path := jsonval.Object(g.Seeds[1]), jsonval.Keys("webhooks").Item(0).Key("rules").Item(0).Key("resources")

	var made []jsonval.Map
	for _, first := range g.Words["resources"] {
		for _, second := range g.Words["resources"] {
			made = append(made, jsonval.Set(seed, path, jsonval.List{first, second}))
		}
	}
	return made
}
