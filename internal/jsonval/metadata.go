package jsonval

import "encoding/json"

// GeneratedMetadata lists the keys of metadata that an API server fills in for
// any object. They differ between two servers that were sent the same object.
var GeneratedMetadata = []string{
	"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink",
}

// Head is what identifies a Kubernetes object. A field of the wrong type reads as empty,
// since judging it is the server's job.
type Head struct {
	APIVersion, Kind              string
	Namespace, Name, GenerateName string
}

// HeadOf reads the head of an object. Keys are case-sensitive, as for the server.
func HeadOf(raw []byte) Head {
	top := rawMembers(raw)
	metadata := rawMembers(top["metadata"])

	return Head{
		APIVersion:   rawText(top["apiVersion"]),
		Kind:         rawText(top["kind"]),
		Namespace:    rawText(metadata["namespace"]),
		Name:         rawText(metadata["name"]),
		GenerateName: rawText(metadata["generateName"]),
	}
}

// EditMetadata returns raw after edit has changed its metadata. An object whose
// metadata is of the wrong type is returned as it is.
func EditMetadata(raw []byte, edit func(metadata map[string]json.RawMessage)) json.RawMessage {
	top := rawMembers(raw)
	if top == nil {
		return raw
	}

	metadata := map[string]json.RawMessage{}
	if written := top["metadata"]; written != nil && string(written) != "null" {
		if err := json.Unmarshal(written, &metadata); err != nil {
			return raw
		}
	}

	edit(metadata)
	top["metadata"] = Encode(metadata)
	return Encode(top)
}

// rawMembers decodes one level, which is far cheaper than all of a large object.
func rawMembers(raw []byte) (members map[string]json.RawMessage) {
	_ = json.Unmarshal(raw, &members) // anything but an object has no members
	return members
}

func rawText(raw []byte) (text string) {
	_ = json.Unmarshal(raw, &text) // anything but a string reads as empty
	return text
}
