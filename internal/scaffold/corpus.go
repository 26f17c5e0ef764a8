package scaffold

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/scaffold/draft"
	"github.com/unhook/unhook/internal/scaffold/samples"
	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/spec"
)

// corpus is what the cases of one version of a kind are made from.
type corpus struct {
	// name is that of the case file, without its ending.
	name    string
	crd     manifest.TypedCRD
	version manifest.Resource
	base    base
	// samples are valid. The base is among them, if there are any.
	samples []samples.Sample
}

func (c corpus) baseFile() string { return "_" + c.name + ".yaml" }

// casesData is what cases.yaml.tmpl reads.
type casesData struct {
	BaseFile string
	Base     base
	Requests []requestCase
	Samples  []sampleCase
}

// requestCase sends the base. Its fields are the keys of those names.
type requestCase struct {
	Name                   string
	Operation, Subresource string
	OldPatch, Patch, Given json.RawMessage
}

type sampleCase struct {
	Name, Note string
	Object     json.RawMessage
}

// files returns the case file, and then the base. server has the CRDs.
func (c corpus) files(ctx context.Context, s *suite, server spec.Server) ([]draft.File, error) {
	data := casesData{BaseFile: c.baseFile(), Base: c.base, Samples: c.sampleCases()}
	if c.base.Refusal == "" {
		data.Requests = append(c.plainCases(ctx, server), c.selectedCases(s.selections(c.version))...)
	}

	cases, err := render(s.path(casesFolder, c.name+".yaml"), "cases.yaml.tmpl", data)
	if err != nil {
		return nil, err
	}

	object, err := blockOf(0, c.base.JSON)
	content := comment(0, c.base.Source+" Files that start with _ hold no cases.") + "\n" + object + "\n"

	return []draft.File{cases, {Path: s.path(casesFolder, c.baseFile()), Content: content}}, err
}

var noChange = json.RawMessage("{}")

// plainCases returns a case for each operation and subresource.
func (c corpus) plainCases(ctx context.Context, server spec.Server) []requestCase {
	cases := []requestCase{
		{Name: "the base is accepted"},
		c.request("an update may change nothing", spec.Update, "", noChange),
	}

	// A schema may require something of a status, or bound the replicas.
	accepts := func(name string, patch json.RawMessage) bool {
		request := spec.Request{OldObject: c.base.JSON, Subresource: name, Method: spec.MethodPatch, Patch: patch}
		return server.Ask(ctx, request).Verdict == spec.Accepted
	}
	if c.version.Status && accepts(subresource.Status, noChange) {
		cases = append(cases, c.request("the status can be written", spec.Update, subresource.Status, noChange))
	}
	if c.version.Scale && accepts(subresource.Scale, c.scalePatch()) {
		cases = append(cases, c.request("the base can be scaled", spec.Update, subresource.Scale, noChange))
	}

	return append(cases, c.request("the base can be deleted", spec.Delete, "", noChange))
}

// request returns a case on the base, after a patch of that.
func (c corpus) request(name string, operation spec.Operation, part string, patch json.RawMessage) requestCase {
	request := requestCase{Name: name, Subresource: part, OldPatch: patch}

	switch {
	case operation == spec.Create:
		request.OldPatch, request.Patch = nil, patch
	case operation == spec.Delete:
		request.Operation = string(operation)
	case part == subresource.Scale:
		request.Patch = c.scalePatch()
	}
	return request
}

// scalePatch sets the replicas that the base has, or one.
func (c corpus) scalePatch() json.RawMessage {
	replicas := jsonval.Int(1)
	for _, version := range c.crd.Value.Spec.Versions {
		own := jsonval.Get(jsonval.ValueOf(c.base.JSON), jsonval.Keys(manifest.ReplicasPath(&version)...))
		if _, isNumber := own.(json.Number); isNumber && version.Name == c.version.Version {
			replicas = own
		}
	}
	return jsonval.Encode(jsonval.Map{"spec": jsonval.Map{"replicas": replicas}})
}

// selectedCases returns cases for each webhook or policy whose selectors pass over the base.
func (c corpus) selectedCases(selections []selection) []requestCase {
	var cases []requestCase
	for _, selection := range selections {
		if selection.selects(c.base.JSON) {
			continue
		}
		patch, given := selection.adapt(c.base.JSON)

		for _, scope := range scopesOn(c.version, selection.enforcer) {
			_, part := scope.Split()
			name := fmt.Sprintf("the %s %s selects %s %s",
				selection.enforcer.Kind, selection.enforcer.Name, scope.Operation, scope.Resource)

			request := c.request(name, scope.Operation, part, patch)
			request.Given = given
			if !slices.ContainsFunc(cases, func(other requestCase) bool { return other.Name == name }) {
				cases = append(cases, request)
			}
		}
	}
	return cases
}

func (c corpus) sampleCases() []sampleCase {
	var cases []sampleCase
	uses := map[string]int{}

	for _, sample := range c.samples {
		if bytes.Equal(sample.JSON, c.base.JSON) {
			continue
		}

		noun, note := "sample", fmt.Sprintf("From %s.", sample.At)
		if sample.Origin >= samples.Page {
			noun, note = "page's example", fmt.Sprintf("From %s, which may show only part of an object.", sample.At)
		}

		name := fmt.Sprintf("the %s %s is accepted", noun, sample.Name)
		uses[name]++
		if uses[name] > 1 {
			name += fmt.Sprintf(" (%d)", uses[name])
		}
		cases = append(cases, sampleCase{Name: name, Note: note, Object: sample.JSON})
	}
	return cases
}
