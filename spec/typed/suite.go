package typed

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// Suite returns a suite with no cases, which compares hooks with the CRDs in a folder, a file
// or a kustomization. It has two targets: "webhook" is the hooks, with the CRDs less their
// CEL rules, and "cel" is the CRDs alone. Both are held to the errors that a case lists.
//
// It leaves out the CRDs of kinds that have no hook, so that a request for one is an error.
// An admission policy that is beside the CRDs is in "cel" only, or it would answer for the hooks.
func Suite(crds string, hooks ...Hook) (*spec.Suite, error) {
	if err := checkHooks(hooks); err != nil {
		return nil, err
	}
	manifests, err := manifestsFor(crds, hooks)
	if err != nil {
		return nil, err
	}
	withoutPolicies, err := keep(manifests, func(object manifest.Object) bool {
		return !slices.Contains(policyKinds, object.Kind)
	})
	if err != nil {
		return nil, err
	}

	suite := &spec.Suite{CompareErrors: true, Targets: []spec.Target{
		{Name: "webhook", Manifests: withoutPolicies, StripCEL: true},
		{Name: "cel", Manifests: manifests},
	}}
	return WithBaseline(suite, hooks...)
}

var policyKinds = []string{
	"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding",
	"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding",
}

// WithBaseline returns a copy of the suite in which the hooks are the webhook of the first target.
//
// If that target's manifests register webhooks, each hook answers the one that is registered for
// its kind, and a call that no hook answers is an error. Otherwise the registrations are written.
func WithBaseline(suite *spec.Suite, hooks ...Hook) (*spec.Suite, error) {
	if err := checkHooks(hooks); err != nil {
		return nil, err
	}
	if len(suite.Targets) == 0 || suite.BaselineLeftOut || suite.Targets[0].Recording != "" {
		return nil, errors.New("the hooks need a baseline that has manifests; make one with the CRDs the first target")
	}

	baseline, err := serve(suite.Targets[0], hooks, suite.Cases)
	if err != nil {
		return nil, err
	}

	served := *suite
	served.Targets = slices.Concat([]spec.Target{baseline}, suite.Targets[1:])
	return &served, nil
}

// Must returns the suite, and panics if there is an error. It is for the body of a Ginkgo container.
func Must(suite *spec.Suite, err error) *spec.Suite {
	if err != nil {
		panic(err)
	}
	return suite
}

func checkHooks(hooks []Hook) error {
	if len(hooks) == 0 {
		return errors.New("the baseline has no hook; give a Validator, a Defaulter or a Hook")
	}

	for i, hook := range hooks {
		switch {
		case hook.err != nil:
			return hook.err
		case hook.Handler == nil || hook.Kind.Kind == "":
			return fmt.Errorf("hook %d lacks its Kind or its Handler; set both", i+1)
		case hook.Path != "" && hook.Path != path.Clean("/"+hook.Path):
			return fmt.Errorf("the Path of hook %d cannot be %q; write one such as /validate", i+1, hook.Path)
		}
	}
	return nil
}

// manifestsFor returns what is at crds, less the CRDs that no hook is for.
func manifestsFor(crds string, hooks []Hook) ([]spec.Manifest, error) {
	whole := &spec.Suite{Targets: []spec.Target{{Manifests: []spec.Manifest{{Path: crds}}}}}
	files := manifest.Snapshot(context.Background(), whole).Targets[0].Manifests

	undefined := slices.Clone(hooks)
	kept, err := keep(files, func(object manifest.Object) bool {
		if object.Kind != "CustomResourceDefinition" {
			return true
		}
		undefined = slices.DeleteFunc(undefined, definedBy(object))
		return slices.ContainsFunc(hooks, definedBy(object))
	})

	if err == nil && len(undefined) > 0 {
		return nil, fmt.Errorf("%s has no CRD for %s; give the path that has", crds, undefined[0].Kind.GroupKind())
	}
	return kept, err
}

// keep returns the files with only the wanted objects.
func keep(files []spec.Manifest, isWanted func(manifest.Object) bool) ([]spec.Manifest, error) {
	var kept []spec.Manifest
	for _, file := range files {
		objects, err := manifest.Read(context.Background(), spec.Target{Manifests: []spec.Manifest{file}})
		if err != nil {
			return nil, err
		}

		// A file that stays whole keeps its lines, for reports.
		wanted := lists.Filter(objects, isWanted)
		if len(wanted) == len(objects) {
			kept = append(kept, file)
			continue
		}
		for _, object := range wanted {
			kept = append(kept, spec.Manifest{Path: file.Path, Data: object.JSON})
		}
	}
	return kept, nil
}

func definedBy(crd manifest.Object) func(Hook) bool {
	definition := jsonval.ValueOf(crd.JSON)
	group := jsonval.Get(definition, jsonval.Keys("spec", "group"))
	kind := jsonval.Get(definition, jsonval.Keys("spec", "names", "kind"))

	return func(hook Hook) bool { return group == hook.Kind.Group && kind == hook.Kind.Kind }
}
