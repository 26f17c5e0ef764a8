package trial

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/variant"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover/internal/screen"
)

// captureInputs returns the cases as a target's rules saw them, the smallest first.
//
// A rejection does not show the object that was judged, and no outcome shows the old one.
// So the target is asked again, with nothing to validate but the schema.
func (r *Runner) captureInputs(ctx context.Context, target *variant.Base) ([]*screen.CaseInput, error) {
	observations := make([]screen.Observation, len(r.Suite.Cases))
	for i, c := range r.Suite.Cases {
		outcome := r.Check.Cases[i].Outcomes[nameOf(target)]

		observations[i] = screen.Observation{
			Outcome: outcome, Object: c.Request.Object, Old: c.Request.OldObject,
			Method: cmp.Or(c.Request.Method, r.Suite.Method),
		}
		if outcome.Stored != nil {
			observations[i].Object = outcome.Stored
		}
	}

	kinds := lists.Distinct(slices.Concat(r.kinds...))
	lenient, err := target.Start(ctx, r.Engine, variant.Edit{Kinds: kinds, SkipValidation: true})
	if err != nil {
		return nil, err
	}

	r.observeRejected(ctx, lenient, observations)
	r.observeOld(ctx, lenient, observations)
	if err := errors.Join(ctx.Err(), lenient.Close()); err != nil {
		return nil, err
	}

	inputs := screen.Inputs(target.Bundle, r.Suite.Cases, observations)
	slices.SortStableFunc(inputs, func(a, b *screen.CaseInput) int { return cmp.Compare(sizeOf(a), sizeOf(b)) })

	// Any change may alter an unseen case, so those come last: no two changes can share a start to ask about one.
	unseen := lists.Filter(inputs, func(in *screen.CaseInput) bool { return in.Unseen })
	return append(lists.Filter(inputs, func(in *screen.CaseInput) bool { return !in.Unseen }), unseen...), nil
}

// observeRejected fills in the objects that a rule rejected, as mutation left them.
func (r *Runner) observeRejected(ctx context.Context, lenient *variant.Variant, observations []screen.Observation) {
	var indexes []int
	for i, seen := range observations {
		if seen.Outcome.Stored == nil && seen.Outcome.Layer.ReachedRules() && seen.Object != nil {
			indexes = append(indexes, i)
		}
	}

	requests := lists.Map(indexes, func(i int) spec.Request { return r.Suite.Cases[i].Request })
	for n, outcome := range lenient.AskAll(ctx, requests) {
		if outcome.Stored != nil {
			observations[indexes[n]].Object = outcome.Stored
		}
	}
}

// observeOld fills in the old objects, as their own creation left them. Many cases share one, which is created once.
func (r *Runner) observeOld(ctx context.Context, lenient *variant.Variant, observations []screen.Observation) {
	var creations []spec.Request
	users := map[string][]int{}

	for i, c := range r.Suite.Cases {
		request := c.Request
		if request.OldObject == nil || request.Legacy || !observations[i].Outcome.Layer.ReachedRules() {
			continue
		}

		key := string(request.OldObject)
		if users[key] == nil {
			creations = append(creations, spec.Request{
				Object: request.OldObject, Given: request.Given, FieldValidation: request.FieldValidation,
			})
		}
		users[key] = append(users[key], i)
	}

	for n, outcome := range lenient.AskAll(ctx, creations) {
		if outcome.Stored == nil {
			continue
		}

		written := creations[n].Object
		old := asStored(outcome.Stored, written)
		for _, i := range users[string(written)] {
			observations[i].Old = old
		}
	}
}

// asStored gives a created object what was written and a creation drops: its status, and the mark of a deletion.
func asStored(created, written json.RawMessage) json.RawMessage {
	object, original := jsonval.Object(created), jsonval.Object(written)

	for _, path := range []jsonval.Path{jsonval.Keys("status"), jsonval.Keys("metadata", "deletionTimestamp")} {
		if value := jsonval.Get(original, path); value != jsonval.Absent && value != nil {
			object = jsonval.Set(object, path, value)
		}
	}
	return jsonval.Encode(object)
}

func sizeOf(in *screen.CaseInput) int {
	// Every change may alter such a case, so no batch can share it, and it is asked last.
	if in.HasWholeFloat {
		return math.MaxInt
	}
	return len(in.Case.Request.Object) + len(in.Case.Request.OldObject)
}
