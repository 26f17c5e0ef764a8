// Package trial runs weakened targets on an engine, and sees which cases notice.
package trial

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover/internal/rules"
)

// target is a target of the suite, with its manifests read.
type target struct {
	spec.Target
	bundle *manifest.Bundle
	scopes map[string][]spec.Scope
	// views holds the cases, the smallest first.
	views []*rules.View
}

// Subject is a group of rules, and the targets that have it.
type Subject struct {
	*rules.Group
	targets []*target
}

// Targets names the targets that have the rules, in the suite's order.
func (s *Subject) Targets() []string {
	names := make([]string, len(s.targets))
	for i, t := range s.targets {
		names[i] = t.Name
	}
	return names
}

// Find returns the rules of a suite. What several targets take from one place in
// one file is one subject, since an edit there changes them all.
func Find(ctx context.Context, suite *spec.Suite) ([]*Subject, error) {
	var subjects []*Subject
	for _, each := range suite.Targets {
		if each.Recording != "" {
			continue
		}
		bundle, err := manifest.Load(ctx, each)
		if err != nil {
			return nil, fmt.Errorf("target %s: %w", each.Name, err)
		}
		groups, err := rules.Find(bundle)
		if err != nil {
			return nil, fmt.Errorf("target %s: %w", each.Name, err)
		}
		t := &target{Target: each, bundle: bundle, scopes: rules.Scopes(bundle)}
		for _, group := range groups {
			i := slices.IndexFunc(subjects, func(s *Subject) bool {
				return s.Stage == group.Stage && s.Manifest.Position() == group.Manifest.Position() && bytes.Equal(s.Manifest.JSON, group.Manifest.JSON)
			})
			if i < 0 {
				i, subjects = len(subjects), append(subjects, &Subject{Group: group})
			}
			subjects[i].targets = append(subjects[i].targets, t)
		}
	}
	return subjects, nil
}

// keepWebhook starts the target's webhook for all the servers to come. The suite
// must have run in process, which shows that the webhook needs no cluster.
func (t *target) keepWebhook(ctx context.Context) (*webhook.Backend, error) {
	names := webhook.ServiceNames(t.bundle)
	certificate, err := webhook.Mint(names...)
	if err != nil {
		return nil, err
	}
	backend, err := webhook.Start(ctx, t.Target, webhook.Cluster{
		Names: names, Certificate: certificate, Kubeconfig: webhook.Kubeconfig("https://cluster.invalid", certificate.Cert, "none"),
		OwnAuthorities: func(context.Context) ([]byte, error) { return certificate.Cert, nil },
	})
	if err == nil {
		t.Webhook = &spec.Webhook{Handler: backend}
	}
	return backend, err
}

// manifests lists what admission needs of the target, less the CRDs and policies
// that none of the cases can meet. With no validators, it leaves out what judges
// an object after the schema.
func (t *target) manifests(cases []*rules.View, subject string, validators bool) []manifest.Object {
	b := t.bundle
	kinds := map[string]bool{}
	for _, v := range cases {
		kinds[v.GVK.Kind] = true
		for _, given := range v.Case.Request.Given {
			kinds[jsonval.HeadOf(given).Kind] = true
		}
	}
	for _, kind := range b.ParamKinds() {
		kinds[kind.Kind] = true
	}
	var objects []manifest.Object
	gone := map[[2]string]bool{}
	for _, crd := range b.CRDs {
		s := crd.Value.Spec
		// A webhook with a cluster may watch any kind.
		if kinds[s.Names.Kind] || crd.String() == subject || manifest.Converts(crd.Value) || (t.Webhook != nil && t.Webhook.Handler == nil) {
			objects = append(objects, crd.Object)
		} else {
			gone[[2]string{s.Group, s.Names.Plural}] = true
		}
	}
	wanted := func(policy string) bool {
		return policy == subject || slices.ContainsFunc(t.scopes[policy], func(scope spec.Scope) bool {
			plural, _, _ := strings.Cut(scope.Resource, "/")
			return !gone[[2]string{scope.Group, plural}]
		})
	}
	objects = appendIf(objects, b.MutatingPolicies, func(o manifest.Object) bool { return wanted(o.String()) })
	objects = appendIf(objects, b.MutatingBindings, func(o manifest.Object) bool { return wanted("MutatingAdmissionPolicy " + policyOf(o)) })
	objects = appendIf(objects, b.Policies, func(o manifest.Object) bool { return validators && wanted(o.String()) })
	objects = appendIf(objects, b.Bindings, func(o manifest.Object) bool { return validators && wanted("ValidatingAdmissionPolicy "+policyOf(o)) })
	objects = appendIf(objects, b.MutatingWebhooks, func(manifest.Object) bool { return true })
	objects = appendIf(objects, b.ValidatingWebhooks, func(manifest.Object) bool { return validators })
	return slices.Concat(objects, b.Data, b.Certificates)
}

func policyOf(binding manifest.Object) string { return binding.Node.Get("spec", "policyName").Text() }

func appendIf[T any](objects []manifest.Object, list []manifest.Typed[T], keep func(manifest.Object) bool) []manifest.Object {
	for _, each := range list {
		if keep(each.Object) {
			objects = append(objects, each.Object)
		}
	}
	return objects
}

// running is a target on an engine.
type running struct {
	*spec.Session
	name string
}

// start runs a target that is made of the objects.
func (b *Bench) start(ctx context.Context, t spec.Target, objects []manifest.Object) (running, error) {
	items := make([]json.RawMessage, len(objects))
	for i, object := range objects {
		items[i] = object.JSON
	}
	t.Manifests = []spec.Manifest{{Path: "weakened.json", Data: jsonval.Encode(map[string]any{"apiVersion": "v1", "kind": "List", "items": items})}}
	session, err := spec.Open(ctx, &spec.Suite{Targets: []spec.Target{t}, FieldValidation: b.Suite.FieldValidation}, b.Engine)
	return running{session, t.Name}, err
}

func (r running) ask(ctx context.Context, request spec.Request) spec.Outcome {
	return r.Try(ctx, spec.Case{Request: request}).Outcomes[r.name]
}
