package generate

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// requestContext returns the same request with something else around it: who asks, where, or what else exists.
type requestContext func(probe.Probe) probe.Probe

// listContexts returns at least one context.
func (g *Generator) listContexts() []requestContext {
	return lists.Interleave(g.userContexts(), g.namespaceContexts(), g.labelContexts(), g.lookupContexts())
}

// valuesInContext tries the likeliest values of each field in one context. A rule that
// applies only there has rejected nothing yet, so no follow-up would meet it.
func (g *Generator) valuesInContext(kind *shape.Kind, inContext requestContext) source {
	const maxNodes, maxValues = 64, 12

	type try struct {
		node  *shape.Node
		value jsonval.Value
	}
	triesOf := func(n *shape.Node) []try {
		values := lists.First(g.values(n, g.host(n, 0).Object), maxValues)
		return lists.Map(values, func(value jsonval.Value) try { return try{n, value} })
	}

	list := func() []try {
		likelyRead := lists.Filter(g.nodes[kind], func(n *shape.Node) bool {
			return n.Scalar() && g.wait(n) <= waitWebhookMayRead
		})
		return lists.Interleave(lists.Map(lists.First(likelyRead, maxNodes), triesOf)...)
	}

	return sourceOf(list, func(t try) probe.Probe {
		p := inContext(g.setValue(t.node, choice{value: t.value}))
		p.Change = probe.Change{}
		return p
	})
}

// plainUser is in no group that a rule could name.
const plainUser = "someone"

func byUser(user *spec.User) requestContext {
	return func(p probe.Probe) probe.Probe {
		p.User = user
		return p
	}
}

// userContexts takes each literal of a rule on the user both for a name and for a group.
func (g *Generator) userContexts() []requestContext {
	const maxLiterals, maxFromCorpus = 8, 64

	inGroups := func(groups ...string) *spec.User { return &spec.User{Name: plainUser, Groups: groups} }
	// A name travels in an HTTP header, which takes only printable ASCII.
	isUnsendable := func(r rune) bool { return r <= ' ' || r > '~' }

	named := []*spec.User{{Name: plainUser}}
	var nearMisses []*spec.User
	for _, literal := range lists.First(lists.Distinct(g.world.Users), maxLiterals) {
		if literal == "" || strings.ContainsFunc(literal, isUnsendable) {
			continue
		}

		named = append(named, &spec.User{Name: literal}, inGroups(literal))
		nearMisses = append(nearMisses,
			&spec.User{Name: literal + "a"}, inGroups("other", literal),
			inGroups(literal+"a"), &spec.User{Name: strings.ToUpper(literal)})
	}

	serviceAccount := &spec.User{
		Name:   "system:serviceaccount:kube-system:other",
		Groups: []string{"system:serviceaccounts", "system:serviceaccounts:kube-system"},
	}
	users := slices.Concat(named, lists.First(g.users, maxFromCorpus), nearMisses, []*spec.User{serviceAccount})

	return lists.Map(distinctJSON(users), byUser)
}

// distinctJSON returns the first of the items that have the same JSON, in order.
func distinctJSON[T any](items []T) []T {
	seen := map[string]bool{}

	var distinct []T
	for _, item := range items {
		if key := string(jsonval.Encode(item)); !seen[key] {
			seen[key] = true
			distinct = append(distinct, item)
		}
	}
	return distinct
}

func (g *Generator) namespaceContexts() []requestContext {
	const maxNames, maxLabelSets = 12, 16

	nearMisses := lists.Map(g.world.Namespaces, func(name string) string { return name + "a" })
	names := lists.Distinct(slices.Concat(g.world.Namespaces, []string{"kube-system", "other"}, nearMisses))
	names = lists.Filter(names, func(name string) bool { return len(validation.IsDNS1123Label(name)) == 0 })

	labelSets := lists.Filter(lists.First(distinctJSON(g.world.NamespaceLabels), maxLabelSets), areLabels)

	return lists.Interleave(
		lists.Map(labelSets, inLabelledNamespace),
		lists.Map(lists.First(names, maxNames), inNamespace))
}

func inNamespace(name string) requestContext {
	return func(p probe.Probe) probe.Probe {
		if !p.Kind.Namespaced {
			return p
		}
		return p.SetInBoth(namespacePath, name)
	}
}

func inLabelledNamespace(labels jsonval.Map) requestContext {
	const name = "labelled"
	namespace := jsonval.Map{
		"apiVersion": "v1", "kind": "Namespace", "metadata": jsonval.Map{"name": name, "labels": labels},
	}

	return func(p probe.Probe) probe.Probe {
		if !p.Kind.Namespaced {
			return p
		}
		return give(p.SetInBoth(namespacePath, name), namespace)
	}
}

func areLabels(set jsonval.Map) bool {
	for key, value := range set {
		written, _ := value.(string)
		if len(validation.IsQualifiedName(key)) > 0 || len(validation.IsValidLabelValue(written)) > 0 {
			return false
		}
	}
	return true
}

func (g *Generator) labelContexts() []requestContext {
	sets := distinctJSON(g.world.ObjectLabels)

	var contexts []requestContext
	for _, set := range sets {
		contexts = append(contexts, func(p probe.Probe) probe.Probe { return p.SetInBoth(labelsPath, set) })
	}

	// A selector matches an update if it matches either object, so a few go on the new one alone.
	for _, set := range lists.First(sets, 2) {
		contexts = append(contexts, func(p probe.Probe) probe.Probe {
			if p.Object != nil {
				p.Object = jsonval.Set(p.Object, labelsPath, set)
			}
			return p
		})
	}

	return contexts
}
