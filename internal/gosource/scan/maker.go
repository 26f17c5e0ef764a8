package scan

import (
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/lists"
)

// maker is what an expression makes: an error, a response that refuses, or a text that may be the reason for one.
type maker struct {
	kind kind
	text text
	// allowed is a response's verdict, if it has one.
	allowed ref
	// wraps says that it makes nothing of a nil error.
	wraps bool
}

type kind int

const (
	plainError kind = iota
	// A fieldError names a field, so it is a rule even if another's error is its detail.
	fieldError
	response
	reason
)

func isFieldError(t types.Type) bool {
	return nameOf(t) == "field.Error" || strings.HasSuffix(nameOf(t), ".FieldError")
}

// makerOf returns what a value makes, if it is not just handed on.
func (s speller) makerOf(r ref) (maker, bool) {
	switch v := r.value.(type) {
	case *ssa.Call:
		if len(s.callees[v]) == 0 || isFieldError(v.Type()) && isFieldPackage(v) {
			return s.libraryMaker(v, r.frame)
		}
	case *ssa.Alloc, *ssa.MakeMap:
		return s.literalMaker(r)
	case *ssa.BinOp:
		return maker{kind: reason, text: s.spell(r)}, v.Op == token.ADD && isString(v.Type())
	case *ssa.ChangeType:
		if isError(v.Type()) && isString(v.Type()) {
			return maker{text: s.stringError(v.Type(), s.spell(r.to(v.X)))}, true
		}
	case *ssa.Const:
		return s.constantMaker(v)
	}
	return maker{}, false
}

func isFieldPackage(call *ssa.Call) bool {
	from, _ := calledName(call)
	return from == "k8s.io/apimachinery/pkg/util/validation/field" || from == "knative.dev/pkg/apis"
}

func (s speller) constantMaker(c *ssa.Const) (maker, bool) {
	constant, isText := stringOf(c)
	switch {
	case isBlank(c):
		return maker{}, false
	case !isError(c.Type()):
		return maker{kind: reason, text: literal(constant)}, isText
	case isText:
		return maker{text: s.stringError(c.Type(), literal(constant))}, true
	}
	return maker{text: s.errorText(c.Type(), nil, nil)}, true
}

// libraryMaker recognises the constructors of errors and texts.
func (s speller) libraryMaker(call *ssa.Call, in *frame) (maker, bool) {
	from, name := calledName(call)
	signature, arguments := call.Call.Signature(), refs(call.Call.Args, in)

	switch {
	case from == "fmt" && strings.HasPrefix(name, "Fprint"):
		return maker{kind: reason, text: s.printed(signature, arguments[1:])}, true
	case from == "fmt" && strings.HasPrefix(name, "Sprint"):
		return maker{kind: reason, text: s.printed(signature, arguments)}, true
	case signature.Recv() != nil || call.Call.IsInvoke() || !isError(call.Type()):
		return maker{}, false
	case isFieldError(call.Type()) && isFieldPackage(call):
		s.nested = true
		return s.fieldMaker(name, signature, arguments)
	case from == "fmt" && name == "Errorf":
		return maker{text: s.printed(signature, arguments)}, true
	case nameOf(call.Type()) == "errors.StatusError":
		return s.statusMaker(name, signature, arguments)
	case !strings.Contains(path.Base(from), "err") && name != "Errorf" && from != "google.golang.org/grpc/status":
		return maker{}, false
	}

	// What is left are errors.New and the libraries that copy it. Their Wrap takes an error first.
	at := slices.IndexFunc(arguments, func(r ref) bool { return isString(r.value.Type()) })
	if at < 0 {
		return maker{}, false
	}
	m := maker{text: s.printed(signature, arguments[at:])}
	if at > 0 && isError(arguments[0].value.Type()) {
		m.text, m.wraps = slices.Concat(m.text, literal(": "), s.operand("%v", arguments[0])), true
	}
	return m, true
}

// printed returns the text of a call's last arguments, which are those of a Printf, of a Print, or a string.
func (s speller) printed(signature *types.Signature, arguments []ref) text {
	switch {
	case signature.Variadic() && len(arguments) == 2:
		return s.format(arguments[0], arguments[1])
	case signature.Variadic() && len(arguments) == 1:
		return s.print(arguments[0])
	}
	return s.spell(arguments[0])
}

// openings are the words that the constructors of package field and of knative put first.
var openings = map[string]string{
	"Invalid": "Invalid value", "TypeInvalid": "Invalid value", "Required": "Required value",
	"Duplicate": "Duplicate value", "NotSupported": "Unsupported value", "NotFound": "Not found",
	"Forbidden": "Forbidden", "InternalError": "Internal error",
	"TooLong": "Too long", "TooLongMaxLength": "Too long", "TooLongCharacters": "Too long",
	"TooShort": "Too short", "TooMany": "Too many", "TooFew": "Too few",

	"ErrMissingField": "missing field(s)", "ErrDisallowedFields": "must not set the field(s)",
	"ErrInvalidValue": "invalid value", "ErrInvalidArrayValue": "invalid value", "ErrInvalidKeyName": "invalid key name",
	"ErrMissingOneOf": "expected exactly one, got neither", "ErrMultipleOneOf": "expected exactly one, got both",
	"ErrOutOfBoundsValue": "expected", "ErrGeneric": "",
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

	// A cause has no field in its message, and a program may print the detail alone.
	kind := literal(opening)
	if detail.hasWords() {
		kind = kind.asAside()
	}
	for len(field) > 0 && (!field[:1].hasWords() || field[0].hole.value != nil) {
		field = field[1:]
	}
	field = lists.Map(field, func(p part) part { return part{shown: p.shown, aside: true} })
	return maker{kind: fieldError, text: append(sentence(field, kind, detail), rest...)}, true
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

// sentence joins those of the texts that are not empty with colons.
func sentence(texts ...text) text {
	var result text
	for _, t := range texts {
		if t.String() != "" && result.String() != "" {
			result = append(result, part{shown: ": ", aside: true})
		}
		result = append(result, t...)
	}
	return result
}

// statusMaker spells a constructor of apimachinery's package errors, such as NewForbidden.
func (s speller) statusMaker(name string, signature *types.Signature, arguments []ref) (maker, bool) {
	var detail text
	for i, argument := range arguments {
		switch signature.Params().At(i).Name() {
		case "errs":
			return maker{}, false
		case "err", "reason", "message":
			detail = s.spell(argument)
		}
	}

	if detail.hasWords() {
		return maker{text: detail}, true
	}
	return maker{text: sentence(literal(strings.TrimPrefix(name, "New")).asAside(), detail)}, true
}

// literalOf returns the struct or map that a value is written as, or nil.
func literalOf(value ssa.Value) ssa.Value {
	value = unboxed(value)
	if address := addressOf(value); address != nil {
		value = address
	}

	switch v := value.(type) {
	case *ssa.MakeMap:
		return v
	case *ssa.Alloc:
		_, isStruct := pointee(v.Type()).Underlying().(*types.Struct)
		isCopy := slices.ContainsFunc(uses(v), func(use ssa.Instruction) bool {
			store, ok := use.(*ssa.Store)
			return ok && store.Addr == v && !is[*ssa.Const](store.Val)
		})
		if isStruct && !isCopy {
			return v
		}
	}
	return nil
}

// messageIn returns the writes that give a status its words, or nil.
func messageIn(writes []write) []write {
	for _, key := range []string{"message", "reason"} {
		if found := lists.Filter(writes, func(w write) bool { return w.key == key }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// literalMaker recognises the literal of an error or of a status.
func (s speller) literalMaker(r ref) (maker, bool) {
	if literalOf(r.value) != r.value {
		return maker{}, false
	}
	t, writes := r.value.Type(), writesTo(r.value)
	message := messageIn(writes)

	switch {
	case len(message) > 1 || len(message) == 1 && message[0].Block() != r.value.(ssa.Instruction).Block():
		return maker{}, false // each of those is a reason
	case isStatus(t) || nameOf(t) == "errors.StatusError" || is[*ssa.MakeMap](r.value) && message != nil:
		return maker{text: s.statusText(writes, r.frame)}, message != nil
	case !isError(t) || isCollector(t, writes):
		return maker{}, false
	case isFieldError(t) && !s.isOwn(t):
		s.nested = true
		return maker{kind: fieldError, text: s.fieldsText(writes, r.frame)}, true
	}
	return maker{text: s.errorText(t, writes, r.frame)}, true
}

// isCollector reports whether an error's literal is an empty list, to which faults are added later.
func isCollector(t types.Type, writes []write) bool {
	fields := pointee(t).Underlying().(*types.Struct)
	hasList := slices.ContainsFunc(slices.Collect(fields.Fields()), func(field *types.Var) bool {
		_, isList := field.Type().Underlying().(*types.Slice)
		return isList
	})
	return hasList && !slices.ContainsFunc(writes, func(w write) bool {
		return w.Block() == rootOf(w.holder).(ssa.Instruction).Block() && !isBlank(w.value)
	})
}

func (s speller) statusText(writes []write, in *frame) text {
	var result text
	for _, w := range messageIn(writes) {
		result = s.spell(ref{w.value, in})
	}
	for _, w := range writes {
		if w.key == "details" || w.key == "causes" {
			result = append(result, unseen(ref{w.value, in})...)
		}
	}
	return result
}

// fieldsText returns the text of an error whose way of printing its fields is not known.
func (s speller) fieldsText(writes []write, in *frame) text {
	var result text
	for _, w := range writes {
		value := ref{w.value, in}
		switch t := unboxed(w.value).Type(); {
		case holdsErrors(t) || types.Identical(t, types.NewSlice(types.Typ[types.String])) && w.key != "paths":
			result = sentence(result, text{{shown: "%v", hole: s.resolve(value)}})
		case !isString(t) || w.key == "badvalue" || nameOf(t) == "field.ErrorType":
		case w.key == "message" || w.key == "msg" || w.key == "detail":
			result = sentence(result, s.spell(value))
		default:
			result = sentence(result, s.spell(value).asAside())
		}
	}
	return result
}

// errorText returns the text of one of the program's own errors, by reading its Error method.
func (s speller) errorText(t types.Type, writes []write, in *frame) text {
	fields := s.fieldsText(writes, in)
	result := s.errorResult(t)
	if result == nil || s.fields != nil {
		return orName(fields, t)
	}

	s.fields = map[*types.Var]ref{}
	for _, w := range writes {
		address := w.Instruction.(*ssa.Store).Addr.(*ssa.FieldAddr)
		field, _ := fieldOf(address.X.Type(), address.Field)
		s.fields[field] = ref{w.value, in}
	}
	printed := s.spell(ref{value: result})

	// The program may print the fields by other means, so the method's own words are only a last resort.
	given := lists.Filter(fields, func(p part) bool { return p.hole.value == nil && text{{shown: p.shown}}.isProse() })
	for i, p := range printed {
		isGiven := slices.ContainsFunc(given, func(g part) bool { return g.shown == p.shown })
		if p.hole.value != nil && p.hole.value.Parent() == result.Parent() {
			printed[i] = part{shown: p.shown, aside: true}
		} else if len(given) > 0 && !isGiven {
			printed[i].aside = true
		}
	}
	if !printed.hasWords() {
		return orName(fields, t)
	}
	return append(printed, unseen(fields.holes()...)...)
}

// errorResult returns what a type's Error method returns, or nil if that is not one expression of the program.
func (p *program) errorResult(t types.Type) ssa.Value {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, "Error")
	method := p.FuncValue(found.(*types.Func).Origin())
	if method == nil || len(returnsOf(method)) != 1 {
		return nil
	}
	return returnsOf(method)[0].Results[0]
}

// stringError returns the text of an error that is a string, which its Error method may or may not print.
func (s speller) stringError(t types.Type, value text) text {
	if result := s.errorResult(t); result != nil && is[*ssa.Parameter](unboxed(result)) {
		return value
	}
	return value.asAside()
}

func orName(t text, of types.Type) text {
	if t.String() == "" {
		return append(literal(nameOf(of)).asAside(), t...)
	}
	return t
}

// denialMaker returns what a denial makes.
func (s speller) denialMaker(d denial, in *frame) maker {
	m := maker{kind: response}
	if d.allowed != nil {
		m.allowed = s.resolve(ref{d.allowed, in})
	}
	if d.reason == nil {
		return m
	}

	if call, ok := d.Instruction.(*ssa.Call); ok && d.reason == call {
		arguments := refs(call.Call.Args, in)
		m.text = s.printed(call.Call.Signature(), arguments[max(len(arguments)-2, 0):])
		if isRawResponse(call) {
			m.text = rawMessage(m.text)
		}
		return m
	}

	given := s.resolve(ref{d.reason, in})
	m.text = s.spell(given)
	if status := literalOf(given.value); status != nil && !isError(status.Type()) {
		if made, ok := s.literalMaker(given.to(status)); ok || messageIn(writesTo(status)) == nil {
			m.text = made.text
		}
	}
	return m
}

// rawMessage returns the message in the text of a response's JSON.
func rawMessage(whole text) text {
	var message text
	isWithin := false
	for _, p := range joined(whole) {
		if _, after, ok := strings.Cut(p.shown, `"message":`); ok && !isWithin {
			p.shown, isWithin = strings.TrimPrefix(strings.TrimSpace(after), `"`), true
		}
		if !isWithin {
			continue
		}

		if end := strings.IndexAny(p.shown, `"}\`); end >= 0 {
			return append(message, part{shown: p.shown[:end]})
		}
		message = append(message, p)
	}
	return message
}
