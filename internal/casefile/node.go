package casefile

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// flowWidth is the most text that a list or map may hold and stay on one line.
const flowWidth = 60

// node returns a decoded JSON value as YAML that loads back to the same JSON.
func node(value any) *yaml.Node {
	switch value := value.(type) {
	case map[string]any:
		return mapping(slices.Sorted(maps.Keys(value)), value)
	case []any:
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range value {
			list.Content = append(list.Content, node(item))
		}
		return fold(list)
	case string:
		text := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
		if !isBare(value, phrase) {
			text.Style = yaml.DoubleQuotedStyle
		}
		return text
	case json.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: value.String()}
	case bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatBool(value)}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
}

// mapping returns those of the keys that fields has, in their order.
func mapping(keys []string, fields map[string]any) *yaml.Node {
	written := &yaml.Node{Kind: yaml.MappingNode}
	for _, key := range keys {
		if value, has := fields[key]; has {
			put(written, key, node(value))
		}
	}
	return fold(written)
}

func put(written *yaml.Node, key string, value *yaml.Node) {
	written.Content = append(written.Content, node(key), value)
}

func fold(written *yaml.Node) *yaml.Node {
	if width(written, flowWidth) <= flowWidth {
		written.Style = yaml.FlowStyle
	}
	return written
}

// width stops counting once it is past limit.
func width(written *yaml.Node, limit int) int {
	total := len(written.Value) + 2
	for _, child := range written.Content {
		if total > limit {
			break
		}
		total += width(child, limit-total)
	}
	return total
}
