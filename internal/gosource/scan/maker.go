package scan

import (
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// maker is what an expression makes: an error, a response that refuses, or a text that may be the reason for one.
type maker struct {
	kind kind
	text text
	// allowed is a response's verdict, if it has one.
	allowed ref
	// wraps says that it may make nothing, as a wrapper does of a nil error.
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

// makerOf returns what a value makes, if it is not just handed on.
func (s speller) makerOf(r ref) (maker, bool) {
	switch v := r.value.(type) {
	case *ssa.Call:
		if from, _ := calledName(v); len(s.callees[v]) == 0 || isFieldError(v.Type()) && isFieldPackage(from) {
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
	if alias := functionOf(s.resolve(ref{call.Call.Value, in}).value); alias != nil && alias.Object() != nil {
		from, name = alias.Object().Pkg().Path(), alias.Object().Name()
		signature = alias.Signature
	}

	switch {
	case from == "fmt" && strings.HasPrefix(name, "Fprint"):
		return maker{kind: reason, text: s.printed(signature, arguments[1:])}, true
	case from == "fmt" && strings.HasPrefix(name, "Sprint"):
		return maker{kind: reason, text: s.printed(signature, arguments)}, true
	case from == "k8s.io/apimachinery/pkg/api/validation" && checks[name] != "":
		return s.checkMaker(name, arguments), true
	case signature.Recv() != nil || call.Call.IsInvoke() || !isError(call.Type()):
		return maker{}, false
	case isFieldError(call.Type()) && isFieldPackage(from):
		s.nested = true
		return s.fieldMaker(name, signature, arguments)
	case from == "fmt" && name == "Errorf":
		return maker{kind: plainError, text: s.printed(signature, arguments)}, true
	case nameOf(call.Type()) == "errors.StatusError":
		return s.statusMaker(name, signature, arguments)
	case !strings.Contains(path.Base(from), "err") && !isPrintf(call) && from != "google.golang.org/grpc/status":
		return maker{}, false
	}

	// What is left are errors.New and the libraries that copy it. Their Wrap takes an error first.
	at := slices.IndexFunc(arguments, func(r ref) bool { return isString(r.value.Type()) })
	if isPrintf(call) {
		at = len(arguments) - 2
	}
	if at < 0 {
		return maker{}, false
	}
	m := maker{text: s.printed(signature, arguments[at:])}
	if at > 0 && isError(arguments[0].value.Type()) {
		m.text, m.wraps = slices.Concat(m.text, literal(": "), s.operand("%v", arguments[0])), true
	}
	return m, true
}

// isPrintf reports whether a call is of some Errorf, or ends as one does: in a reason and its operands.
func isPrintf(call *ssa.Call) bool {
	_, name := calledName(call)
	last := len(call.Call.Args) - 1
	if !call.Call.Signature().Variadic() || last < 1 || !types.IsInterface(element(call.Call.Args[last].Type())) {
		return false
	}

	format, _ := stringOf(call.Call.Args[last-1])
	return name == "Errorf" || literal(format).isProse()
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

// denialMaker returns what a denial makes.
func (s speller) denialMaker(d denial, in *frame) maker {
	m := maker{kind: response}
	if d.allowed != nil {
		m.allowed = s.resolve(ref{d.allowed, in})
	}
	if d.reason == nil {
		return m
	}

	given := s.resolve(ref{d.reason, in})
	m.text = s.spell(given)
	if call, ok := d.Instruction.(*ssa.Call); ok && d.reason == call {
		arguments := refs(call.Call.Args, in)
		m.text = s.printed(call.Call.Signature(), arguments[max(len(arguments)-2, 0):])
	}
	if d.isRaw {
		m.text = rawMessage(m.text)
	}
	if status := literalOf(given.value); status != nil && !isError(status.Type()) {
		if made, ok := s.literalMaker(given.to(status)); ok || messageIn(writesTo(status)) == nil {
			m.text = made.text
		}
	}
	return m
}
