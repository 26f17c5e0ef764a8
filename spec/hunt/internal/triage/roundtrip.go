package triage

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// A mutating webhook that decodes an object into a Go type, and patches in what that encodes to, changes the
// object even if it sets no default: `tags: {}` is dropped, `status: {}` is added, and 1024Mi becomes 1Gi.
// This file tells the symptoms that come of nothing else.

// Effect is what a round trip does in one field.
type Effect int

// The effects. Refused is a target's refusal of a value that the round trip would have changed first.
const (
	Refused Effect = iota
	Dropped
	Added
	Respelled
)

// OfRoundTrip reports whether the entry comes only of the baseline's round trip through Go types.
func (e *Entry) OfRoundTrip() bool { return e.Symptom.ofRoundTrip }

// Effect returns what the round trip does in the entry's field.
func (e *Entry) Effect() Effect {
	if e.Symptom.Kind != spec.KindStored {
		return Refused
	}

	path := jsonval.ParsePath(e.Symptom.causes[0].Field)
	switch sent := jsonval.Get(e.Object, path); {
	case jsonval.Get(jsonval.Object(e.Baseline().Stored), path) == jsonval.Absent:
		return Dropped
	case sent == jsonval.Absent || sent == nil:
		return Added
	}
	return Respelled
}

// TraceRoundTrip marks the symptoms that come of the baseline's round trip. Those are then causes apart, so a real
// default or rule in the same field is still found. What the baseline refuses is never marked: that check is lost.
func (w Witness) TraceRoundTrip(ask func(probe.Probe) Witness) Witness {
	baseline := w.Baseline()
	storesObject := baseline.Stored != nil && (w.Subresource == "" || w.WritesStatus())
	if len(w.Symptoms) == 0 || !storesObject || !onlyWebhooksMutate(baseline) {
		return w
	}

	tripped := w.Probe
	tripped.Object = afterRoundTrip(w.Kind.Root, w.Object, jsonval.ValueOf(baseline.Stored)).(jsonval.Map)
	if baseline.StoredOld != nil && w.Old != nil {
		tripped.Old = afterRoundTrip(w.Kind.Root, w.Old, jsonval.ValueOf(baseline.StoredOld)).(jsonval.Map)
	}

	// A refusal is the round trip's if the target takes the object as that leaves it.
	var again Witness
	if slices.ContainsFunc(w.Symptoms, Symptom.isNewRefusal) && tripped.ID() != w.ID() {
		again = ask(tripped)
	}

	w.Symptoms = slices.Clone(w.Symptoms)
	for i, s := range w.Symptoms {
		switch {
		case s.isNewRefusal():
			w.Symptoms[i].ofRoundTrip = again.isRidOf(s, w.Result.Outcomes[s.Target].Layer)
		case s.Kind == spec.KindStored:
			w.Symptoms[i].ofRoundTrip = w.onlyLacksRoundTrip(s, tripped.Object)
		}
	}
	return w
}

// onlyWebhooksMutate leaves out a request that a policy may have changed, since a policy means what it does.
func onlyWebhooksMutate(outcome spec.Outcome) bool {
	kinds := lists.Map(outcome.Calls, func(call spec.Call) spec.EnforcerKind { return call.Kind })
	return slices.Contains(kinds, spec.MutatingWebhook) && !slices.Contains(kinds, spec.MutatingPolicy)
}

func (s Symptom) isNewRefusal() bool { return s.Kind == spec.KindVerdict && s.Direction == spec.Extra }

// isRidOf reports whether the request got past the rule of a refusal. It may break another rule of that layer.
func (w Witness) isRidOf(s Symptom, layer spec.Layer) bool {
	outcome := w.Result.Outcomes[s.Target]
	if !outcome.Answered() || w.Baseline().Verdict != spec.Accepted {
		return false
	}

	isSameField := func(other Symptom) bool { return other.Target == s.Target && other.Field == s.Field }
	return outcome.Verdict == spec.Accepted ||
		(outcome.Layer == layer && !outcome.Crashed && !slices.ContainsFunc(w.Symptoms, isSameField))
}

// onlyLacksRoundTrip reports whether the target stores what was sent, and the baseline what the round trip made of it.
func (w Witness) onlyLacksRoundTrip(s Symptom, tripped jsonval.Map) bool {
	baseline, own := jsonval.ValueOf(w.Baseline().Stored), jsonval.ValueOf(w.Result.Outcomes[s.Target].Stored)

	return !slices.ContainsFunc(s.causes, func(cause spec.Cause) bool {
		path := jsonval.ParsePath(cause.Field)
		sent, kept, after := jsonval.Get(w.Object, path), jsonval.Get(own, path), jsonval.Get(tripped, path)

		isAsSent := jsonval.Equivalent(pruned(kept), pruned(sent))
		return !isAsSent || jsonval.Equivalent(sent, after) || !jsonval.Equivalent(jsonval.Get(baseline, path), after)
	})
}

// afterRoundTrip returns sent with those of stored's changes that a round trip makes. node is nil beyond the schema.
func afterRoundTrip(node *shape.Node, sent, stored jsonval.Value) jsonval.Value {
	if node == nil {
		return sent
	}

	switch sent := sent.(type) {
	case jsonval.Map:
		if members, isMap := stored.(jsonval.Map); isMap {
			return membersAfterRoundTrip(node, sent, members)
		}

	case jsonval.List:
		if items, _ := stored.(jsonval.List); len(items) == len(sent) {
			after := slices.Clone(sent)
			for i := range sent {
				after[i] = afterRoundTrip(node.Item, sent[i], items[i])
			}
			return after
		}

	case string, json.Number:
		if spelling, isText := stored.(string); isText && isRespelling(fmt.Sprint(sent), spelling) {
			return spelling
		}
	}
	return sent
}

// membersAfterRoundTrip drops and adds only a struct's fields. A key of a Go map stays as it is, even if it is empty.
func membersAfterRoundTrip(node *shape.Node, sent, stored jsonval.Map) jsonval.Map {
	after := jsonval.Map{}
	for _, key := range jsonval.SortedKeys(sent, stored) {
		was, wasSent := sent[key]
		is, isStored := stored[key]
		child := childOf(node, key)
		isField := node.Type == shape.Object && child != nil

		switch {
		case isField && !isStored && isEmpty(child, was, true):
		case isField && isStored && was == nil && child.Defaults == nil && isEmpty(child, is, false):
			after[key] = is
		case wasSent:
			after[key] = afterRoundTrip(child, was, is)
		}
	}
	return after
}

// isEmpty reports whether a value holds nothing, or is a struct of such. With orZero, so do 0 and false.
// A webhook that adds one of those two often means it as a default.
func isEmpty(node *shape.Node, value jsonval.Value, orZero bool) bool {
	members, isMap := value.(jsonval.Map)
	if !isMap || node.Type != shape.Object {
		isZero := jsonval.Equal(value, false) || jsonval.Equivalent(value, jsonval.Int(0))
		return jsonval.Empty(pruned(value)) || (orZero && isZero)
	}

	for key, member := range members {
		if child := node.Field(key); child == nil || !isEmpty(child, member, orZero) {
			return false
		}
	}
	return true
}

// pruned returns a value less its own nulls, which the server takes out before any webhook sees them.
func pruned(value jsonval.Value) jsonval.Value {
	switch value := value.(type) {
	case nil:
		return jsonval.Absent
	case jsonval.Map:
		kept := maps.Clone(value)
		maps.DeleteFunc(kept, func(_ string, member jsonval.Value) bool { return member == nil })
		return kept
	}
	return value
}

// isRespelling reports whether stored is how Kubernetes' Go types write the quantity, duration or time that was sent.
func isRespelling(sent, stored string) bool {
	if sent == stored || text.Stalls(sent) {
		return false
	}

	if quantity, err := resource.ParseQuantity(sent); err == nil && quantity.String() == stored {
		return true
	}
	if duration, err := time.ParseDuration(sent); err == nil && duration.String() == stored {
		return true
	}

	instant, err := time.Parse(time.RFC3339, sent)
	return err == nil && instant.UTC().Format(time.RFC3339) == stored
}
