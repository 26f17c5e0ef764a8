package casefile

import (
	"maps"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// Expectation is what a case says of its answer. A zero field is a key that is not
// written, and checks nothing. An empty list is written, and says that there is none.
type Expectation struct {
	Verdict  spec.Verdict
	Layer    spec.Layer
	Errors   []spec.ExpectedError
	Stored   jsonval.Map
	Warnings []string
}

const (
	keyExpect   = "expect"
	keyLayer    = "layer"
	keyErrors   = "errors"
	keyStored   = "stored"
	keyWarnings = "warnings"
)

// expectationKeys are in the order in which they are written.
var expectationKeys = []string{keyExpect, keyLayer, keyErrors, keyStored, keyWarnings}

// steady leaves out of the messages what the next answer may have otherwise, such as an address.
func (e Expectation) steady() Expectation {
	part := func(message string) string {
		parts := wording.Steady(message)
		if len(parts) == 1 {
			return message
		}
		return strings.Trim(wording.Longest(parts), " :,")
	}

	for i := range e.Errors {
		e.Errors[i].Message = part(e.Errors[i].Message)
	}
	for i := range e.Warnings {
		e.Warnings[i] = part(e.Warnings[i])
	}
	return e
}

// changedFields returns what defaulting and mutation changed, or nil if they changed nothing.
func changedFields(sent, stored jsonval.Map) jsonval.Map {
	changed, _ := jsonval.MergePatchBetween(sent, stored) // under stored, null stands for null or absent

	// The rest of the metadata is the server's own doing.
	metadata, _ := changed["metadata"].(jsonval.Map)
	maps.DeleteFunc(metadata, func(key string, _ jsonval.Value) bool {
		return key != "labels" && key != "annotations" && key != "finalizers"
	})
	if len(metadata) == 0 {
		delete(changed, "metadata")
	}

	if len(changed) == 0 {
		return nil
	}
	return changed
}

// value returns the value of one of the expectationKeys, or Absent if it is not written.
func (e Expectation) value(key string) jsonval.Value {
	switch {
	case key == keyExpect && e.Verdict != "":
		return string(e.Verdict)
	case key == keyLayer && e.Layer != "":
		return string(e.Layer)
	case key == keyErrors && e.Errors != nil:
		return lists.Map(e.Errors, errorValue)
	case key == keyStored && e.Stored != nil:
		return e.Stored
	case key == keyWarnings && e.Warnings != nil:
		return jsonval.Values(e.Warnings)
	}
	return jsonval.Absent
}

func errorValue(expected spec.ExpectedError) jsonval.Value {
	fields := jsonval.Map{"field": expected.Field, "message": expected.Message, "reason": expected.Reason}
	maps.DeleteFunc(fields, func(_ string, text jsonval.Value) bool { return text == "" })
	return fields
}

// keysThatDiffer returns the keys that must change for e to become other.
func (e Expectation) keysThatDiffer(other Expectation) []string {
	return lists.Filter(expectationKeys, func(key string) bool {
		return !jsonval.Equivalent(e.value(key), other.value(key))
	})
}
