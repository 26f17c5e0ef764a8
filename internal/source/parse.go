package source

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Parse returns the documents in data, less the empty ones. file is only a name for positions.
func Parse(file string, data []byte) ([]Node, error) {
	text, err := textOf(file, data)
	if err != nil {
		return nil, err
	}
	return parseText(file, text)
}

func parseText(file string, text []byte) ([]Node, error) {
	return parseChecked(file, text, checkJSON(file, text))
}

// parseChecked reads text as JSON if notJSON, which says why it is none, is nil.
func parseChecked(file string, text []byte, notJSON error) ([]Node, error) {
	if isBinary(text) {
		at := Position{file, firstLine(text, 1, isBinary)}
		return nil, at.Errorf("this is not UTF-8 text; save the file as UTF-8")
	}
	if err := checkValueCount(file, text); err != nil {
		return nil, err
	}

	parse := parseJSON
	if notJSON != nil {
		parse = parseYAML
	}
	roots, err := parse(text)
	if err != nil {
		return nil, explain(file, text, err, notJSON)
	}

	var documents []Node
	limits := limiter{file: file, anchors: map[*yaml.Node]extent{}}
	for _, root := range roots {
		if _, err := limits.measure(root, 0); err != nil {
			return nil, err
		}
		if document := (Node{File: file, YAML: root, isJSON: notJSON == nil}); !document.IsNull() {
			documents = append(documents, document)
		}
	}

	return documents, nil
}

func isBinary(text []byte) bool { return !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 }

func parseYAML(text []byte) ([]*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))

	var roots []*yaml.Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return roots, nil
		}
		if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
}

// firstLine returns the number of the first line, starting with the line from, that matches. It is 0 if none does.
func firstLine(text []byte, from int, matches func(line []byte) bool) int {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if number >= from && matches(line) {
			return number
		}
	}
	return 0
}

func countLineEnds(text []byte) int { return bytes.Count(text, []byte("\n")) }
