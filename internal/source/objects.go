package source

import (
	"errors"
	"strings"
)

// Objects returns the Kubernetes objects in documents, with Lists opened.
// Beside an error, it returns those that are valid.
func Objects(documents []Node) ([]Node, error) {
	var objects []Node
	var errs []error

	for _, document := range documents {
		found, err := objectsIn(document)
		objects, errs = append(objects, found...), append(errs, err)
	}

	return objects, errors.Join(errs...)
}

func objectsIn(document Node) ([]Node, error) {
	if document.IsList() {
		return Objects(document.Items())
	}
	if _, err := document.Entries(); err != nil {
		return nil, err
	}

	kind, items := document.Get("kind").Text(), document.Get("items")
	if isListKind(kind) && (items.IsList() || items.IsNull()) {
		return Objects(items.Items())
	}
	if kind != "" && document.Get("apiVersion").Text() != "" {
		return []Node{document}, nil
	}

	// A mistake within says more, as when the kind is {{ .Values.kind }}.
	if _, err := document.JSON(); err != nil {
		return nil, err
	}
	return nil, document.Errorf("this is not a Kubernetes object; give it apiVersion and kind")
}

func isListKind(kind string) bool { return strings.HasSuffix(kind, "List") }
