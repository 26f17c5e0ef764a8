package audit

import (
	"encoding/json"
	"maps"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
)

// trial is one request about an object.
type trial struct {
	name string
	// refusal ends the sentence "cel would refuse".
	refusal string
	request spec.Request
	// showsChanges says that what a target does to the object is reported.
	showsChanges bool
}

// deletedAt is fixed, so that the cases of two audits are the same.
const deletedAt = "2020-01-02T00:00:00Z"

// trials returns the creation of an object and, if it is from a cluster, what a
// controller or an administrator would go on to do with it.
func trials(raw json.RawMessage, statusSubresource bool) []trial {
	object := jsonval.Object(raw)
	metadata, _ := object["metadata"].(map[string]any)
	create := trial{name: "create", refusal: "to create it", request: spec.Request{Object: raw}, showsChanges: true}
	if !fromCluster(metadata) {
		return []trial{create}
	}
	// with returns the object with other metadata, in which nil removes a key.
	with := func(changes map[string]any) json.RawMessage {
		changed := maps.Clone(metadata)
		maps.Copy(changed, changes)
		maps.DeleteFunc(changed, func(_ string, value any) bool { return value == nil })
		object["metadata"] = changed
		return jsonval.Encode(object)
	}
	for _, key := range []string{"resourceVersion", "managedFields", "selfLink"} {
		delete(metadata, key)
	}
	stored := with(nil)
	all := []trial{create, {
		name: "unchanged update", refusal: "even an update that changes nothing",
		request: spec.Request{OldObject: stored, Object: stored, Legacy: true}, showsChanges: true,
	}}
	if finalizers, _ := metadata["finalizers"].([]any); len(finalizers) > 0 {
		// Controllers remove finalizers from an object that is being deleted, which many rules spare.
		deleting := map[string]any{}
		if metadata["deletionTimestamp"] == nil {
			deleting = map[string]any{"deletionTimestamp": deletedAt, "deletionGracePeriodSeconds": 0}
		}
		old := with(deleting)
		deleting["finalizers"] = nil
		all = append(all, trial{
			name: "finalizer removal", refusal: "to remove its finalizers, so its deletion would never end",
			request: spec.Request{OldObject: old, Object: with(deleting), Legacy: true},
		})
	}
	if statusSubresource {
		all = append(all, trial{
			name: "status write", refusal: "to write its status, so its controller would be stuck",
			request: spec.Request{OldObject: stored, Object: stored, Subresource: "status", Legacy: true},
		})
		delete(object, "status")
	}
	all[0].request.Object = with(map[string]any{"uid": nil, "generation": nil, "creationTimestamp": nil, "deletionTimestamp": nil, "deletionGracePeriodSeconds": nil})
	return append(all, trial{name: "deletion", refusal: "to delete it", request: spec.Request{Operation: spec.Delete, OldObject: stored, Legacy: true}})
}

// fromCluster looks for what only a server writes. Generators leave a null creationTimestamp.
func fromCluster(metadata map[string]any) bool {
	for _, key := range jsonval.GeneratedMetadata {
		if value := metadata[key]; value != nil && value != "" {
			return metadata["name"] != nil
		}
	}
	return false
}
