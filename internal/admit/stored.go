package admit

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/unhook/unhook/internal/jsonval"
)

// asNew returns raw as a create can take it, whatever version and uid an export left in it.
func asNew(raw json.RawMessage) json.RawMessage {
	if !mentions(raw, "resourceVersion") {
		return raw
	}

	return jsonval.EditMetadata(raw, func(metadata map[string]json.RawMessage) {
		delete(metadata, "resourceVersion")
		delete(metadata, "uid")
	})
}

// asApplied returns raw as an apply can take it, which has none of what a server generates.
func asApplied(raw json.RawMessage) json.RawMessage {
	return jsonval.EditMetadata(raw, func(metadata map[string]json.RawMessage) {
		for _, key := range jsonval.GeneratedMetadata {
			delete(metadata, key)
		}
	})
}

// withManagersOf returns object with the managedFields of written, if that has any.
func withManagersOf(written, object json.RawMessage) json.RawMessage {
	managers := metadataOf(written)["managedFields"]
	if !isSet(managers) {
		return object
	}

	return jsonval.EditMetadata(object, func(metadata map[string]json.RawMessage) {
		metadata["managedFields"] = managers
	})
}

// asNextVersion returns raw as a client would send it that had read old.
// Mutators tell an update by these fields.
func asNextVersion(raw json.RawMessage, old storedObject) json.RawMessage {
	read := metadataOf(old.JSON)

	return jsonval.EditMetadata(raw, func(metadata map[string]json.RawMessage) {
		metadata["resourceVersion"] = quoted(old.resourceVersion)
		delete(metadata, "uid")

		for _, key := range []string{"uid", "creationTimestamp", "generation"} {
			if !isSet(metadata[key]) && read[key] != nil {
				metadata[key] = read[key]
			}
		}
	})
}

// asStored gives an object what the server would have. It keeps what written
// has and only a stored object can, such as the mark of a deletion under way.
func asStored(object Object, written json.RawMessage) Object {
	original := metadataOf(written)
	kept := []string{"uid", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds"}

	// Every target gives the object the same uid, since a mutator may copy it into an owner reference.
	address := []string{object.Resource.Group, object.Resource.Resource, object.Namespace, object.Name}
	uid := uuid.NewSHA1(uuid.NameSpaceURL, []byte(strings.Join(address, "/"))).String()
	if random := uidOf(object.JSON); random != "" && !isSet(original["uid"]) {
		object.JSON = bytes.ReplaceAll(object.JSON, []byte(random), []byte(uid)) // a Job's labels hold it too
	}

	defaults := map[string]json.RawMessage{
		"uid":               quoted(uid),
		"generation":        json.RawMessage("1"),
		"creationTimestamp": quoted("2020-01-01T00:00:00Z"),
	}

	return object.with(jsonval.EditMetadata(object.JSON, func(metadata map[string]json.RawMessage) {
		for _, key := range kept {
			if isSet(original[key]) {
				metadata[key] = original[key]
			}
		}
		for key, value := range defaults {
			if !isSet(metadata[key]) {
				metadata[key] = value
			}
		}

		delete(metadata, "resourceVersion")
		delete(metadata, "namespace")
		if object.Namespace != "" {
			metadata["namespace"] = quoted(object.Namespace)
		}
	}))
}

func metadataOf(raw json.RawMessage) map[string]json.RawMessage {
	var object struct {
		Metadata map[string]json.RawMessage `json:"metadata"`
	}
	_ = json.Unmarshal(raw, &object) // then it has none
	return object.Metadata
}

func uidOf(raw json.RawMessage) (uid string) {
	_ = json.Unmarshal(metadataOf(raw)["uid"], &uid) // then it has none
	return uid
}

func isSet(value json.RawMessage) bool { return value != nil && string(value) != "null" }

// quoted returns as JSON a text that needs no escapes, such as a namespace or a uid.
func quoted(text string) json.RawMessage { return json.RawMessage(strconv.Quote(text)) }

// mentions is the quick test for a key that is not there.
func mentions(raw json.RawMessage, key string) bool { return bytes.Contains(raw, quoted(key)) }

func hasStatus(raw json.RawMessage) bool {
	return mentions(raw, "status") && jsonval.Object(raw)["status"] != nil
}

// withStatusOf returns object with the status of written, if that has one.
func withStatusOf(written, object json.RawMessage) json.RawMessage {
	fields := jsonval.Object(object)
	if !hasStatus(written) || fields == nil {
		return object
	}

	fields["status"] = jsonval.Object(written)["status"]
	return jsonval.Encode(fields)
}
