package scaffold

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/scaffold/samples"
	"github.com/unhook/unhook/spec"
)

// chooser picks the objects of a suite's cases.
type chooser struct {
	// server has the CRDs and nothing else.
	server spec.Server
	// leftOut says of each sample that is not taken why.
	leftOut []leftOutSample
}

type leftOutSample struct {
	samples.Sample
	cause leftOutCause
	// reason is a clause about this sample.
	reason string
}

// leftOutCause is a reason that many samples share. It follows their number.
type leftOutCause string

const (
	flawed       leftOutCause = "unfinished or marked as invalid"
	otherVersion leftOutCause = "in other versions"
	refused      leftOutCause = "refused by the CRD"
)

// refusal returns why the CRD does not accept an object, or "".
func (c *chooser) refusal(ctx context.Context, object json.RawMessage) string {
	outcome := c.server.Ask(ctx, spec.Request{Operation: spec.Create, Object: object})
	if outcome.Verdict == spec.Accepted {
		return ""
	}
	return outcome.Message
}

// valid returns the samples of a kind that are in one of its versions, and that its CRD accepts. It takes no
// fixture, and each content once.
func (c *chooser) valid(ctx context.Context, versions []manifest.Resource, found []samples.Sample) []samples.Sample {
	var valid []samples.Sample
	seen := map[string]bool{}

	for _, sample := range found {
		if sample.Origin == samples.Fixture || (sample.JSON != nil && seen[string(sample.JSON)]) {
			continue
		}
		seen[string(sample.JSON)] = sample.Flaw == ""

		isItsVersion := func(version manifest.Resource) bool { return isIn(version, sample) }
		leaveOut := func(cause leftOutCause, reason string) {
			c.leftOut = append(c.leftOut, leftOutSample{sample, cause, reason})
		}

		if sample.Flaw != "" {
			leaveOut(flawed, sample.Flaw)
		} else if !slices.ContainsFunc(versions, isItsVersion) {
			leaveOut(otherVersion, "the suite does not serve "+sample.APIVersion)
		} else if refusal := c.refusal(ctx, sample.JSON); refusal != "" {
			leaveOut(refused, refusal)
		} else {
			valid = append(valid, sample)
		}
	}
	return valid
}

func isIn(version manifest.Resource, sample samples.Sample) bool {
	return sample.APIVersion == version.GroupVersion().String()
}

// base is the object that the first cases of one version change.
type base struct {
	JSON json.RawMessage
	// Source says where it is from, in a sentence.
	Source string
	// IsMadeUp says that no one wrote it, so that the webhook may well refuse it.
	IsMadeUp bool
	// Refusal says why the CRD does not accept a base that was made up.
	Refusal string
}

// baseFrom returns the best of some valid samples. One that every selector selects comes first.
func baseFrom(valid []samples.Sample, selections []selection) base {
	isSelected := func(sample samples.Sample) bool { return selectedByAll(selections, sample.JSON) }
	if selected := lists.Filter(valid, isSelected); selected != nil {
		valid = selected
	}

	best := samples.Plainest(valid)
	return base{JSON: best.JSON, Source: fmt.Sprintf("From %s.", best.At)}
}

// standIn returns a base for a version that has no valid sample. That is another version's sample or a fixture, if
// one fits; else a template with its placeholders filled in; else the smallest object of the schema.
func (c *chooser) standIn(
	ctx context.Context, crd manifest.TypedCRD, version manifest.Resource, found []samples.Sample,
) base {
	apiVersion := version.GroupVersion().String()

	fits := func(sample samples.Sample) bool {
		return sample.Flaw == "" && c.refusal(ctx, sample.In(apiVersion).JSON) == ""
	}

	if fitting := lists.Filter(found, fits); fitting != nil {
		best := samples.Plainest(fitting)

		source := fmt.Sprintf("From %s.", best.At)
		if !isIn(version, best) {
			source = fmt.Sprintf("From %s, where it is in %s.", best.At, best.APIVersion)
		}
		return base{JSON: best.In(apiVersion).JSON, Source: source}
	}

	if fitting := lists.Filter(lists.Map(found, samples.Sample.Filled), fits); fitting != nil {
		best := samples.Plainest(fitting)
		source := fmt.Sprintf("Made up from the template at %s.", best.At)
		return base{JSON: best.In(apiVersion).JSON, Source: source, IsMadeUp: true}
	}

	return c.madeUp(ctx, crd, version)
}

// madeUp returns the smallest object of a version's schema.
func (c *chooser) madeUp(ctx context.Context, crd manifest.TypedCRD, version manifest.Resource) base {
	alone := *crd.Value
	alone.Spec.Versions = slices.Clone(alone.Spec.Versions)
	for i := range alone.Spec.Versions {
		alone.Spec.Versions[i].Served = alone.Spec.Versions[i].Name == version.Version
	}

	smallest := crdschema.SmallestObject(&alone)
	made := base{JSON: jsonval.Encode(smallest), Source: "Made up from the schema.", IsMadeUp: true}
	made.Refusal = c.refusal(ctx, made.JSON)

	// A made-up item may break a CEL rule, which an empty list does not.
	if bare := jsonval.Encode(withoutItems(smallest)); made.Refusal != "" && c.refusal(ctx, bare) == "" {
		made.JSON, made.Refusal = bare, ""
	}
	return made
}

// withoutItems empties each list in an object, in place.
func withoutItems(object jsonval.Map) jsonval.Map {
	for key, member := range object {
		switch member := member.(type) {
		case jsonval.List:
			object[key] = jsonval.List{}
		case jsonval.Map:
			withoutItems(member)
		}
	}
	return object
}
