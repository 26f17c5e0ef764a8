package casefile

import (
	"go.yaml.in/yaml/v3"

	"github.com/unhook/unhook/spec"
)

// Answer returns the keys of a case that say what must come of it, for a writer that edits a file in place.
func Answer(request spec.Request, outcome spec.Outcome) *yaml.Node {
	written := &yaml.Node{Kind: yaml.MappingNode}
	putAnswer(written, request, outcome)
	return written
}

// Value returns a decoded JSON value, quoted and folded as in the files that Write makes.
func Value(value any) *yaml.Node { return node(value) }
