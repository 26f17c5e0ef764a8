package scaffold

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// maxSamples bounds the samples of one kind that become cases.
const maxSamples = 20

// caseFiles returns a case file and a base for each CRD. It seeks samples among objects.
func (p *project) caseFiles(ctx context.Context, engine spec.Engine, objects []manifest.Object) (_ []file, err error) {
	target, err := p.crdTarget()
	if err != nil {
		return nil, err
	}
	bundle, err := manifest.Load(ctx, target)
	if err != nil {
		return nil, err
	}

	server, err := engine.Start(ctx, target)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, server.Close()) }()

	var files []file
	taken := map[string]bool{}
	for _, crd := range bundle.CRDs {
		// Two groups may have a kind of one name.
		name := strings.ToLower(crd.Value.Spec.Names.Kind)
		if taken[name] {
			name += "." + crd.Value.Spec.Group
		}
		taken[name] = true

		smallest := crdschema.SmallestObject(crd.Value)
		if smallest == nil {
			continue // no version is served
		}

		written, err := p.chooseSamples(ctx, server, name, smallest, objects).files(bundle.Resources())
		if err != nil {
			return nil, err
		}
		files = append(files, written...)
	}

	return files, ctx.Err()
}

// crdTarget returns a target of the CRDs alone. They lose their conversion, since no webhook runs.
func (p *project) crdTarget() (spec.Target, error) {
	target := spec.Target{Name: "crds"}
	for _, crd := range p.having(isCRD) {
		unconverted, err := jsonval.Merge(crd.JSON, []byte(`{"spec": {"conversion": null}}`))
		if err != nil {
			return spec.Target{}, err
		}

		// The line breaks keep the line that a refusal names.
		data := append([]byte(strings.Repeat("\n", crd.Position().Line-1)), unconverted...)
		target.Manifests = append(target.Manifests, spec.Manifest{Path: crd.Node.File, Data: data})
	}
	return target, nil
}

// kindCases is what the cases of one kind are made from.
type kindCases struct {
	// name is that of the case file, without its ending.
	name string
	base manifest.Object
	// refusal says why the CRD does not accept a base that was made up.
	refusal string
	// others are the samples beside the base.
	others []manifest.Object
}

func baseFile(name string) string { return "_" + name + ".yaml" }

// chooseSamples takes the first valid sample for the base or, with none, the smallest object of the schema.
func (p *project) chooseSamples(
	ctx context.Context, server spec.Server, name string, smallest jsonval.Map, objects []manifest.Object,
) kindCases {
	raw := jsonval.Encode(smallest)
	madeUp := manifest.Object{Head: jsonval.HeadOf(raw), JSON: raw}

	if valid := p.validSamples(ctx, server, samplesLike(madeUp, objects)); len(valid) > 0 {
		return kindCases{name: name, base: valid[0], others: valid[1:]}
	}

	cases := kindCases{name: name, base: madeUp}
	if outcome := askToCreate(ctx, server, madeUp); outcome.Verdict != spec.Accepted {
		cases.refusal = outcome.Message
		p.advise("No valid %s was found or could be made up. Mend %s, or no case will reach its rules.",
			madeUp.Kind, path.Join(casesFolder, baseFile(name)))
	}
	return cases
}

func askToCreate(ctx context.Context, server spec.Server, object manifest.Object) spec.Outcome {
	return server.Ask(ctx, spec.Request{Operation: spec.Create, Object: object.JSON})
}

var samplePath = regexp.MustCompile(`(?i)sample|example`)

func isCalledSample(object manifest.Object) bool { return samplePath.MatchString(object.Node.File) }

// samplesLike returns the named objects of like's kind. Where some are called
// samples, only those count, since tests keep invalid objects too.
func samplesLike(like manifest.Object, objects []manifest.Object) []manifest.Object {
	ofKind := lists.Filter(objects, func(object manifest.Object) bool {
		return object.GroupKind() == like.GroupKind() && object.Name != ""
	})

	if called := lists.Filter(ofKind, isCalledSample); len(called) > 0 {
		return called
	}
	return ofKind
}

// validSamples returns those that the CRD accepts, each once.
func (p *project) validSamples(ctx context.Context, server spec.Server, samples []manifest.Object) []manifest.Object {
	var valid []manifest.Object
	seen := map[spec.Position]bool{}

	for _, sample := range samples {
		if seen[sample.Position()] || len(valid) == maxSamples {
			continue
		}
		seen[sample.Position()] = true

		outcome := askToCreate(ctx, server, sample)
		if outcome.Verdict != spec.Accepted {
			p.advise("The sample at %s was passed over, since its CRD refuses it: %s",
				sample.Position(), outcome.Message)
			continue
		}

		p.found("the sample %s, in %s", sample, sample.Node.File)
		valid = append(valid, sample)
	}
	return valid
}

// casesData is what cases.yaml.tmpl reads.
type casesData struct {
	Base      string
	Refusal   string
	HasStatus bool
	Samples   []sampleCase
}

// sampleCase is the name of a case, and the lines of its object.
type sampleCase struct {
	Name  string
	Lines []string
}

// files returns the case file, and then the base.
func (c kindCases) files(resources []manifest.Resource) ([]file, error) {
	version := path.Base(c.base.APIVersion)
	resource, _ := manifest.Find(resources, c.base.GroupKind().WithVersion(version)) // it is served

	data := casesData{Base: baseFile(c.name), Refusal: c.refusal, HasStatus: resource.Status}
	for i, sample := range c.others {
		object, err := yaml.JSONToYAML(sample.JSON)
		if err != nil {
			return nil, err
		}

		data.Samples = append(data.Samples, sampleCase{
			Name:  fmt.Sprintf("sample %d, %s, is accepted", i+2, sample.Name), // the base is the first
			Lines: strings.Split(strings.TrimSuffix(string(object), "\n"), "\n"),
		})
	}

	var cases strings.Builder
	if err := templates.ExecuteTemplate(&cases, "cases.yaml.tmpl", data); err != nil {
		return nil, err
	}

	base, err := c.baseText()
	if err != nil {
		return nil, err
	}

	return []file{
		{path.Join(casesFolder, c.name+".yaml"), cases.String()},
		{path.Join(casesFolder, baseFile(c.name)), base},
	}, nil
}

func (c kindCases) baseText() (string, error) {
	origin := "Made up from the schema."
	if c.base.Node.Exists() {
		origin = "A copy of a sample."
	}

	object, err := yaml.JSONToYAML(c.base.JSON)
	return fmt.Sprintf("# %s Files that start with _ hold no cases.\n%s", origin, object), err
}
