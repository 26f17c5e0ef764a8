package scan

import (
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

func isFieldPackage(path string) bool {
	return path == "k8s.io/apimachinery/pkg/util/validation/field" || path == "knative.dev/pkg/apis"
}

// isWarning reports whether a call is knative's At(WarningLevel), after which an error refuses nothing.
func isWarning(call *ssa.Call) bool {
	if from, name := calledName(call); name != "At" || !isFieldPackage(from) {
		return false
	}
	level := constantOf(call.Call.Args[len(call.Call.Args)-1], constant.Int)
	return level != nil && constant.Sign(level) > 0
}

// openings are the words that the constructors of package field and of knative put first.
var openings = map[string]string{
	"Invalid": "Invalid value", "TypeInvalid": "Invalid value", "Required": "Required value",
	"Duplicate": "Duplicate value", "NotSupported": "Unsupported value", "NotFound": "Not found",
	"Forbidden": "Forbidden", "InternalError": "Internal error",
	"TooLong": "Too long", "TooLongMaxLength": "Too long", "TooLongCharacters": "Too long",
	"TooShort": "Too short", "TooMany": "Too many", "TooFew": "Too few",

	"ErrMissingField": "missing field(s)", "ErrDisallowedFields": "must not set the field(s)",
	"ErrInvalidValue": "invalid value", "ErrInvalidArrayValue": "invalid value",
	"ErrInvalidKeyName": "invalid key name",
	"ErrMissingOneOf":   "expected exactly one, got neither", "ErrMultipleOneOf": "expected exactly one, got both",
	"ErrOutOfBoundsValue": "", "ErrGeneric": "",
	"ErrDisallowedUpdateDeprecatedFields": "must not update deprecated field(s)",
}

// fieldMaker spells a constructor of package field or of knative, by the names of its parameters.
func (s speller) fieldMaker(name string, signature *types.Signature, arguments []ref) (maker, bool) {
	opening, ok := openings[name]
	isKnative := strings.HasPrefix(name, "Err")
	if !ok && isKnative != (nameOf(signature.Results().At(0).Type()) != "field.Error") {
		return maker{}, false
	}

	var field, detail, rest text
	for i, argument := range arguments {
		switch parameter := signature.Params().At(i).Name(); {
		case parameter == "field" || strings.HasPrefix(parameter, "fieldPath"):
			field = s.listed(argument)
		case parameter == "detail" || parameter == "details" || parameter == "diagnostic" || parameter == "err":
			detail = sentence(detail, s.listed(argument))
		case parameter == "value" && isKnative:
			detail = s.operand("%v", argument)
		case holdsErrors(s.resolve(argument).value.Type()):
			rest = append(rest, unseen(argument)...)
		}
	}

	if name == "ErrOutOfBoundsValue" && len(arguments) > 2 {
		lower, upper := s.operand("%v", arguments[1]), s.operand("%v", arguments[2])
		detail = slices.Concat(literal("expected "), lower, literal(" <= "), detail, literal(" <= "), upper)
	}

	// A cause has no field in its message, and a program may print the detail alone.
	kind := literal(opening)
	if detail.hasWords() {
		kind = kind.asAside()
	}
	return maker{kind: fieldError, text: append(sentence(field.asLabel(), kind, detail), rest...)}, true
}

// checks are the words of apimachinery's functions that have one rule each.
var checks = map[string]string{
	"ValidateImmutableField":   "field is immutable",
	"ValidateNonnegativeField": "must be greater than or equal to 0",
}

// checkMaker spells a call of one of the checks. Only its field, which comes last, tells it from the others.
func (s speller) checkMaker(name string, arguments []ref) maker {
	field := s.spell(arguments[len(arguments)-1])
	told := slices.Concat(field, literal(": Invalid value"))
	return maker{kind: fieldError, text: sentence(told, literal(checks[name])), wraps: true}
}

// listed returns the text of a value, or of the items of a list.
func (s speller) listed(r ref) text {
	items, ok := s.items(r)
	if !ok || element(r.value.Type()) == nil || isPath(r.value.Type()) {
		return s.spell(r)
	}

	var result text
	for i, item := range items {
		if i > 0 {
			result = append(result, part{shown: ", ", aside: true})
		}
		result = append(result, s.spell(item)...)
	}
	return result
}

// path returns the text of a call that makes a field.Path.
func (s speller) path(method string, arguments []ref) (text, bool) {
	var result text
	if method != "NewPath" && len(arguments) > 0 {
		result, arguments = s.spell(arguments[0]), arguments[1:]
	}

	switch method {
	case "Index", "Key":
		return slices.Concat(result, literal("["), s.operand("%v", arguments[0]), literal("]")), true
	case "NewPath", "Child":
		more, _ := s.items(arguments[1])
		for _, name := range append(arguments[:1:1], more...) {
			if len(result) > 0 {
				result = append(result, part{shown: "."})
			}
			result = append(result, s.spell(name)...)
		}
		return result, true
	}
	return nil, false
}
