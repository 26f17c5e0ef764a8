package source

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/unhook/unhook/internal/wording"
)

// Shorthand is a struct that may be written as one string.
type Shorthand interface{ FromText(text string) }

// Decode fills the struct that into points to, strictly, and reports every
// mistake. Fields are named by `key` tags; `required:"true"` and `enum:"a,b"`
// constrain them. A Node field takes any value, and an untagged one takes the
// struct's own. A list of strings or structs is nil only where it is absent.
func Decode[T any](n Node, into *T) error {
	return decode(n, "this", "", reflect.ValueOf(into).Elem())
}

var nodeType = reflect.TypeFor[Node]()

func decode(n Node, name string, tag reflect.StructTag, into reflect.Value) error {
	if into.Type() == nodeType {
		into.Set(reflect.ValueOf(n))
		return nil
	}
	if n.IsNull() {
		return n.Errorf("%s has no value; give it one, or remove it", name)
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return decode(n, name, tag, into.Elem())
	case reflect.Struct:
		return decodeStruct(n, name, into)
	case reflect.Slice:
		if !n.IsList() {
			return n.Errorf("%s must be a list, such as [a, b]", name)
		}
		items := n.Items()
		into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
		errs := make([]error, len(items))
		for i, item := range items {
			errs[i] = decode(item, "an item of "+name, tag, into.Index(i))
		}
		return errors.Join(errs...)
	case reflect.Map:
		if !n.IsMap() {
			return n.Errorf("%s must be a map, such as {key: value}", name)
		}
		entries, err := n.Entries()
		into.Set(reflect.MakeMap(into.Type()))
		for _, entry := range entries {
			value := reflect.New(into.Type().Elem()).Elem()
			err = errors.Join(err, decode(entry.Value, entry.Key, "", value))
			into.SetMapIndex(reflect.ValueOf(entry.Key), value)
		}
		return err
	}
	return decodeScalar(n, name, tag, into)
}

func decodeScalar(n Node, name string, tag reflect.StructTag, into reflect.Value) error {
	if !n.IsScalar() {
		return n.Errorf("%s must be a single value; put it in quotes if it is text", name)
	}
	if into.Kind() == reflect.String {
		if choices := strings.Split(tag.Get("enum"), ","); choices[0] != "" && !slices.Contains(choices, n.Text()) {
			return n.Errorf("%s cannot be %q; %s", name, n.Text(), wording.Suggest(n.Text(), choices))
		}
		into.SetString(n.Text())
		return nil
	}
	value, _ := n.JSON() // what has no JSON form fails below
	if into.Kind() == reflect.Bool {
		if string(value) != "true" && string(value) != "false" {
			return n.Errorf("%s must be true or false, with no quotes", name)
		}
		into.SetBool(string(value) == "true")
		return nil
	}
	number, err := strconv.ParseInt(string(value), 10, 64)
	if err != nil {
		return n.Errorf("%s must be a whole number, with no quotes", name)
	}
	into.SetInt(number)
	return nil
}

func decodeStruct(n Node, name string, into reflect.Value) error {
	var keys []string
	fields := map[string]reflect.StructField{}
	for field := range into.Type().Fields() {
		if key := field.Tag.Get("key"); key != "" {
			keys, fields[key] = append(keys, key), field
		} else if field.Type == nodeType {
			into.FieldByIndex(field.Index).Set(reflect.ValueOf(n))
		}
	}
	if short, ok := into.Addr().Interface().(Shorthand); ok && n.IsScalar() {
		short.FromText(n.Text())
		return nil
	}
	if !n.IsMap() {
		return n.Errorf("%s must be a map with keys among: %s", name, strings.Join(keys, ", "))
	}
	entries, err := n.Entries()
	errs := []error{err}
	seen := map[string]bool{}
	for _, entry := range entries {
		field, known := fields[entry.Key]
		if !known {
			errs = append(errs, Position{n.File, entry.Line}.Errorf("unknown key %q; %s", entry.Key, wording.Suggest(entry.Key, keys)))
			near, _ := wording.Nearest(entry.Key, keys)
			seen[near] = true // one typo is one mistake
			continue
		}
		seen[entry.Key] = true
		errs = append(errs, decode(entry.Value, entry.Key, field.Tag, into.FieldByIndex(field.Index)))
	}
	for _, key := range keys {
		if tag := fields[key].Tag; tag.Get("required") != "" && !seen[key] {
			errs = append(errs, n.Errorf("%q is missing; add it: %s", key, tag.Get("doc")))
		}
	}
	return errors.Join(errs...)
}
