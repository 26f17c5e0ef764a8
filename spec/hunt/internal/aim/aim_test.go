package aim_test

import (
	"testing"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/aim"
	"github.com/unhook/unhook/spec/hunt/internal/generate"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

const (
	nestCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: nests.wood.example.com},
  spec: {group: wood.example.com, scope: Cluster, names: {kind: Nest, plural: nests}, versions: [
    {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
      spec: {type: object, properties: {
        lining: {x-kubernetes-preserve-unknown-fields: true},
        grid: {type: array, items: {type: array, items: {type: integer}}},
        twigs: {type: object, additionalProperties: {type: object, additionalProperties: {type: string}}},
        owner: {type: string, nullable: true}}}}}}}]}}`

	nest = `{"apiVersion": "wood.example.com/v1", "kind": "Nest", "metadata": {"name": "high"},
  "spec": {"lining": ["moss"], "grid": [[], [1]], "owner": null}}`
)

// startAiming returns an aimer at one rejection, behind one test, that knows one valid nest.
func startAiming(t *testing.T, test gosource.Test) *aim.Aimer {
	t.Helper()

	bundle, err := manifest.Load(t.Context(), spec.Target{Manifests: []spec.Manifest{{Data: []byte(nestCRD)}}})
	if err != nil {
		t.Fatal(err)
	}
	world := shape.Read([]*manifest.Bundle{bundle})

	generator := generate.New(world, 1, "")
	generator.Start([]probe.Answered{{
		Probe:    probe.From(world, spec.Request{Object: []byte(nest)}),
		Result:   spec.Result{Status: spec.StatusPass},
		Outcomes: []spec.Outcome{{Verdict: spec.Accepted}},
	}}, 1)

	guard := gosource.Guard{Tests: []gosource.Test{test}, Block: gosource.NoBlock}
	route := gosource.Route{Kind: "Nest", Guards: []gosource.Guard{guard}}
	return aim.New(&gosource.Catalog{Rejections: []gosource.Rejection{{Routes: []gosource.Route{route}}}}, generator, 1)
}

func TestAnyTestOfAnyShapeOfFieldGetsRequests(t *testing.T) {
	t.Parallel()

	paths := []string{"spec.lining", "spec.grid[*]", "spec.twigs[key]", "spec.twigs[*][key]", "spec.owner"}
	wants := []gosource.Want{gosource.Unknown, gosource.Unset, gosource.Equal, gosource.Above, gosource.Invalid}

	for _, path := range paths {
		for _, want := range wants {
			at := gosource.Field{Path: path}

			for name, test := range map[string]gosource.Test{
				"by itself":      {Field: at, Want: want},
				"by its length":  {Field: at, Want: want, OfLength: true, Numbers: []int64{3}},
				"with a twin":    {Field: at, Want: want, Other: &at},
				"with the old":   {Field: at, Want: want, Other: &gosource.Field{Path: path, Old: true}},
				"with a sibling": {Field: at, Want: want, Other: &gosource.Field{Path: path, Sibling: true}},
			} {
				if probes := startAiming(t, test).Next(4, func(probe.Probe) bool { return true }); len(probes) == 0 {
					t.Errorf("no request for %s %q %s", path, want, name)
				}
			}
		}
	}
}
