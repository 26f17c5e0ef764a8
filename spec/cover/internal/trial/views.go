package trial

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover/internal/rules"
)

// look fills in the target's views. A rejection does not show the object that was
// judged, nor any outcome the old one, so the target is asked again with nothing
// to validate but the schema.
func (b *Bench) look(ctx context.Context, t *target) (err error) {
	resources := t.bundle.Resources()
	var bare []*rules.View
	for i := range b.Suite.Cases {
		bare = append(bare, rules.NewView(i, &b.Suite.Cases[i], spec.Outcome{}, resources, nil, nil))
	}
	lenient := t.Target
	lenient.StripCEL = true
	needsWebhook := len(t.bundle.MutatingWebhooks) > 0
	for _, crd := range t.bundle.CRDs {
		needsWebhook = needsWebhook || manifest.Converts(crd.Value)
	}
	if !needsWebhook {
		lenient.Webhook = nil
	}
	// A target needs some manifest, and one with only policies for built-in kinds has none left.
	filler := manifest.Object{JSON: json.RawMessage(`{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"unhook-cover"}}`)}
	server, err := b.start(ctx, lenient, append(t.manifests(bare, "", false), filler))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	admitted := func(request spec.Request) json.RawMessage { return server.ask(ctx, request).Stored }
	olds := map[string]json.RawMessage{}
	for i := range b.Suite.Cases {
		c, outcome := &b.Suite.Cases[i], b.Report.Cases[i].Outcomes[t.Name]
		object, old := outcome.Stored, c.Request.OldObject
		passed := outcome.Layer != spec.LayerDecode && outcome.Layer != spec.LayerSchema
		if object == nil && passed && c.Request.Object != nil {
			object = admitted(c.Request)
		}
		if old != nil && passed && !c.Request.Legacy {
			if _, known := olds[string(old)]; !known {
				olds[string(old)] = asWritten(admitted(spec.Request{Object: old, Given: c.Request.Given, FieldValidation: c.Request.FieldValidation}), old)
			}
			old = olds[string(old)]
		}
		if object == nil {
			object = c.Request.Object
		}
		t.views = append(t.views, rules.NewView(i, c, outcome, resources, object, old))
	}
	rules.ApplyDefaults(t.bundle, t.views)
	size := func(v *rules.View) int {
		if v.Doubtful {
			return math.MaxInt // every change touches it, so it cannot be asked in a batch
		}
		return len(v.Case.Request.Object) + len(v.Case.Request.OldObject)
	}
	slices.SortStableFunc(t.views, func(a, b *rules.View) int { return cmp.Compare(size(a), size(b)) })
	return ctx.Err()
}

// asWritten gives a created object what only a stored one has: its status, and the mark of a deletion.
func asWritten(created, written json.RawMessage) json.RawMessage {
	if created == nil {
		return written
	}
	object, original := jsonval.Object(created), jsonval.Object(written)
	if status, present := original["status"]; present {
		object["status"] = status
	}
	metadata, _ := object["metadata"].(map[string]any)
	if was, _ := original["metadata"].(map[string]any); metadata != nil && was["deletionTimestamp"] != nil {
		metadata["deletionTimestamp"] = was["deletionTimestamp"]
	}
	return jsonval.Encode(object)
}
