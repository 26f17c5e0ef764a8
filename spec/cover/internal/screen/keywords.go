package screen

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"

	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/crdschema/crdcel"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/cover/internal/weaken"
)

// Edit returns the screen of a change to the field's keywords.
func (f Field) Edit(edit weaken.Edit) Func {
	switch edit.Affects {
	case weaken.AllValues:
		return f.hasValue(func(any) bool { return true })

	case weaken.Nulls:
		return f.hasValue(func(value any) bool { return value == nil })

	case weaken.WithRepeats:
		return f.hasValue(func(value any) bool { return hasRepeats(value, edit.Fields) })

	case weaken.LackingField:
		lacks := f.hasValue(func(value any) bool {
			object, isObject := value.(unstructured)
			return isObject && object[edit.Fields[0]] == nil
		})
		// A case that passed the schema had the field by then, from a default or a mutation.
		return func(in *CaseInput) bool { return !in.passedSchema() && lacks(in) }

	case weaken.Defaulted:
		mayGetIt := func(object unstructured) bool { return mayGetDefault(f.Node, object) }
		return func(in *CaseInput) bool { return in.kind == f.kind && slices.ContainsFunc(in.sent, mayGetIt) }
	}

	written := weaken.OwnKeywords(f.Node.Schema)
	before, after := complaintsOf(written), complaintsOf(edit.Apply(written))
	return f.hasValue(func(value any) bool { return before(value) != after(value) })
}

// hasValue picks the cases that have such a value in the field, as they were sent or after mutation.
func (f Field) hasValue(test func(value any) bool) Func {
	inObject := func(object unstructured) bool {
		return slices.ContainsFunc(valuesAt(f.Node, object, nil), func(p pair) bool { return test(p.self) })
	}

	return func(in *CaseInput) bool {
		return in.kind == f.kind && (inObject(in.object) || slices.ContainsFunc(in.sent, inObject))
	}
}

func hasRepeats(value any, keys []string) bool {
	items, _ := value.([]any)
	identities := lists.Map(items, func(item any) string { return identity(item, keys) })

	return len(lists.Distinct(identities)) < len(items)
}

// mayGetDefault reports whether a schema's default may apply to an object. The default of a
// parent counts too, since the schema's own may then apply inside that.
func mayGetDefault(node *crdschema.Node, object unstructured) bool {
	if node.Parent == nil {
		return false
	}

	if node.Schema.Default != nil {
		written := valuesAt(node, object, nil)
		isNull := slices.ContainsFunc(written, func(p pair) bool { return p.self == nil })
		isAbsent := node.Role == crdschema.Property && len(written) < len(valuesAt(node.Parent, object, nil))
		if isNull || isAbsent {
			return true
		}
	}

	return mayGetDefault(node.Parent, object)
}

// complaintsOf returns a function that says all that a schema's keywords find wrong with a value.
func complaintsOf(keywords jsonval.Map) func(value any) string {
	// Most screens are never asked about a value, so the validator is made late.
	validatorOnce := sync.OnceValues(func() (validation.SchemaValidator, error) { return newValidator(keywords) })

	return func(value any) string {
		validator, err := validatorOnce()
		if err != nil {
			return "no schema" // the engine will say what is wrong with the change
		}

		complaints := lists.Map(validator.Validate(value).Errors, error.Error)
		slices.Sort(complaints)
		return strings.Join(complaints, "\n")
	}
}

func newValidator(keywords jsonval.Map) (validation.SchemaValidator, error) {
	var schema apiextensionsv1.JSONSchemaProps
	if err := json.Unmarshal(jsonval.Encode(keywords), &schema); err != nil {
		return nil, err
	}

	converted, err := crdcel.Unversioned(&schema)
	if err != nil {
		return nil, err
	}

	validator, _, err := validation.NewSchemaValidator(converted)
	return validator, err
}
