package format

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/wording"
)

// Shorthand is a struct that may be written as one string.
type Shorthand interface{ FromText(text string) }

// Decode fills one of this package's structs, strictly, and reports every mistake. The YAML library's own strict
// mode would suggest no key for a misspelt one. A list is nil only where it is absent.
func Decode[T any](node source.Node, into *T) error {
	return decode(node, Key{Name: "this"}, reflect.ValueOf(into).Elem())
}

var nodeType = reflect.TypeFor[source.Node]()

// decode fills into with the value of a key, whose name is for messages.
func decode(node source.Node, key Key, into reflect.Value) error {
	if into.Type() == nodeType {
		into.Set(reflect.ValueOf(node))
		return nil
	}
	if node.IsNull() {
		return node.Errorf("%s has no value; give it one, or remove it", key.Name)
	}

	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return decode(node, key, into.Elem())
	case reflect.Struct:
		return decodeStruct(node, key, into)
	case reflect.Slice:
		return decodeList(node, key, into)
	case reflect.Map:
		return decodeMap(node, key, into)
	default:
		return decodeScalar(node, key, into)
	}
}

func decodeStruct(node source.Node, key Key, into reflect.Value) error {
	if at := into.FieldByName("At"); at.IsValid() {
		at.Set(reflect.ValueOf(node))
	}
	if short, ok := into.Addr().Interface().(Shorthand); ok && node.IsScalar() {
		short.FromText(node.Text())
		return nil
	}

	keys := KeysOf(into.Type())
	names := lists.Map(keys, func(key Key) string { return key.Name })
	if !node.IsMap() {
		return node.Errorf("%s must be a map with keys among: %s", key.Name, strings.Join(names, ", "))
	}

	entries, err := node.Entries()
	errs := []error{err}
	written := map[string]bool{}

	for _, entry := range entries {
		if i := slices.Index(names, entry.Key); i >= 0 {
			written[entry.Key] = true
			errs = append(errs, decode(entry.Value, keys[i], into.FieldByIndex(keys[i].Field.Index)))
			continue
		}

		at := source.Position{File: node.File, Line: entry.Line}
		errs = append(errs, at.Errorf("unknown key %q; %s", entry.Key, wording.Suggest(entry.Key, names)))

		// One typo is one mistake, so the key that was meant is not also missing.
		meant, _ := wording.Nearest(entry.Key, names)
		written[meant] = true
	}

	for _, key := range keys {
		if key.Required && !written[key.Name] {
			errs = append(errs, node.Errorf("%q is missing; add it: %s", key.Name, key.Description()))
		}
	}

	return errors.Join(errs...)
}

func decodeList(node source.Node, key Key, into reflect.Value) error {
	if !node.IsList() {
		return node.Errorf("%s must be a list, such as [a, b]", key.Name)
	}

	items := node.Items()
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	key.Name = "an item of " + key.Name

	errs := make([]error, len(items))
	for i, item := range items {
		errs[i] = decode(item, key, into.Index(i))
	}
	return errors.Join(errs...)
}

func decodeMap(node source.Node, key Key, into reflect.Value) error {
	if !node.IsMap() {
		return node.Errorf("%s must be a map, such as {key: value}", key.Name)
	}

	entries, err := node.Entries()
	errs := []error{err}
	into.Set(reflect.MakeMap(into.Type()))

	for _, entry := range entries {
		value := reflect.New(into.Type().Elem()).Elem()
		errs = append(errs, decode(entry.Value, Key{Name: entry.Key}, value))
		into.SetMapIndex(reflect.ValueOf(entry.Key), value)
	}
	return errors.Join(errs...)
}

func decodeScalar(node source.Node, key Key, into reflect.Value) error {
	if !node.IsScalar() {
		return node.Errorf("%s must be a single value; put it in quotes if it is text", key.Name)
	}

	// Text is taken as it is written, so that a case may be named 010 or no.
	if into.Kind() == reflect.String {
		text := node.Text()
		if len(key.Enum) > 0 && !slices.Contains(key.Enum, text) {
			return node.Errorf("%s cannot be %q; %s", key.Name, text, wording.Suggest(text, key.Enum))
		}
		into.SetString(text)
		return nil
	}

	raw, _ := node.JSON() // what has no JSON form fails below
	value := string(raw)

	if into.Kind() == reflect.Bool {
		if value != "true" && value != "false" {
			return node.Errorf("%s must be true or false, with no quotes", key.Name)
		}
		into.SetBool(value == "true")
		return nil
	}

	number, err := strconv.ParseInt(value, 10, 64)
	if err != nil {
		return node.Errorf("%s must be a whole number, with no quotes", key.Name)
	}
	into.SetInt(number)
	return nil
}
