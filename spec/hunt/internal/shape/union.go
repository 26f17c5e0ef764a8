package shape

import (
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
)

// This file knows Kubernetes' convention for unions: beside `type: Redirect` only the field `redirect` may be set.

// fieldFor returns the sibling that a member of the node's enum names, or nil.
func (n *Node) fieldFor(member jsonval.Value) *Node {
	name, _ := member.(string)
	for _, sibling := range n.Parent.Fields {
		if sibling != n && strings.EqualFold(sibling.Name, name) {
			return sibling
		}
	}
	return nil
}

// Choosing returns the fields of the node's parent with the node as the one member of its union.
// If it is no such member, they are as they were. The node itself is not added.
func (n *Node) Choosing(fields jsonval.Map) jsonval.Map {
	for _, tag := range n.Parent.Fields {
		members := tag.Enum()
		for _, chosen := range members {
			if tag.fieldFor(chosen) != n {
				continue
			}

			for _, member := range members {
				if other := tag.fieldFor(member); other != nil && other != n && !other.Required {
					fields = jsonval.Remove(fields, jsonval.Keys(other.Name))
				}
			}
			return jsonval.Set(fields, jsonval.Keys(tag.Name), chosen)
		}
	}
	return fields
}

// withChosen adds to a sample of an object the members that its unions' tags name.
func (n *Node) withChosen(fields jsonval.Map, variant int) jsonval.Map {
	for _, tag := range n.Fields {
		chosen, isSet := fields[tag.Name].(string)
		if !isSet || len(tag.Enum()) == 0 {
			continue
		}

		if member := tag.fieldFor(chosen); member != nil {
			if _, has := fields[member.Name]; !has {
				fields[member.Name] = member.Sample(variant, 0)
			}
			fields = member.Choosing(fields)
		}
	}
	return fields
}
