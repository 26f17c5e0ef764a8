package admit

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/unhook/unhook/internal/jsonval"
)

// succeeding returns raw as the next version of stored, or as a new object if
// there is none, whatever version and uid an export left in it.
func succeeding(raw, stored json.RawMessage, version string) json.RawMessage {
	if stored == nil && !mentions(raw, "resourceVersion") {
		return raw
	}
	return jsonval.EditMetadata(raw, func(metadata map[string]json.RawMessage) {
		delete(metadata, "resourceVersion")
		delete(metadata, "uid")
		if stored == nil {
			return
		}
		// A client updates what it has read, and mutators tell an update by these.
		metadata["resourceVersion"] = json.RawMessage(strconv.Quote(version))
		for key, value := range metadataOf(stored) {
			if key == "uid" || ((key == "creationTimestamp" || key == "generation") && (metadata[key] == nil || string(metadata[key]) == "null")) {
				metadata[key] = value
			}
		}
	})
}

func metadataOf(raw json.RawMessage) map[string]json.RawMessage {
	var object struct {
		Metadata map[string]json.RawMessage `json:"metadata"`
	}
	_ = json.Unmarshal(raw, &object) // then it has none
	return object.Metadata
}

// asStored gives an object what the server would have, and keeps what only a
// stored object can have, such as the mark of a deletion under way.
func asStored(object Object, written json.RawMessage) json.RawMessage {
	original := metadataOf(written)
	return jsonval.EditMetadata(object.JSON, func(metadata map[string]json.RawMessage) {
		for key, fallback := range map[string]string{
			"uid": strconv.Quote(uuid.NewString()), "generation": "1", "creationTimestamp": `"2020-01-01T00:00:00Z"`,
			"deletionTimestamp": "", "deletionGracePeriodSeconds": "",
		} {
			if value := original[key]; value != nil && string(value) != "null" {
				metadata[key] = value
			} else if value := metadata[key]; fallback != "" && (value == nil || string(value) == "null") {
				metadata[key] = json.RawMessage(fallback)
			}
		}
		delete(metadata, "resourceVersion")
		if delete(metadata, "namespace"); object.Namespace != "" {
			metadata["namespace"] = json.RawMessage(strconv.Quote(object.Namespace))
		}
	})
}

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

// mentions is the quick test for a key that is not there.
func mentions(raw json.RawMessage, key string) bool { return bytes.Contains(raw, []byte(`"`+key+`"`)) }

// withoutGenerated returns an accepted object less what the server generates.
func withoutGenerated(raw json.RawMessage) json.RawMessage {
	object := jsonval.Object(raw)
	metadata, _ := object["metadata"].(map[string]any)
	uid, _ := metadata["uid"].(string)
	for _, key := range jsonval.GeneratedMetadata {
		delete(metadata, key)
	}
	stored := jsonval.Encode(object)
	if uuid.Validate(uid) == nil && bytes.Contains(stored, []byte(uid)) {
		stored = bytes.ReplaceAll(stored, []byte(uid), []byte("<uid>")) // a Job's labels hold it, for one
	}
	return stored
}

// maskGeneratedName returns what hides the random end of a name that the server made up.
func maskGeneratedName(object Object) func(string) string {
	if object.Name != "" {
		return func(text string) string { return text }
	}
	const longestPrefix = 58
	prefix := jsonval.HeadOf(object.JSON).GenerateName
	prefix = strings.ToValidUTF8(prefix[:min(len(prefix), longestPrefix)], "")
	generated := regexp.MustCompile(`(^|[^\w.-])(` + regexp.QuoteMeta(prefix) + `)[bcdfghjklmnpqrstvwxz2456789]{5}\b`)
	return func(text string) string {
		if prefix == "" {
			return text
		}
		return generated.ReplaceAllString(text, "${1}${2}xxxxx")
	}
}
