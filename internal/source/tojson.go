package source

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"
)

// JSON returns n as the JSON that kubectl would send.
func (n Node) JSON() (json.RawMessage, error) {
	var w jsonWriter
	w.value(n)
	return w.out, errors.Join(w.errs...)
}

type jsonWriter struct {
	out  []byte
	errs []error
	// scalars spares the slow lookup of a value that aliases repeat.
	scalars map[*yaml.Node]json.RawMessage
}

// note keeps only the first mistakes, since aliases can repeat one a million times.
func (w *jsonWriter) note(err error) {
	const most = 1000
	if err != nil && len(w.errs) < most {
		w.errs = append(w.errs, err)
	}
}

func (w *jsonWriter) write(text string) { w.out = append(w.out, text...) }

func (w *jsonWriter) value(n Node) {
	switch {
	case n.IsMap():
		w.entries(n)
	case n.IsList():
		w.items(n)
	case !n.Exists() || n.IsNull():
		w.write("null")
	case n.isText():
		w.text(n.Text())
	default:
		w.scalar(n)
	}
}

func (w *jsonWriter) entries(n Node) {
	entries, err := n.Entries()
	w.note(err)

	w.write("{")
	for i, entry := range entries {
		if i > 0 {
			w.write(",")
		}
		w.text(entry.Key)
		w.write(":")
		w.value(entry.Value)
	}
	w.write("}")
}

func (w *jsonWriter) items(n Node) {
	w.write("[")
	for i, item := range n.Items() {
		if i > 0 {
			w.write(",")
		}
		w.value(item)
	}
	w.write("]")
}

func (w *jsonWriter) text(text string) {
	needsEscape := func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }
	if strings.ContainsFunc(text, needsEscape) {
		quoted, _ := json.Marshal(text) // a string always marshals
		w.out = append(w.out, quoted...)
		return
	}

	w.write(`"`)
	w.write(text)
	w.write(`"`)
}

func (w *jsonWriter) scalar(n Node) {
	value, known := w.scalars[n.target()]
	if !known {
		var err error
		value, err = n.scalar()
		w.note(err)

		if w.scalars == nil {
			w.scalars = map[*yaml.Node]json.RawMessage{}
		}
		w.scalars[n.target()] = value
	}

	w.out = append(w.out, value...)
}

var keywords = []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null", "~"}

// IsKeyword reports whether a word without quotes may be a boolean or null to some version of YAML, as no is.
func IsKeyword(word string) bool {
	return slices.ContainsFunc(keywords, func(keyword string) bool {
		return len(word) == len(keyword) && strings.EqualFold(word, keyword)
	})
}

// isText is the quick test for scalars that can only be strings.
func (n Node) isText() bool {
	node := n.target()

	switch {
	case node.Style&yaml.TaggedStyle != 0:
		return node.Tag == "!!str"
	case node.Style != 0 || strings.ContainsAny(node.Value, " :\n") || node.Value == "-":
		return true
	case node.Value == "" || strings.ContainsAny(node.Value[:1], "+-.0123456789"):
		return false
	}
	return !IsKeyword(node.Value)
}

var sameInJSON = regexp.MustCompile(`^(?:true|false|0|-?[1-9]\d{0,17})$`)

// scalar asks kubectl's own YAML library what a scalar means, since it reads
// yes, on and 0777 as YAML 1.1 does.
func (n Node) scalar() (json.RawMessage, error) {
	node := n.target()
	if n.isJSON || (node.Style == 0 && sameInJSON.MatchString(node.Value)) {
		return json.RawMessage(node.Value), nil
	}

	text := node.Value
	if node.Style&yaml.TaggedStyle != 0 {
		text = node.Tag + " " + strconv.Quote(text)
	}

	// The scalar is put in a list, since alone it could be a marker such as ---.
	list, err := kubeyaml.YAMLToJSON([]byte("- " + text))
	if err != nil {
		return nil, n.Errorf("%q has no JSON form; put it in quotes if it is text", node.Value)
	}
	return list[1 : len(list)-1], nil
}
