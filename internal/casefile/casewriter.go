// Package casefile turns requests, with the baseline's answers, into a case file.
package casefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
)

// Case is a request and the answer that it must get.
type Case struct {
	// Name gets a number if an earlier case has it.
	Name, Note string
	// Base is a valid object of which the request's objects are written as
	// patches. With none, they are written whole.
	Base    json.RawMessage
	Request spec.Request
	// Outcome must be an acceptance or a rejection.
	Outcome spec.Outcome
}

// Vacant returns an error if something is at path, or a suite would not read cases
// from there, so that a command can refuse before it works.
func Vacant(path string) error {
	if name := filepath.Base(path); strings.IndexAny(name, "_.") == 0 || (filepath.Ext(name) != ".yaml" && filepath.Ext(name) != ".yml") {
		return fmt.Errorf("%s would not be read as YAML cases; end its name in .yaml, and start it with neither _ nor a dot", path)
	}
	if _, err := os.Lstat(path); err == nil {
		return taken(path)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s cannot be written: %w", path, err)
	}
	return nil
}

func taken(path string) error {
	return fmt.Errorf("%s exists, and is never overwritten; name a new file", path)
}

// Write saves the cases in a new file, and makes missing folders. It never overwrites.
func Write(path string, cases []Case) error {
	data, err := Marshal(cases)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return taken(path)
	} else if err != nil {
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(fmt.Errorf("%s was not written: %w", path, err), os.Remove(path))
	}
	return nil
}

// Marshal returns a case file with one document for each base, in the order of their first use.
func Marshal(cases []Case) ([]byte, error) {
	if len(cases) == 0 {
		return nil, errors.New("there are no cases to write")
	}
	var documents []*yaml.Node
	lists, names := map[string]*yaml.Node{}, map[string]bool{}
	for _, c := range cases {
		if c.Outcome.Verdict != spec.Accepted && c.Outcome.Verdict != spec.Rejected {
			return nil, fmt.Errorf("%s has no answer to write: %s", c.Name, c.Outcome.Message)
		}
		for name, n := c.Name, 2; names[c.Name]; n++ {
			c.Name = fmt.Sprintf("%s (%d)", name, n)
		}
		names[c.Name] = true
		base := string(jsonval.Canonical(c.Base))
		if lists[base] == nil {
			document := &yaml.Node{Kind: yaml.MappingNode}
			lists[base] = &yaml.Node{Kind: yaml.SequenceNode}
			if c.Base != nil {
				put(document, "base", node(jsonval.Object(c.Base)))
			}
			put(document, "cases", lists[base])
			documents = append(documents, document)
		}
		lists[base].Content = append(lists[base].Content, c.node())
	}
	return encode(documents...)
}

// Request returns the keys of a case that say what is asked, as YAML.
func Request(base json.RawMessage, request spec.Request) string { return styled(base, request, 0) }

// RequestLine is as [Request], on one line.
func RequestLine(base json.RawMessage, request spec.Request) string {
	return styled(base, request, yaml.FlowStyle)
}

func styled(base json.RawMessage, request spec.Request, style yaml.Style) string {
	written := &yaml.Node{Kind: yaml.MappingNode, Style: style}
	putRequest(written, base, request)
	data, _ := encode(written) // nodes made from JSON always encode
	return string(bytes.TrimSpace(data))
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

func (c Case) node() *yaml.Node {
	written := &yaml.Node{Kind: yaml.MappingNode}
	put(written, "name", node(c.Name))
	if c.Note != "" {
		put(written, "note", node(c.Note))
	}
	putRequest(written, c.Base, c.Request)
	putAnswer(written, c.Request, c.Outcome)
	return written
}

func putRequest(written *yaml.Node, base json.RawMessage, request spec.Request) {
	if request.Operation == spec.Delete {
		put(written, "operation", node(string(spec.Delete)))
	}
	if request.Subresource != "" {
		put(written, "subresource", node(request.Subresource))
	}
	if request.Legacy {
		put(written, "legacy", node(true))
	}
	if user := request.User; user != nil {
		put(written, "user", mapping([]string{"name", "groups"}, jsonval.Object(jsonval.Encode(user))))
	}
	if len(request.Given) > 0 {
		var given []any
		for _, each := range request.Given {
			given = append(given, jsonval.Object(each))
		}
		put(written, "given", node(given))
	}
	start := jsonval.Object(base)
	if request.OldObject != nil {
		old := jsonval.Object(request.OldObject)
		if start == nil {
			put(written, "oldObject", node(old))
		} else {
			put(written, "oldPatch", node(jsonval.PatchBetween(start, old)))
		}
		start = old
	}
	switch object := jsonval.Object(request.Object); {
	case object == nil:
	case start == nil:
		put(written, "object", node(object))
	default:
		put(written, "patch", node(jsonval.PatchBetween(start, object)))
	}
}
