package typed

import (
	"cmp"
	"context"
	"slices"

	"github.com/unhook/unhook/internal/adapter"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// serve returns the target with the hooks as its webhook, and with their registrations if it has none.
func serve(target spec.Target, hooks []Hook, cases []spec.Case) (spec.Target, error) {
	// Of a webhook's settings, these do not depend on how it is reached.
	before := cmp.Or(target.Webhook, &spec.Webhook{})
	routes := router{}
	target.Webhook = &spec.Webhook{
		Handler: routes, DryRun: before.DryRun, DenialCodes: before.DenialCodes, Concurrency: before.Concurrency,
	}

	bundle, err := load(target)
	if err != nil {
		return target, err
	}
	registered := bundle.Hooks()

	for i, hook := range hooks {
		to := route{Hook: hook}
		if to.resource, err = manifest.Find(bundle.Resources(), hook.Kind); err != nil {
			return target, err
		}

		if len(registered) > 0 {
			err = to.adopt(registered)
		} else {
			var registration spec.Manifest
			registration, err = to.register(i)
			target.Manifests = append(slices.Clip(target.Manifests), registration)
		}
		if err := cmp.Or(err, routes.add(to)); err != nil {
			return target, err
		}
	}

	if len(registered) == 0 {
		return target, checkKinds(cases, hooks)
	}
	return target, nil
}

// load is [manifest.Load] for a target that may not register its webhook yet.
func load(target spec.Target) (*manifest.Bundle, error) {
	objects, err := manifest.Read(context.Background(), target)
	if err != nil {
		return nil, err
	}

	registers := func(object manifest.Object) bool {
		return object.Kind == "ValidatingWebhookConfiguration" || object.Kind == "MutatingWebhookConfiguration"
	}
	if !slices.ContainsFunc(objects, registers) {
		target.Webhook = nil
	}
	return manifest.Load(context.Background(), target)
}

// checkKinds refuses a case that no hook would see. With no registration to say otherwise, one was forgotten.
func checkKinds(cases []spec.Case, hooks []Hook) error {
	for _, c := range cases {
		kind := adapter.KindOf(c.Request)
		if !slices.ContainsFunc(hooks, func(hook Hook) bool { return hook.Kind.GroupKind() == kind }) {
			return source.Position(c.Position).Errorf("no hook is for %s, so %q would prove nothing; "+
				"add a hook, or the webhook's own registration, or leave the case out with Suite.Filter", kind, c.Name)
		}
	}
	return nil
}
