package casefile

import (
	"bytes"
	"encoding/json"

	"go.yaml.in/yaml/v3"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// Request returns the keys of a case that say what is asked, as YAML.
func Request(base json.RawMessage, request spec.Request) string { return requestText(base, request, 0) }

// RequestLine is as [Request], on one line.
func RequestLine(base json.RawMessage, request spec.Request) string {
	return requestText(base, request, yaml.FlowStyle)
}

// RequestInBrief is as [Request], for a list of many: each key has one line, if that fits a terminal.
func RequestInBrief(base json.RawMessage, request spec.Request) string {
	const maxWidth = 110

	written := &yaml.Node{Kind: yaml.MappingNode}
	putRequest(written, base, request)
	for _, node := range written.Content {
		if node.Kind != yaml.ScalarNode && width(node, maxWidth) <= maxWidth {
			node.Style = yaml.FlowStyle
		}
	}

	data, _ := encode(written) // nodes made from JSON always encode
	return string(bytes.TrimSpace(data))
}

// GapLine returns a gap as an item of a suite's gaps, on one line.
func GapLine(gap spec.Gap) string {
	keys := []string{"target", "kind", "only", "legacy", "cases", "field", "message", "reason"}
	written := mapNode(jsonval.Object(jsonval.Encode(gap)), keys...)
	written.Style = yaml.FlowStyle

	data, _ := encode(written) // nodes made from JSON always encode
	return "- " + string(bytes.TrimSpace(data))
}

func requestText(base json.RawMessage, request spec.Request, style yaml.Style) string {
	written := &yaml.Node{Kind: yaml.MappingNode, Style: style}
	putRequest(written, base, request)

	data, _ := encode(written) // nodes made from JSON always encode
	return string(bytes.TrimSpace(data))
}

func putRequest(written *yaml.Node, base json.RawMessage, request spec.Request) {
	if request.Operation == spec.Delete {
		put(written, "operation", string(spec.Delete))
	}
	if request.Subresource != "" {
		put(written, "subresource", request.Subresource)
	}
	if request.Method != "" {
		put(written, "method", string(request.Method))
	}
	if request.Manager != "" {
		put(written, "manager", request.Manager)
	}
	if request.Legacy {
		put(written, "legacy", true)
	}
	if request.User != nil {
		putNode(written, "user", mapNode(jsonval.Object(jsonval.Encode(request.User)), "name", "groups"))
	}
	if len(request.Given) > 0 {
		given := lists.Map(request.Given, func(raw json.RawMessage) jsonval.Value { return jsonval.Object(raw) })
		put(written, "given", given)
	}

	// The old object is a patch of the base, and the object a patch of the old one, if there is one.
	start := jsonval.Object(base)
	if old := jsonval.Object(request.OldObject); old != nil {
		putObject(written, "oldObject", "oldPatch", start, old)
		start = old
	}

	switch object := jsonval.Object(request.Object); {
	case request.Patch != nil:
		put(written, "patch", jsonval.ValueOf(request.Patch))
	case object != nil && request.Manager != "" && request.OldObject != nil:
		put(written, "object", object) // another manager's object has little of the old one
	case object != nil:
		putObject(written, "object", "patch", start, object)
	}
}

// putObject writes object as a patch of start, or whole if start is nil.
func putObject(written *yaml.Node, wholeKey, patchKey string, start, object jsonval.Map) {
	if start == nil {
		put(written, wholeKey, object)
	} else {
		put(written, patchKey, jsonval.PatchBetween(start, object))
	}
}
