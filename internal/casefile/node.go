package casefile

import (
	"bytes"
	"encoding/json"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
)

// flowWidth is the most text that a list or map may hold and stay on one line.
const flowWidth = 60

// nodeOf returns a value as YAML that loads back to the same JSON.
func nodeOf(value jsonval.Value) *yaml.Node {
	switch value := value.(type) {
	case jsonval.Map:
		return mapNode(value, jsonval.SortedKeys(value)...)
	case jsonval.List:
		return flowIfShort(&yaml.Node{Kind: yaml.SequenceNode, Content: lists.Map(value, nodeOf)})
	case string:
		return textNode(value)
	case json.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: value.String()}
	case bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatBool(value)}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
}

func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if !isBare(text, phrase) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// mapNode returns those of the keys that fields has, in their order.
func mapNode(fields jsonval.Map, keys ...string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, key := range keys {
		if value, has := fields[key]; has {
			put(node, key, value)
		}
	}
	return flowIfShort(node)
}

// put adds an entry to a map, unless the value is Absent.
func put(parent *yaml.Node, key string, value jsonval.Value) {
	if value != jsonval.Absent {
		putNode(parent, key, nodeOf(value))
	}
}

func putNode(parent *yaml.Node, key string, value *yaml.Node) {
	parent.Content = append(parent.Content, textNode(key), value)
}

func flowIfShort(node *yaml.Node) *yaml.Node {
	if width(node, flowWidth) <= flowWidth {
		node.Style = yaml.FlowStyle
	}
	return node
}

// width estimates the length of a node on one line. It stops counting once it is past limit.
func width(node *yaml.Node, limit int) int {
	total := len(node.Value) + len(", ")
	for _, child := range node.Content {
		if total > limit {
			break
		}
		total += width(child, limit-total)
	}
	return total
}

func encode(documents ...*yaml.Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)

	for _, document := range documents {
		if err := encoder.Encode(document); err != nil {
			return nil, err
		}
	}

	err := encoder.Close()
	return out.Bytes(), err
}
