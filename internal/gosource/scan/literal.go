package scan

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource/scan/lang"
	"github.com/unhook/unhook/internal/lists"
)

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
	case isCause(t):
		return s.causeMaker(writes, r.frame), len(writes) > 0
	case isStatus(t) || nameOf(t) == "errors.StatusError" || is[*ssa.MakeMap](r.value) && message != nil:
		return maker{text: s.statusText(writes, r.frame)}, message != nil
	case !isError(t) || isCollector(r.value, writes):
		return maker{}, false
	case isFieldError(t) && !s.isOwn(t):
		s.nested = true
		return maker{kind: fieldError, text: s.fieldsText(writes, r.frame)}, true
	}
	return maker{text: s.errorText(t, writes, r.frame)}, true
}

// isCollector reports whether an error's literal is an empty list, to which faults are added later.
func isCollector(literal ssa.Value, writes []write) bool {
	if is[*ssa.MakeMap](literal) {
		return true
	}

	hasList := slices.ContainsFunc(fieldsOf(lang.Pointee(literal.Type())), func(field *types.Var) bool {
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

// causeMaker spells a status's cause. Its type is left out, and its field is only for the reader.
func (s speller) causeMaker(writes []write, in *frame) maker {
	var field, message text
	for _, w := range writes {
		switch w.key {
		case "field":
			field = s.spell(ref{w.value, in}).asLabel()
		case "message":
			message = s.spell(ref{w.value, in})
		}
	}

	if len(field) == 0 && !message.hasWords() { // it may only be another error's copy
		return maker{text: message}
	}
	return maker{kind: fieldError, text: sentence(field, message)}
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
	given := lists.Filter(fields, func(p part) bool { return !p.isHole() && text{{shown: p.shown}}.isProse() })
	for i, p := range printed {
		isGiven := slices.ContainsFunc(given, func(g part) bool { return g.shown == p.shown })
		if p.isHole() && p.hole.value.Parent() == result.Parent() {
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
