package source

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
)

// kubectl prints a List's kind after its items, so an export that was cut short has none.
const cutShort = "these items are in no List; if this is an export, it was cut short, so export it again"

// parse reads a part of the input, whose lines place turns into those of the whole.
func (s *stream) parse(text []byte, place func(line int) int) []Node {
	documents, err := Parse(s.file, text)
	if mistake, ok := errors.AsType[*Error](err); ok {
		mistake.Line = place(max(mistake.Line, 1))
		if strings.Contains(mistake.Error(), "unknown anchor") {
			mistake.Err = fmt.Errorf("%w; an alias cannot reach into another document, or far back in a long list", mistake.Err)
		}
	}
	if err != nil {
		s.emit(Node{}, err)
	}
	for _, document := range documents {
		move(document.YAML, place)
	}
	return documents
}

func move(node *yaml.Node, place func(int) int) {
	node.Line = place(node.Line)
	for _, child := range node.Content {
		move(child, place)
	}
}

func isList(document Node) bool { return strings.HasSuffix(document.Get("kind").Text(), "List") }

// objects hands on the objects in documents.
func (s *stream) objects(documents []Node) {
	for _, document := range documents {
		if !document.Get("kind").Exists() {
			if name := filepath.Base(s.file); strings.HasPrefix(name, "kustomization.") || strings.HasPrefix(name, "kustomizeconfig.") {
				continue
			}
			if document.Get("items").IsList() {
				s.emit(Node{}, document.Errorf(cutShort))
				document = document.Get("items")
			}
		}
		objects, err := Objects([]Node{document})
		for _, mistake := range Flatten(err) {
			s.emit(Node{}, mistake)
		}
		for _, object := range objects {
			s.emit(object, nil)
		}
	}
}
