package generate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// context returns the same request with something else around it: who asks, where, or what else exists.
type context func(probe.Probe) probe.Probe

func (g *Generator) listContexts() []context {
	var labels []context
	for _, set := range distinctMaps(g.world.ObjectLabels) {
		labels = append(labels, func(p probe.Probe) probe.Probe { return p.Both(jsonval.Keys("metadata", "labels"), set) })
	}
	// A selector matches an update if it matches either object.
	for _, set := range lists.First(distinctMaps(g.world.ObjectLabels), 2) {
		labels = append(labels, func(p probe.Probe) probe.Probe {
			if p.Object != nil {
				p.Object = jsonval.Set(p.Object, jsonval.Keys("metadata", "labels"), set)
			}
			return p
		})
	}
	return lists.Interleave(g.userContexts(), g.namespaceContexts(), labels, g.lookupContexts())
}

func distinctMaps(all []jsonval.Map) []jsonval.Map {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(all), func(fields jsonval.Map) bool {
		key := string(probe.Encode(fields))
		was := seen[key]
		seen[key] = true
		return was
	})
}

func asStranger(p probe.Probe) probe.Probe {
	p.User = &spec.User{Name: "someone"}
	return p
}

func (g *Generator) userContexts() []context {
	users := []*spec.User{{Name: "someone"}}
	var nearby []*spec.User
	for _, literal := range lists.First(lists.Distinct(g.world.Users), 8) {
		if literal != "" && !strings.ContainsFunc(literal, func(r rune) bool { return r <= ' ' || r > '~' }) {
			users = append(users, &spec.User{Name: literal}, &spec.User{Name: "someone", Groups: []string{literal}})
			nearby = append(nearby, &spec.User{Name: literal + "a"}, &spec.User{Name: "someone", Groups: []string{"other", literal}},
				&spec.User{Name: "someone", Groups: []string{literal + "a"}}, &spec.User{Name: strings.ToUpper(literal)})
		}
	}
	account := &spec.User{Name: "system:serviceaccount:kube-system:other", Groups: []string{"system:serviceaccounts", "system:serviceaccounts:kube-system"}}
	var contexts []context
	seen := map[string]bool{}
	for _, user := range slices.Concat(users, lists.First(g.users, 64), nearby, []*spec.User{account}) {
		if key := fmt.Sprint(*user); !seen[key] {
			seen[key] = true
			contexts = append(contexts, func(p probe.Probe) probe.Probe {
				p.User = user
				return p
			})
		}
	}
	return contexts
}

func (g *Generator) namespaceContexts() []context {
	var named, labelled []context
	move := func(p probe.Probe, name string) probe.Probe {
		if !p.Kind.Namespaced {
			return p
		}
		return p.Both(namespacePath, name)
	}
	names := slices.Concat(g.world.Namespaces, []string{"kube-system", "other"})
	for _, name := range g.world.Namespaces {
		names = append(names, name+"a")
	}
	for _, name := range lists.Distinct(names) {
		if len(validation.IsDNS1123Label(name)) == 0 && len(named) < 12 {
			named = append(named, func(p probe.Probe) probe.Probe { return move(p, name) })
		}
	}
	for _, set := range lists.First(distinctMaps(g.world.NamespaceLabels), 16) {
		namespace := jsonval.Map{"apiVersion": "v1", "kind": "Namespace", "metadata": jsonval.Map{"name": "labelled", "labels": set}}
		if areLabels(set) {
			labelled = append(labelled, func(p probe.Probe) probe.Probe {
				if !p.Kind.Namespaced {
					return p
				}
				return give(move(p, "labelled"), namespace)
			})
		}
	}
	return lists.Interleave(labelled, named)
}

func areLabels(set jsonval.Map) bool {
	for key, value := range set {
		if s, _ := value.(string); len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(s)) > 0 {
			return false
		}
	}
	return true
}

// give adds a given object, in place of any of the same name.
func give(p probe.Probe, object jsonval.Map) probe.Probe {
	p.Given = append(slices.DeleteFunc(slices.Clone(p.Given), func(other jsonval.Map) bool {
		return other["kind"] == object["kind"] && jsonval.Equal(jsonval.Get(other, namePath), jsonval.Get(object, namePath))
	}), object)
	return p
}

// lookupContexts changes what rules may look up. A rule that has frozen a
// parameter agrees with one that reads it, until the parameter changes.
func (g *Generator) lookupContexts() []context {
	contexts := []context{func(p probe.Probe) probe.Probe {
		p.Given = nil
		return p
	}}
	for _, param := range lists.First(distinctMaps(g.world.Params), 4) {
		for i := range lists.First(revisions(param, "a"), 8) {
			contexts = append(contexts, func(p probe.Probe) probe.Probe { return give(p, revisions(param, changedText(p))[i]) })
		}
	}
	for i := range 4 {
		contexts = append(contexts, func(p probe.Probe) probe.Probe {
			if len(p.Given) > 0 {
				if revised := revisions(p.Given[len(p.Given)-1], changedText(p)); i < len(revised) {
					return give(p, revised[i])
				}
			}
			return p
		})
	}
	// A twin meets a webhook that wants some field to be unique.
	return append(contexts, func(p probe.Probe) probe.Probe {
		if p.Change.Node != nil || p.Old != nil {
			return p
		}
		return give(p, jsonval.Set(p.Object, namePath, "twin"))
	})
}

// changedText returns the string that a probe put in, if it could be a key of a ConfigMap.
func changedText(p probe.Probe) string {
	if s, _ := jsonval.Get(p.Subject(), p.Change.Path).(string); len(validation.IsConfigMapKey(s)) == 0 {
		return s
	}
	return "a"
}

// revisions returns an object as its owner might edit it: with another number or
// switch, or with word allowed too. None of them takes away what a rule may need.
func revisions(object jsonval.Map, word string) (revised []jsonval.Map) {
	var visit func(path jsonval.Path, value jsonval.Value)
	visit = func(path jsonval.Path, value jsonval.Value) {
		add := func(at jsonval.Path, value jsonval.Value) { revised = append(revised, jsonval.Set(object, at, value)) }
		switch value := value.(type) {
		case jsonval.Map:
			for i, key := range jsonval.SortedKeys(value) {
				if len(path) == 1 && path.Under("data") && i < 2 {
					add(path.Key(word), value[key])
				}
				if len(path) > 0 || (key != "metadata" && key != "apiVersion" && key != "kind") {
					visit(path.Key(key), value[key])
				}
			}
		case jsonval.List:
			if len(texts(value)) > 0 {
				add(path.Item(len(value)), word)
			}
		case bool:
			add(path, !value)
		case json.Number:
			if number, err := value.Int64(); err == nil {
				add(path, jsonval.Int(number+1))
				add(path, jsonval.Int(number/2))
			}
		case string:
			if number, err := strconv.Atoi(value); err == nil {
				add(path, strconv.Itoa(number+1))
				add(path, strconv.Itoa(number/2))
			} else if value == "true" || value == "false" {
				add(path, strconv.FormatBool(value == "false"))
			} else if strings.Contains(value, ",") {
				add(path, value+","+word)
			}
		}
	}
	visit(nil, object)
	return revised
}

// inContext tries the likeliest values of each field in one context. A rule that
// applies only there has rejected nothing yet, so no follow-up would meet it.
func (g *Generator) inContext(kind *shape.Kind, enter context) source {
	type try struct {
		node  *shape.Node
		value jsonval.Value
	}
	return each(func() []try {
		var tries [][]try
		for _, n := range g.nodes[kind] {
			if n.Scalar() && g.wait(n) <= 3 && len(tries) < 64 {
				var own []try
				for _, value := range lists.First(g.values(n, g.host(n, 0).Object), 12) {
					own = append(own, try{n, value})
				}
				tries = append(tries, own)
			}
		}
		return lists.Interleave(tries...)
	}, func(t try) probe.Probe {
		p := enter(g.set(t.node, choice{value: t.value}))
		p.Change = probe.Change{}
		return p
	})
}
