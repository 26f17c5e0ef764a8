package source

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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

// Text returns a reader of r as UTF-8, honouring a byte-order mark.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder()))
}

// Parse returns the documents in data, less the empty ones. file is only a name for positions.
func Parse(file string, data []byte) ([]Node, error) {
	whole := Position{File: file}
	if len(data) > MaxFileSize {
		return nil, whole.Errorf("larger than the limit of %d MiB; split the file", MaxFileSize>>20)
	}
	text, err := io.ReadAll(Text(bytes.NewReader(data)))
	if err != nil {
		return nil, whole.Errorf("%w", err)
	}
	if line := firstLine(text, func(line []byte) bool { return !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 }); line > 0 {
		return nil, Position{file, line}.Errorf("this is not UTF-8 text; save the file as UTF-8")
	}
	if estimateValues(text) > MaxValues {
		return nil, whole.Errorf("more than the limit of %d million values; split the file", MaxValues/1_000_000)
	}
	roots, ok := parseJSON(text)
	if !ok {
		if roots, err = parseYAML(text); err != nil {
			return nil, explain(file, text, err)
		}
	}
	var documents []Node
	limits := limiter{file: file, measured: map[*yaml.Node]extent{}}
	for _, root := range roots {
		if _, err := limits.measure(root, 0); err != nil {
			return nil, err
		}
		if document := (Node{File: file, YAML: root, verbatim: ok}); !document.IsNull() {
			documents = append(documents, document)
		}
	}
	return documents, nil
}

// estimateValues counts the marks that bring a value, since the parser cannot be stopped partway.
func estimateValues(text []byte) (count int) {
	for _, mark := range []string{",", ":", "[", "{", "- ", "-\n", "-\r", "? "} {
		count += bytes.Count(text, []byte(mark))
	}
	return count
}

func parseYAML(text []byte) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
}

// limiter measures documents as they would be with every alias expanded,
// without expanding any.
type limiter struct {
	file     string
	measured map[*yaml.Node]extent // by anchor
	aliased  int
}

type extent struct{ size, depth int }

func (l *limiter) measure(node *yaml.Node, depth int) (extent, error) {
	const perNode = 16 // so that a flood of empty values counts too
	at := Position{l.file, node.Line}
	total := extent{size: perNode + len(node.Value)}
	if node.Kind == yaml.AliasNode {
		var done bool
		if total, done = l.measured[node.Alias]; !done {
			return total, at.Errorf("the alias *%s is inside its own anchor; remove it", node.Value)
		}
		if l.aliased += total.size; l.aliased > MaxAliasSize {
			return total, at.Errorf("aliases expand to more than the limit of %d MiB; use fewer, or split the file", MaxAliasSize>>20)
		}
	}
	if depth+total.depth > MaxDepth {
		return total, at.Errorf(depthAdvice, MaxDepth)
	}
	for _, child := range node.Content {
		inner, err := l.measure(child, depth+1)
		if err != nil {
			return total, err
		}
		total = extent{total.size + inner.size, max(total.depth, inner.depth+1)}
	}
	if node.Anchor != "" {
		l.measured[node] = total
	}
	return total, nil
}
