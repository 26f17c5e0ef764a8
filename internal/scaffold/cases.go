package scaffold

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// maxSamples bounds the samples of one kind that become cases.
const maxSamples = 20

// cases returns a base and a case file for each CRD.
func (p *project) cases(ctx context.Context, engine spec.Engine, objects []manifest.Object) (files []file, err error) {
	crds := spec.Target{Name: "crds"}
	for _, crd := range p.having(isCRD) {
		plain, err := jsonval.Merge(crd.JSON, []byte(`{"spec": {"conversion": null}}`))
		if err != nil {
			return nil, err
		}
		// The line breaks keep the line that a refusal names.
		crds.Manifests = append(crds.Manifests, spec.Manifest{Path: crd.Node.File, Data: append([]byte(strings.Repeat("\n", crd.Position().Line-1)), plain...)})
	}
	bundle, err := manifest.Load(ctx, crds)
	if err != nil {
		return nil, err
	}
	server, err := engine.Start(ctx, crds)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	taken := map[string]bool{}
	for _, crd := range bundle.CRDs {
		name := strings.ToLower(crd.Value.Spec.Names.Kind)
		if taken[name] {
			name += "." + crd.Value.Spec.Group
		}
		taken[name] = true
		smallest := crdschema.SmallestObject(crd.Value)
		if smallest == nil {
			continue // no version is served
		}
		raw := jsonval.Encode(smallest)
		madeUp := manifest.Object{Head: jsonval.HeadOf(raw), JSON: raw}
		accepted := p.samples(ctx, server, madeUp, objects)
		var refusal string
		if len(accepted) == 0 {
			accepted = []manifest.Object{madeUp}
			if outcome := ask(ctx, server, madeUp.JSON); outcome.Verdict != spec.Accepted {
				refusal = outcome.Message
				p.Next = append(p.Next, fmt.Sprintf("No valid %s was found or could be made up. Mend %s/_%s.yaml, or no case will reach its rules.", madeUp.Kind, casesFolder, name))
			}
		}
		resource, _ := manifest.Find(bundle.Resources(), accepted[0].GroupKind().WithVersion(path.Base(accepted[0].APIVersion))) // it is served
		written, err := caseFiles(name, accepted, resource.Status, refusal)
		if err != nil {
			return nil, err
		}
		files = append(files, written...)
	}
	return files, ctx.Err()
}

func ask(ctx context.Context, server spec.Server, object json.RawMessage) spec.Outcome {
	return server.Ask(ctx, spec.Request{Operation: spec.Create, Object: object})
}

var samplePath = regexp.MustCompile(`(?i)sample|example`)

// samples returns the objects of like's kind that the CRD accepts. Where some
// are called samples, only those count, since tests keep invalid objects too.
func (p *project) samples(ctx context.Context, server spec.Server, like manifest.Object, objects []manifest.Object) (accepted []manifest.Object) {
	objects = slices.DeleteFunc(slices.Clone(objects), func(object manifest.Object) bool { return object.GroupKind() != like.GroupKind() || object.Name == "" })
	isSample := func(object manifest.Object) bool { return samplePath.MatchString(object.Node.File) }
	hasSamples, seen := slices.ContainsFunc(objects, isSample), map[spec.Position]bool{}
	for _, object := range objects {
		if seen[object.Position()] || (hasSamples && !isSample(object)) || len(accepted) == maxSamples {
			continue
		}
		seen[object.Position()] = true
		if outcome := ask(ctx, server, object.JSON); outcome.Verdict == spec.Accepted {
			accepted, p.Found = append(accepted, object), append(p.Found, fmt.Sprintf("the sample %s, in %s", object, object.Node.File))
		} else {
			p.Next = append(p.Next, fmt.Sprintf("The sample at %s was passed over, since its CRD refuses it: %s", object.Position(), outcome.Message))
		}
	}
	return accepted
}

// caseFiles writes cases about the first sample, which the CRD accepts unless there is a refusal.
func caseFiles(name string, samples []manifest.Object, hasStatus bool, refusal string) ([]file, error) {
	base, err := yaml.JSONToYAML(samples[0].JSON)
	if err != nil {
		return nil, err
	}
	origin := "# Made up from the schema."
	if samples[0].Node.Exists() {
		origin = "# A copy of a sample."
	}
	var out strings.Builder
	add := func(name string, lines ...string) {
		fmt.Fprintf(&out, "\n  - name: %s\n    %s\n", name, strings.Join(lines, "\n    "))
	}
	fmt.Fprintf(&out, "# Each case changes the base, and says what must come of it.\nbase: _%s.yaml\ncases:", name)
	if refusal != "" {
		add("the base is not valid yet", "note: "+word("Mend the base, and expect accepted. "+refusal), "expect: rejected")
	} else {
		add("the base is accepted", "expect: accepted")
		add("an update may change nothing", "oldPatch: {}", "expect: accepted")
		if hasStatus {
			add("the status can be written", "oldPatch: {}", "subresource: status", "expect: accepted")
		}
		add("the base can be deleted", "operation: DELETE", "oldPatch: {}", "expect: accepted")
	}
	for i, sample := range samples[1:] {
		object, err := yaml.JSONToYAML(sample.JSON)
		if err != nil {
			return nil, err
		}
		indented := "  " + strings.ReplaceAll(strings.TrimSuffix(string(object), "\n"), "\n", "\n      ")
		add(word(fmt.Sprintf("sample %d, %s, is accepted", i+2, sample.Name)), "object:", indented, "expect: accepted")
	}
	out.WriteString(`
  # Give each rule a case on either side of its limit, such as:
  # - name: a size may not be negative
  #   patch: {spec: {size: -1}}
  #   expect: rejected
  #   errors: [{field: spec.size, message: negative}]
`)
	return []file{
		{path.Join(casesFolder, name+".yaml"), out.String()},
		{path.Join(casesFolder, "_"+name+".yaml"), origin + " Files that start with _ hold no cases.\n" + string(base)},
	}, nil
}
