package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
)

var (
	errJSONEnds   = errors.New("unexpected end of JSON input")
	errJSONScalar = errors.New("it holds neither an object nor an array")
)

// measureJSON tells JSON from YAML, for whole files and for streams. It returns the length of the JSON map or list
// that r starts with. With an error, the length is that of the text before the mistake.
//
// Nothing less than reading the value will do, since {"a": 1, b: 2} is YAML.
func measureJSON(r io.Reader) (int, error) {
	decoder := json.NewDecoder(r)

	var value json.RawMessage
	err := decoder.Decode(&value)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return int(syntax.Offset) - 1, err
	}

	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		read, _ := io.Copy(io.Discard, decoder.Buffered()) // memory can always be read
		return int(read) - 1, errJSONEnds
	case err != nil:
		return 0, err
	case value[0] != '{' && value[0] != '[':
		return 0, errJSONScalar // YAML may start so: "kind": List
	}

	return int(decoder.InputOffset()), nil
}

// checkJSON returns nil if text is a series of JSON maps and lists, and otherwise says where it is not.
func checkJSON(file string, text []byte) error {
	for offset := 0; ; {
		length, err := measureJSON(bytes.NewReader(text[offset:]))
		offset += length

		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return invalidJSON(Position{file, 1 + countLineEnds(text[:offset])}, err)
		}
	}
}

func invalidJSON(at Position, err error) error { return at.Errorf("not valid JSON: %w", err) }

// parseJSON reads a series of JSON values. A YAML parser will not do: it
// refuses surrogate pairs and long keys, and folds some line separators.
func parseJSON(text []byte) ([]*yaml.Node, error) {
	parser := jsonParser{text: text, decoder: json.NewDecoder(bytes.NewReader(text)), line: 1}
	parser.decoder.UseNumber()

	return parser.values()
}

type jsonParser struct {
	text    []byte
	decoder *json.Decoder
	// line is that of the offset, which is the end of the last token that started a value.
	offset int64
	line   int
}

// values reads to the end of a list or of the text. The values of a map are its keys and values in turn.
func (p *jsonParser) values() ([]*yaml.Node, error) {
	var nodes []*yaml.Node
	for p.decoder.More() {
		node, err := p.value()
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, node)
	}
	return nodes, nil
}

func (p *jsonParser) value() (*yaml.Node, error) {
	token, err := p.decoder.Token()
	if err != nil {
		return nil, err
	}

	end := p.decoder.InputOffset()
	p.line += countLineEnds(p.text[p.offset:end])
	p.offset = end

	node := &yaml.Node{Kind: yaml.ScalarNode, Line: p.line}
	switch token := token.(type) {
	case json.Delim:
		return node, p.collection(node, token)
	case string:
		node.Value, node.Style = token, yaml.DoubleQuotedStyle
	case nil:
		node.Value = "null"
	default:
		node.Value = fmt.Sprint(token)
	}

	return node, nil
}

// collection fills node with what follows its opening bracket.
func (p *jsonParser) collection(node *yaml.Node, opening json.Delim) (err error) {
	node.Kind, node.Style = yaml.MappingNode, yaml.FlowStyle
	if opening == '[' {
		node.Kind = yaml.SequenceNode
	}

	node.Content, err = p.values()
	if err != nil {
		return err
	}

	_, err = p.decoder.Token() // the closing bracket
	return err
}
