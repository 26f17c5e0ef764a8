package admit

import (
	"context"
	"slices"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// Asker makes requests of one target.
type Asker struct {
	bundle  *manifest.Bundle
	rules   ruleIndex
	schemas schemaIndex
	// relay may be nil. traced says that there is one, and that the target registers a webhook.
	relay  *webhook.Relay
	traced bool
}

// NewAsker returns an Asker for a target's manifests.
func NewAsker(bundle *manifest.Bundle, relay *webhook.Relay) *Asker {
	return &Asker{
		bundle: bundle, rules: indexRules(bundle), schemas: indexSchemas(bundle),
		relay: relay, traced: relay != nil && len(bundle.Hooks()) > 0,
	}
}

// Ask stores what the request needs, and makes it as a dry run.
func (a *Asker) Ask(ctx context.Context, stage Stage, request spec.Request) spec.Outcome {
	call, err := a.Prepare(ctx, stage, request)
	if err != nil {
		return Errored(err)
	}
	return a.Send(ctx, stage, call)
}

// Send makes the call under test, and reads its answer.
func (a *Asker) Send(ctx context.Context, stage Stage, call Call) spec.Outcome {
	outcome, response := a.send(ctx, stage, call)
	if outcome.Answered() {
		outcome.Trail = a.relay.Trail(response.Webhooks, countErrors)
	}
	return outcome
}

func (a *Asker) send(ctx context.Context, stage Stage, call Call) (spec.Outcome, Response) {
	response, err := a.sendWatchingWebhooks(ctx, stage, call)

	// A webhook's failure may be behind another's denial, since the server tells of one, or behind err.
	if failed := response.Webhooks.Failure; failed != nil {
		return webhookError(failed), response
	}
	if err != nil {
		return Errored(err), response
	}

	outcome := a.classify(call, response)
	outcome.Calls = reached(call, response, outcome.Layer)
	outcome.AuditKeys, outcome.DependsOnOrder = response.Webhooks.AuditKeys, response.Policies.DependsOnOrder
	return outcome, response
}

// sendWatchingWebhooks makes a call, and adds to its response what the relay saw of it.
func (a *Asker) sendWatchingWebhooks(ctx context.Context, stage Stage, call Call) (Response, error) {
	if !a.traced {
		return stage.Send(ctx, call)
	}

	trace := a.relay.Begin(ctx)
	call.Trace, trace.UnderTest = trace.ID, !call.Preparing
	response, err := stage.Send(ctx, call)
	response.Webhooks = a.relay.End(trace)
	return response, err
}

// reached lists the webhooks and policies that a call exercised. A call that the
// schema stops says nothing of any, even of one that mutated it. A call that a
// CRD's rule stops counts for the mutating webhooks alone.
func reached(call Call, response Response, layer spec.Layer) []spec.Call {
	if !layer.ReachedRules() {
		return nil
	}

	var calls []spec.Call
	for _, each := range slices.Concat(response.Webhooks.Calls, response.Policies.Reached) {
		if layer != spec.LayerCEL || each.Kind == spec.MutatingWebhook {
			each.Scope = call.Object.Resource.Scope(call.Operation, call.Subresource)
			calls = append(calls, each)
		}
	}
	return calls
}
