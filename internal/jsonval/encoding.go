package jsonval

import (
	"bytes"
	"encoding/json"

	kubejson "sigs.k8s.io/json"
)

// Decode returns the value that raw holds.
func Decode(raw []byte) (Value, error) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()

	var value Value
	err := decoder.Decode(&value)
	return value, err
}

// ValueOf returns the value that raw holds, or Absent if it holds none, as when it is nil.
func ValueOf(raw []byte) Value {
	value, err := Decode(raw)
	if err != nil {
		return Absent
	}
	return value
}

// Object returns raw as a map, or nil if it is no JSON object.
func Object(raw []byte) Map {
	object, _ := ValueOf(raw).(Map)
	return object
}

// Encode returns a value as JSON, with its keys sorted, or nil for Absent. It also takes a struct,
// and panics on a Go value that has no JSON form, which is a mistake of the caller's.
func Encode(value Value) json.RawMessage {
	if value == Absent {
		return nil
	}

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
	var object Map
	if kubejson.UnmarshalCaseSensitivePreserveInts(raw, &object) != nil {
		return raw
	}
	return Encode(object)
}
