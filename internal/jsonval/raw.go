package jsonval

import (
	"bytes"
	"encoding/json"

	kubejson "sigs.k8s.io/json"
)

// Decode returns raw as maps, slices, strings, booleans, json.Numbers and nils.
func Decode(raw []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	return value, err
}

// Object returns raw as a map, or nil if it is no JSON object.
func Object(raw []byte) map[string]any {
	value, _ := Decode(raw)
	object, _ := value.(map[string]any)
	return object
}

// Encode returns what Decode gave as JSON, with its keys sorted.
func Encode(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic("jsonval: not a JSON value: " + err.Error())
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// Canonical returns raw with its keys sorted and no spare white space.
func Canonical(raw []byte) json.RawMessage {
	value, err := Decode(raw)
	if err != nil {
		return raw
	}
	return Encode(value)
}

// Respell returns an object with its numbers as kubectl sends them and a server stores them: 2 for 2.0.
func Respell(raw json.RawMessage) json.RawMessage {
	var object map[string]any
	if kubejson.UnmarshalCaseSensitivePreserveInts(raw, &object) != nil {
		return raw
	}
	return Encode(object)
}

// Head is what identifies an object. A field of the wrong type reads as empty,
// since judging it is the server's job.
type Head struct {
	APIVersion, Kind              string
	Namespace, Name, GenerateName string
}

// HeadOf reads the head of an object. Keys are case-sensitive, as for the server.
func HeadOf(raw []byte) Head {
	top := members(raw)
	meta := members(top["metadata"])
	return Head{text(top["apiVersion"]), text(top["kind"]), text(meta["namespace"]), text(meta["name"]), text(meta["generateName"])}
}

// EditMetadata returns raw after edit has changed its metadata. An object whose
// metadata is of the wrong type is returned as it is.
func EditMetadata(raw []byte, edit func(metadata map[string]json.RawMessage)) json.RawMessage {
	top := members(raw)
	meta := map[string]json.RawMessage{}
	if written := top["metadata"]; top == nil || (len(written) > 0 && string(written) != "null" && json.Unmarshal(written, &meta) != nil) {
		return raw
	}
	edit(meta)
	top["metadata"] = Encode(meta)
	return Encode(top)
}

func members(raw []byte) (object map[string]json.RawMessage) {
	_ = json.Unmarshal(raw, &object) // anything else has no members
	return object
}

func text(raw []byte) (value string) {
	_ = json.Unmarshal(raw, &value) // anything else reads as empty
	return value
}
