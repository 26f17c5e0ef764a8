package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
)

// parseJSON reads a stream of JSON values. A YAML parser will not do: it
// refuses surrogate pairs and long keys, and folds some line separators.
func parseJSON(text []byte) ([]*yaml.Node, bool) {
	if start := bytes.TrimSpace(text); len(start) == 0 || (start[0] != '{' && start[0] != '[') {
		return nil, false
	}
	parser := jsonParser{text: text, decoder: json.NewDecoder(bytes.NewReader(text)), line: 1}
	parser.decoder.UseNumber()
	var roots []*yaml.Node
	for parser.decoder.More() {
		root, err := parser.value(0)
		if err != nil {
			return nil, false
		}
		roots = append(roots, root)
	}
	_, err := parser.decoder.Token()
	return roots, errors.Is(err, io.EOF)
}

type jsonParser struct {
	text    []byte
	decoder *json.Decoder
	offset  int64
	line    int
}

func (p *jsonParser) value(depth int) (*yaml.Node, error) {
	if depth > MaxDepth {
		return nil, errors.New("too deep") // the YAML path words this for the user
	}
	token, err := p.decoder.Token()
	if err != nil {
		return nil, err
	}
	end := p.decoder.InputOffset()
	p.line += bytes.Count(p.text[p.offset:end], []byte("\n"))
	p.offset = end
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: p.line}
	switch token := token.(type) {
	case string:
		node.Value, node.Style = token, yaml.DoubleQuotedStyle
	case nil:
		node.Value = "null"
	case json.Delim:
		node.Kind, node.Style = yaml.MappingNode, yaml.FlowStyle
		if token == '[' {
			node.Kind = yaml.SequenceNode
		}
		for p.decoder.More() {
			child, err := p.value(depth + 1)
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, child)
		}
		_, err = p.decoder.Token()
	default:
		node.Value = fmt.Sprint(token)
	}
	return node, err
}
