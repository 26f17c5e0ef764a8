package audit

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unhook/unhook/internal/source"
)

// kubectl prints a List's kind after its items, so an export that was cut short has none.
const cutShort = "these items are in no List; if this is an export, it was cut short, so export it again"

// parse reads a part of the input, whose lines place turns into those of the whole.
func (s *stream) parse(text []byte, place func(line int) int) []source.Node {
	documents, err := source.Parse(s.file, text)
	if mistake, ok := errors.AsType[*source.Error](err); ok {
		mistake.Line = place(max(mistake.Line, 1))
		if strings.Contains(mistake.Error(), "unknown anchor") {
			mistake.Err = fmt.Errorf("%w; an alias cannot reach into another document, or far back in a long list", mistake.Err)
		}
	}
	if err != nil {
		s.emit(source.Node{}, err)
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

func isList(document source.Node) bool { return strings.HasSuffix(document.Get("kind").Text(), "List") }

// objects hands on the objects in documents.
func (s *stream) objects(documents []source.Node) {
	for _, document := range documents {
		if !document.Get("kind").Exists() {
			if name := filepath.Base(s.file); strings.HasPrefix(name, "kustomization.") || strings.HasPrefix(name, "kustomizeconfig.") {
				continue
			}
			if document.Get("items").IsList() {
				s.emit(source.Node{}, document.Errorf(cutShort))
				document = document.Get("items")
			}
		}
		objects, err := source.Objects([]source.Node{document})
		for _, mistake := range source.Flatten(err) {
			s.emit(source.Node{}, mistake)
		}
		for _, object := range objects {
			s.emit(object, nil)
		}
	}
}
