package source

import (
	"errors"
	"strings"
)

// Objects returns the Kubernetes objects in documents, with Lists opened.
func Objects(documents []Node) ([]Node, error) {
	var objects []Node
	var errs []error
	for _, document := range documents {
		kind, items := document.Get("kind").Text(), document.Get("items")
		if document.IsList() {
			kind, items = "List", document
		}
		switch _, err := document.Entries(); {
		case err != nil:
			errs = append(errs, err)
		case strings.HasSuffix(kind, "List") && (items.IsList() || items.IsNull()):
			inner, err := Objects(items.Items())
			objects, errs = append(objects, inner...), append(errs, err)
		case kind == "" || document.Get("apiVersion").Text() == "":
			if _, err = document.JSON(); err == nil {
				err = document.Errorf("this is not a Kubernetes object; give it apiVersion and kind")
			}
			errs = append(errs, err)
		default:
			objects = append(objects, document)
		}
	}
	return objects, errors.Join(errs...)
}
