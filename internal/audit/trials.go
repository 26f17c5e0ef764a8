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
	// purpose is as in [spec.Case].
	purpose string
	request spec.Request
	// showsChanges says that what a target does to the object is reported.
	showsChanges bool
}

// deletedAt is fixed, so that the cases of two audits are the same.
const deletedAt = "2020-01-02T00:00:00Z"

// trials returns the creation of an object and, if it is from a cluster, what a
// controller or an administrator would go on to do with it.
func trials(raw json.RawMessage, hasStatus bool) []trial {
	create := trial{name: "create", purpose: "to create it", request: spec.Request{Object: raw}, showsChanges: true}

	exported := jsonval.Object(raw)
	if !isFromCluster(exported) {
		return []trial{create}
	}

	stored := withMetadata(exported, jsonval.Map{"resourceVersion": nil, "managedFields": nil, "selfLink": nil})
	old := jsonval.Encode(stored)
	create.request.Object = jsonval.Encode(asNew(stored, hasStatus))

	all := []trial{create, {
		name: "unchanged update", purpose: "even an update that changes nothing",
		request: spec.Request{OldObject: old, Object: old, Legacy: true}, showsChanges: true,
	}}
	if finalizers, _ := metadataOf(stored)["finalizers"].(jsonval.List); len(finalizers) > 0 {
		all = append(all, finalizerRemoval(stored))
	}
	if hasStatus {
		all = append(all, trial{
			name: "status write", purpose: "to write its status, so its controller would be stuck",
			request: spec.Request{OldObject: old, Object: old, Subresource: "status", Legacy: true},
		})
	}

	return append(all, trial{
		name: "deletion", purpose: "to delete it",
		request: spec.Request{Operation: spec.Delete, OldObject: old, Legacy: true},
	})
}

// asNew returns a stored object as its author would have sent it.
func asNew(stored jsonval.Map, hasStatus bool) jsonval.Map {
	object := withMetadata(stored, jsonval.Map{
		"uid": nil, "generation": nil, "creationTimestamp": nil,
		"deletionTimestamp": nil, "deletionGracePeriodSeconds": nil,
	})
	if hasStatus {
		delete(object, "status")
	}
	return object
}

// finalizerRemoval acts on an object that is being deleted, as controllers do. Many rules spare such an object.
func finalizerRemoval(stored jsonval.Map) trial {
	deleting := stored
	if metadataOf(stored)["deletionTimestamp"] == nil {
		deleting = withMetadata(stored, jsonval.Map{"deletionTimestamp": deletedAt, "deletionGracePeriodSeconds": 0})
	}
	released := withMetadata(deleting, jsonval.Map{"finalizers": nil})

	return trial{
		name: "finalizer removal", purpose: "to remove its finalizers, so its deletion would never end",
		request: spec.Request{OldObject: jsonval.Encode(deleting), Object: jsonval.Encode(released), Legacy: true},
	}
}

// withMetadata returns a copy of the object with other metadata, in which nil removes a key.
func withMetadata(object, changes jsonval.Map) jsonval.Map {
	metadata := maps.Clone(metadataOf(object))
	maps.Copy(metadata, changes)
	maps.DeleteFunc(metadata, func(_ string, value jsonval.Value) bool { return value == nil })

	changed := maps.Clone(object)
	changed["metadata"] = metadata
	return changed
}

func metadataOf(object jsonval.Map) jsonval.Map {
	metadata, _ := object["metadata"].(jsonval.Map)
	return metadata
}

// isFromCluster looks for what only a server writes. Generators leave a null creationTimestamp.
func isFromCluster(object jsonval.Map) bool {
	metadata := metadataOf(object)
	for _, key := range []string{"uid", "resourceVersion", "creationTimestamp", "managedFields"} {
		if value := metadata[key]; value != nil && value != "" {
			return metadata["name"] != nil
		}
	}
	return false
}
