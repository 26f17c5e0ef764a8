package shape

import (
	"encoding/json"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/unhook/unhook/internal/jsonval"
)

// This file finds the fields that no CRD describes: from valid objects, and from the Go types of built-in kinds.

// inferFromValue adds the fields that a valid object has and no schema names.
func (n *Node) inferFromValue(value jsonval.Value) {
	switch value := value.(type) {
	case jsonval.Map:
		for _, key := range jsonval.SortedKeys(value) {
			holds, known := typeOf(value[key])
			switch {
			case n.Type == Map:
				n.Item.inferFromValue(value[key])
			case n.Type == Object && known && (!n.IsRoot() || IsContent(key)):
				n.addField(key, holds).inferFromValue(value[key])
			}
		}

	case jsonval.List:
		for _, item := range value {
			if holds, known := typeOf(item); known && n.Type == List {
				n.addItem(holds).inferFromValue(item)
			}
		}
	}
}

// typeOf returns the type of a value. That of a null or an empty list is not known.
func typeOf(value jsonval.Value) (holds Type, known bool) {
	switch value := value.(type) {
	case jsonval.Map:
		return Object, true
	case jsonval.List:
		if len(value) > 0 {
			_, known = typeOf(value[0])
		}
		return List, known
	case string:
		return String, true
	case bool:
		return Boolean, true
	case json.Number:
		if _, err := value.Int64(); err == nil {
			return Integer, true
		}
		return Number, true
	}
	return Object, false
}

func isScalar(value jsonval.Value) bool {
	holds, known := typeOf(value)
	return known && holds.isScalar()
}

// jsonForms says how the Go types with a JSON form of their own are written.
var jsonForms = map[reflect.Type]struct {
	holds  Type
	format string
}{
	reflect.TypeFor[resource.Quantity]():  {IntOrString, "quantity"},
	reflect.TypeFor[intstr.IntOrString](): {IntOrString, "percent"},
	reflect.TypeFor[metav1.Time]():        {String, "date-time"},
	reflect.TypeFor[metav1.MicroTime]():   {String, "date-time"},
	reflect.TypeFor[metav1.Duration]():    {String, "duration"},
	reflect.TypeFor[[]byte]():             {String, "byte"},
}

// inferFromGoType adds the fields of a built-in kind, which has a Go type and no CRD.
func (n *Node) inferFromGoType(goType reflect.Type) {
	if form, special := jsonForms[goType]; special {
		n.Limits = []Limit{{Format: form.format}}
		return
	}

	switch goType.Kind() {
	case reflect.Pointer:
		n.inferFromGoType(goType.Elem())
	case reflect.Slice, reflect.Map:
		n.addItem(typeOfGoType(goType.Elem())).inferFromGoType(goType.Elem())
	case reflect.Struct:
		for field := range goType.Fields() {
			n.inferFromGoField(field)
		}
	}
}

func (n *Node) inferFromGoField(field reflect.StructField) {
	name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
	if name == "" && field.Anonymous {
		n.inferFromGoType(field.Type)
		return
	}
	if name == "" || name == "-" || name == "managedFields" || (n.IsRoot() && !IsContent(name)) {
		return
	}

	child := n.addField(name, typeOfGoType(field.Type))
	child.Required = options == "" // an optional field has omitempty
	child.inferFromGoType(field.Type)
}

func typeOfGoType(goType reflect.Type) Type {
	if form, special := jsonForms[goType]; special {
		return form.holds
	}

	switch goType.Kind() {
	case reflect.Pointer:
		return typeOfGoType(goType.Elem())
	case reflect.Map:
		return Map
	case reflect.Slice:
		return List
	case reflect.String:
		return String
	case reflect.Bool:
		return Boolean
	case reflect.Int32, reflect.Int64:
		return Integer
	case reflect.Float64:
		return Number
	}
	return Object
}
