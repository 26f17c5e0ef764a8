// Package dump prints a struct whole, although it embeds a type with a String method.
//
// A result embeds its position, so package fmt would print it as file:line and no more.
package dump

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Format does the work of a struct's Format method. %+v and %#v print each field
// that is set, with JSON as text. Every other verb prints what String returns.
func Format(state fmt.State, verb rune, value fmt.Stringer) {
	if verb == 'v' && (state.Flag('+') || state.Flag('#')) {
		_, _ = fmt.Fprint(state, fields(reflect.ValueOf(value)))
		return
	}

	_, _ = fmt.Fprintf(state, fmt.FormatString(state, verb), value.String())
}

func fields(value reflect.Value) string {
	var parts []string
	for field, member := range value.Fields() {
		if field.IsExported() && !member.IsZero() {
			parts = append(parts, field.Name+":"+text(member))
		}
	}

	return "{" + strings.Join(parts, " ") + "}"
}

func text(value reflect.Value) string {
	if value.Type() == reflect.TypeFor[json.RawMessage]() || value.Type() == reflect.TypeFor[[]byte]() {
		return string(value.Bytes())
	}

	var parts []string
	switch value.Kind() {
	case reflect.Struct:
		return fields(value)

	case reflect.Pointer:
		if value.IsNil() {
			return "nil"
		}
		return text(value.Elem())

	case reflect.Slice:
		for _, item := range value.Seq2() {
			parts = append(parts, text(item))
		}
		return "[" + strings.Join(parts, " ") + "]"

	case reflect.Map:
		for key, item := range value.Seq2() {
			parts = append(parts, text(key)+":"+text(item))
		}
		slices.Sort(parts)
		return "map[" + strings.Join(parts, " ") + "]"
	}

	return fmt.Sprint(value)
}
