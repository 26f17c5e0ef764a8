// Package variant starts a target with edited manifests.
//
// A [Base] is a target whose manifests have been read. Each [Base.Start] runs one
// variant of it on a server of its own. A start costs far more than a request, so a
// variant leaves out the manifests that its requests cannot meet, and all the variants
// of a base can call one running webhook.
package variant

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/pace"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// Base is a target from which variants start. Several may start at once.
type Base struct {
	Target spec.Target
	Bundle *manifest.Bundle

	fieldValidation string
	method          spec.Method
	enforcers       []spec.Enforcer
	// gate is before the webhook for all the variants, since they may call the same one.
	gate *pace.Gate
	// shared is the webhook that every variant calls, or nil if each starts its own.
	shared *webhook.Backend
}

// Load reads the manifests of each of a suite's targets, but for the recorded ones.
func Load(ctx context.Context, suite *spec.Suite) ([]*Base, error) {
	var bases []*Base
	for _, target := range suite.Targets {
		if target.Recording != "" {
			continue
		}

		bundle, err := manifest.Load(ctx, target)
		if err != nil {
			return nil, fmt.Errorf("target %s: %w", target.Name, err)
		}

		base := &Base{
			Target: target, Bundle: bundle,
			fieldValidation: suite.FieldValidation, method: suite.Method, enforcers: bundle.Setup("", "").Enforcers,
		}
		if target.Webhook != nil {
			base.gate = pace.NewGate(target.Webhook.Concurrency)
		}
		bases = append(bases, base)
	}
	return bases, nil
}

// Scopes returns the requests to which one of the target's policies is bound.
func (b *Base) Scopes(policy manifest.Policy) []spec.Scope {
	for _, enforcer := range b.enforcers {
		if enforcer.Kind == policy.Enforcer && enforcer.Name == policy.Name {
			return enforcer.Scopes
		}
	}
	return nil
}

// StartsWebhook reports whether each variant starts the webhook's command anew.
func (b *Base) StartsWebhook() bool {
	return b.Target.Webhook != nil && len(b.Target.Webhook.Command) > 0 && b.shared == nil
}

// ShareWebhooks starts each base's webhook command once, with no cluster behind it, for all the
// variants to come. The caller must close the bases, even after an error.
//
// It skips webhooks that have one fixed port, since they must take turns. A variant
// of such a base holds the port until it is closed, and the next one waits for it.
func ShareWebhooks(ctx context.Context, bases []*Base) error {
	commands := lists.Filter(bases, (*Base).StartsWebhook)

	claims := map[int]int{}
	for _, base := range commands {
		claims[base.Target.Webhook.Port]++
	}

	for _, base := range commands {
		if port := base.Target.Webhook.Port; port != 0 && claims[port] > 1 {
			continue
		}

		// No variant has a use for the webhook's source.
		target, settings := base.Target, *base.Target.Webhook
		target.Webhook, settings.Source = &settings, nil

		backend, err := webhook.StartStandalone(ctx, target, base.Bundle)
		if err != nil {
			return fmt.Errorf("target %s: %w", base.Target.Name, err)
		}
		base.shared = backend
	}
	return nil
}

// Close stops the shared webhook, if there is one. An error says that its answers do not count.
func (b *Base) Close() error {
	if b.shared == nil {
		return nil
	}

	err := b.shared.Close()
	if b.shared.CalledCluster() {
		err = errors.Join(err, webhook.ErrCalledCluster)
	}
	b.shared = nil

	if err != nil {
		return fmt.Errorf("target %s: %w", b.Target.Name, err)
	}
	return nil
}

// Edit says how a variant differs from its base.
type Edit struct {
	// Kinds are those of the objects in the requests to come: see [KindsOf]. The CRDs of
	// other kinds are left out, with the policies that are bound only to those.
	Kinds []string
	// Replace, if set, takes the place of the CRD or policy of the same kind and name, and is never left out.
	Replace *manifest.Object
	// SkipValidation leaves out all that judges an object after its schema: CEL rules, validating
	// policies and validating webhooks. Such a variant shows the object that those would have seen.
	SkipValidation bool
}

// Variant is an edited target, running.
type Variant struct {
	name    string
	session *spec.Session
}

// ErrStaleData means that an edited schema refuses one of the target's own objects, such as a policy's parameter.
var ErrStaleData = errors.New("the change refuses an object in the manifests")

// Start runs a variant, which the caller must close. If the server refuses an edited
// manifest, the error wraps a [*manifest.Refusal]. It may also wrap [ErrStaleData].
func (b *Base) Start(ctx context.Context, engine spec.Engine, edit Edit) (*Variant, error) {
	target := b.Target
	target.Manifests = []spec.Manifest{{Path: "edited.json", Data: asList(b.manifests(edit))}}
	target.StripCEL = target.StripCEL || edit.SkipValidation
	target.Webhook = b.webhook(edit)
	if target.Webhook != nil {
		ctx = pace.NewContext(ctx, b.gate)
	}

	alone := &spec.Suite{Targets: []spec.Target{target}, FieldValidation: b.fieldValidation, Method: b.method}
	session, err := spec.Open(ctx, alone, engine)
	if err != nil {
		return nil, markStaleData(err)
	}
	return &Variant{name: target.Name, session: session}, nil
}

// webhook returns the webhook of a variant, or nil if it needs none.
func (b *Base) webhook(edit Edit) *spec.Webhook {
	if b.Target.Webhook == nil || (edit.SkipValidation && !b.webhookChangesObjects()) {
		return nil
	}

	w := *b.Target.Webhook
	if b.shared != nil {
		w = spec.Webhook{Handler: b.shared, DryRun: w.DryRun, DenialCodes: w.DenialCodes, Concurrency: w.Concurrency}
	}

	// A choice that was made for validating webhooks alone must not pass to the mutating ones that are left.
	withEffects := lists.Filter(b.Bundle.Hooks(), webhook.HasSideEffects)
	mutates := func(hook manifest.Hook) bool { return hook.Kind == spec.MutatingWebhook }
	if edit.SkipValidation && len(withEffects) > 0 && !slices.ContainsFunc(withEffects, mutates) {
		w.DryRun = nil
	}
	return &w
}

// markStaleData recognizes the failure to store an object, which an engine counts as the fault of whoever wrote it.
func markStaleData(err error) error {
	placed, isPlaced := errors.AsType[*source.Error](err)
	if !isPlaced || admit.Errored(err).Fault != spec.FaultCase {
		return err
	}
	return fmt.Errorf("%w: %w", ErrStaleData, placed.Err) // its place is in a file that does not exist
}

// Ask makes one request.
func (v *Variant) Ask(ctx context.Context, request spec.Request) spec.Outcome {
	return v.session.Try(ctx, spec.Case{Request: request}).Outcomes[v.name]
}

// AskAll makes the requests side by side, and returns their outcomes in order.
func (v *Variant) AskAll(ctx context.Context, requests []spec.Request) []spec.Outcome {
	cases := lists.Map(requests, func(request spec.Request) spec.Case { return spec.Case{Request: request} })

	return lists.Map(v.session.TryAll(ctx, cases), func(result spec.Result) spec.Outcome {
		return result.Outcomes[v.name]
	})
}

// Close stops the variant. A shared webhook runs on.
func (v *Variant) Close() error { return v.session.Close() }
