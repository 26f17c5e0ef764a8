package shape

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
)

// Kind is one version of a kind.
type Kind struct {
	APIVersion, Name string
	// Resource is the plural, if a CRD gives it.
	Resource   string
	Namespaced bool
	// Unshared says that the baseline does not serve this version, or a candidate serves only others.
	Unshared bool
	// Status says that every target has a status subresource.
	Status bool
	// Replicas is the field that the scale subresource sets, or nil unless every target has one.
	Replicas jsonval.Path
	Root     *Node
	// Versions are the kind's other versions, less the unshared.
	Versions []*Kind

	// crdsDiffer says that a candidate has other bounds or defaults than the baseline, or lacks one of its CRD rules.
	crdsDiffer bool
	// messages are the world's.
	messages map[string]bool
}

// Group returns the API group, which is empty for the core group.
func (k *Kind) Group() string { return k.APIVersion[:max(strings.IndexByte(k.APIVersion, '/'), 0)] }

// Version returns the API version without its group.
func (k *Kind) Version() string { return k.APIVersion[strings.IndexByte(k.APIVersion, '/')+1:] }

// IsCustom reports whether a CRD defines the kind.
func (k *Kind) IsCustom() bool { return k.Resource != "" }

// HasField reports whether a field of that name is anywhere in the kind.
func (k *Kind) HasField(name string) bool { return k.Root.fieldNames[name] }

// ConstantMessage returns the message of a CRD rule or a policy with which an error ends, if a manifest spells one out.
func (k *Kind) ConstantMessage(text string) (message string, found bool) {
	for text != "" && !k.messages[text] {
		_, text, _ = strings.Cut(text, ": ")
	}
	return text, text != ""
}

// Remember adds an object's scalars and map keys to [Node.Seen] and, if the object is valid, to [Node.Valid].
func (k *Kind) Remember(object jsonval.Map, valid bool) {
	k.Root.Walk(object, nil, func(n *Node, path jsonval.Path, value jsonval.Value) {
		if n.Parent != nil && n.Parent.Type == Map {
			n.Parent.Key.remember(path[len(path)-1].Key, valid)
		}
		if n.Scalar() && isScalar(value) {
			n.remember(value, valid)
		}
	})
}

func (n *Node) remember(value jsonval.Value, valid bool) {
	const maxValues, maxLength = 32, 80

	if written, _ := value.(string); len(written) > maxLength {
		return
	}

	if len(n.Seen) < maxValues && !slices.Contains(n.Seen, value) {
		n.Seen = append(n.Seen, value)
	}
	if valid && value != "" && len(n.Valid) < maxValues && !slices.Contains(n.Valid, value) {
		n.Valid = append(n.Valid, value)
	}
}
