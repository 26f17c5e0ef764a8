package source

import (
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"
)

// JSON returns n as the JSON that kubectl would send.
func (n Node) JSON() (json.RawMessage, error) {
	var c conversion
	out := n.appendJSON(nil, &c)
	return out, errors.Join(c.errs...)
}

// conversion is what one call of JSON has met so far.
type conversion struct {
	errs []error
	// scalars spares the slow lookup of a value that aliases repeat.
	scalars map[*yaml.Node]json.RawMessage
}

// fail keeps only the first mistakes, since aliases can repeat one a million times.
func (c *conversion) fail(err error) {
	if err != nil && len(c.errs) < 1000 {
		c.errs = append(c.errs, err)
	}
}

func (n Node) appendJSON(out []byte, c *conversion) []byte {
	switch {
	case n.IsMap():
		entries, err := n.Entries()
		c.fail(err)
		out = append(out, '{')
		for i, entry := range entries {
			if i > 0 {
				out = append(out, ',')
			}
			out = entry.Value.appendJSON(append(appendString(out, entry.Key), ':'), c)
		}
		return append(out, '}')
	case n.IsList():
		out = append(out, '[')
		for i, item := range n.Items() {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out, c)
		}
		return append(out, ']')
	case !n.Exists() || n.IsNull():
		return append(out, "null"...)
	case n.isText():
		return appendString(out, n.Text())
	}
	value, known := c.scalars[n.target()]
	if !known {
		var err error
		value, err = n.scalar()
		c.fail(err)
		if c.scalars == nil {
			c.scalars = map[*yaml.Node]json.RawMessage{}
		}
		c.scalars[n.target()] = value
	}
	return append(out, value...)
}

// isText is the quick test for scalars that can only be strings.
func (n Node) isText() bool {
	node := n.target()
	if node.Style&yaml.TaggedStyle != 0 {
		return node.Tag == "!!str"
	}
	if node.Style != 0 || strings.ContainsAny(node.Value, " :\n") || node.Value == "-" {
		return true
	}
	if node.Value == "" || strings.ContainsAny(node.Value[:1], "+-.0123456789") {
		return false
	}
	return len(node.Value) > len("false") || !keyword.MatchString(node.Value)
}

var (
	keyword    = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null|~)$`)
	sameInJSON = regexp.MustCompile(`^(?:true|false|0|-?[1-9]\d{0,17})$`)
)

// scalar asks kubectl's own YAML library what a scalar means, since it reads
// yes, on and 0777 as YAML 1.1 does.
func (n Node) scalar() (json.RawMessage, error) {
	node := n.target()
	if n.verbatim || (node.Style == 0 && sameInJSON.MatchString(node.Value)) {
		return json.RawMessage(node.Value), nil
	}
	text := node.Value
	if node.Style&yaml.TaggedStyle != 0 {
		text = node.Tag + " " + strconv.Quote(text)
	}
	list, err := kubeyaml.YAMLToJSON([]byte("- " + text))
	if err != nil {
		return nil, n.Errorf("%q has no JSON form; put it in quotes if it is text", node.Value)
	}
	return list[1 : len(list)-1], nil
}

func appendString(out []byte, text string) []byte {
	if strings.IndexFunc(text, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) < 0 {
		return append(append(append(out, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(text) // a string always marshals
	return append(out, quoted...)
}
