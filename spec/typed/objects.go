package typed

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
)

// Create returns the request that creates an object. It panics where [JSON] does.
func Create(scheme *runtime.Scheme, object runtime.Object) spec.Request {
	return spec.Request{Object: JSON(scheme, object)}
}

// Update returns the request that changes old into object. It panics where [JSON] does.
func Update(scheme *runtime.Scheme, old, object runtime.Object) spec.Request {
	return spec.Request{OldObject: JSON(scheme, old), Object: JSON(scheme, object)}
}

// JSON returns an object as a Go client sends it, with the apiVersion and the kind that the scheme
// has for it. So a field without omitempty is there with its zero value. Only a status that
// was never set is left out, since it would be taken for one that the object has.
//
// It is meant for tables of tests, and so panics if the object is nil, is not in the scheme or
// cannot be encoded.
func JSON(scheme *runtime.Scheme, object runtime.Object) json.RawMessage {
	kind, err := kindOf(scheme, object)
	if err != nil {
		panic(err)
	}
	encoded, err := json.Marshal(object)
	if err != nil {
		panic(fmt.Errorf("the %T cannot be encoded: %w", object, err))
	}

	fields := jsonval.Object(encoded)
	fields["apiVersion"], fields["kind"] = kind.ToAPIVersionAndKind()
	if jsonval.Equal(fields["status"], unsetStatus(object)) {
		delete(fields, "status")
	}

	return jsonval.Encode(fields)
}

// unsetStatus returns what the object's type encodes where no status was set, such as {"ready": false}.
func unsetStatus(object runtime.Object) jsonval.Value {
	empty := reflect.New(reflect.Indirect(reflect.ValueOf(object)).Type())
	encoded, _ := json.Marshal(empty.Interface()) // if that fails, the status stays

	return jsonval.Object(encoded)["status"]
}

func kindOf(scheme *runtime.Scheme, object runtime.Object) (schema.GroupVersionKind, error) {
	value := reflect.ValueOf(object)
	if scheme == nil || object == nil || (value.Kind() == reflect.Pointer && value.IsNil()) {
		return schema.GroupVersionKind{}, errors.New("the scheme or the object is nil; give both")
	}

	kind, err := apiutil.GVKForObject(object, scheme)
	if runtime.IsNotRegisteredError(err) {
		return kind, fmt.Errorf("the scheme lacks %T; call its package's AddToScheme first, "+
			"and not in a BeforeSuite, which runs after the entries of a table are made", object)
	}
	return kind, err
}
