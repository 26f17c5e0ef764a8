package source

import (
	"bytes"

	"go.yaml.in/yaml/v3"
)

// Limits on a file, all far above real use.
const (
	MaxFileSize = 64 << 20
	MaxDepth    = 200
	// MaxAliasSize bounds the bytes that aliases may add to one file.
	MaxAliasSize = 64 << 20
	// MaxValues bounds a file's keys and values, each of which takes far more memory than text.
	MaxValues = 5_000_000
)

// checkValueCount counts the marks that bring a value, since the parser cannot be stopped partway.
func checkValueCount(file string, text []byte) error {
	count := 0
	for _, mark := range []string{",", ":", "[", "{", "- ", "-\n", "-\r", "? "} {
		count += bytes.Count(text, []byte(mark))
	}

	if count > MaxValues {
		return Position{File: file}.Errorf(
			"more than the limit of %d million values; split the file", MaxValues/1_000_000)
	}
	return nil
}

func tooDeep(at Position) error {
	return at.Errorf("nested deeper than the limit of %d levels; flatten it", MaxDepth)
}

// limiter measures documents as they would be with every alias expanded, without expanding any.
type limiter struct {
	file string
	// anchors holds each value with an anchor, once all of it has been measured.
	anchors map[*yaml.Node]extent
	// aliasSize is what aliases have added so far.
	aliasSize int
}

type extent struct{ size, depth int }

// measure returns the extent of a node that lies at the given depth.
func (l *limiter) measure(node *yaml.Node, depth int) (extent, error) {
	total, err := l.ownExtent(node)
	if err != nil {
		return extent{}, err
	}
	if depth+total.depth > MaxDepth {
		return extent{}, tooDeep(Position{l.file, node.Line})
	}

	for _, child := range node.Content {
		inner, err := l.measure(child, depth+1)
		if err != nil {
			return extent{}, err
		}
		total = extent{total.size + inner.size, max(total.depth, inner.depth+1)}
	}

	if node.Anchor != "" {
		l.anchors[node] = total
	}
	return total, nil
}

// ownExtent leaves out a node's children. For an alias, it is all that the alias stands for.
func (l *limiter) ownExtent(node *yaml.Node) (extent, error) {
	if node.Kind != yaml.AliasNode {
		const perNode = 16 // so that a flood of empty values counts too
		return extent{size: perNode + len(node.Value)}, nil
	}

	at := Position{l.file, node.Line}
	target, measured := l.anchors[node.Alias]
	if !measured {
		return extent{}, at.Errorf("the alias *%s is inside its own anchor; remove it", node.Value)
	}

	l.aliasSize += target.size
	if l.aliasSize > MaxAliasSize {
		return extent{}, at.Errorf(
			"aliases expand to more than the limit of %d MiB; use fewer, or split the file", MaxAliasSize>>20)
	}
	return target, nil
}
