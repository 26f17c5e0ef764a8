package scan

import (
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/lists"
)

// text is a message, as far as the source has it.
type text []part

// part is constant text, or else a hole that a value fills at run time.
type part struct {
	// shown is the constant, or the hole's verb.
	shown string
	hole  ref
	// aside marks what helps a reader, but may be missing from the webhook's answer.
	aside bool
}

func literal(s string) text { return text{{shown: s}} }

func (t text) String() string {
	return strings.Join(lists.Map(t, func(p part) string { return p.shown }), "")
}

func (t text) asAside() text {
	return lists.Map(t, func(p part) part { p.aside = true; return p })
}

func (t text) holes() []ref {
	return lists.Map(lists.Filter(t, func(p part) bool { return p.hole.value != nil }), func(p part) ref { return p.hole })
}

// says returns the runs of constant text that have a letter. A run ends at a line break, which quoting would respell.
func (t text) says() []string {
	var runs strings.Builder
	for _, p := range t {
		if p.hole.value != nil || p.aside {
			p.shown = "\n"
		}
		runs.WriteString(p.shown)
	}

	pieces := lists.Map(strings.FieldsFunc(runs.String(), unicode.IsControl), strings.TrimSpace)
	return lists.Filter(pieces, func(piece string) bool { return strings.ContainsFunc(piece, unicode.IsLetter) })
}

func (t text) hasWords() bool { return len(t.says()) > 0 }

// addsProseTo reports whether a text is another with a reason filled in, and not just a name or a value.
func (t text) addsProseTo(other text) bool {
	return slices.ContainsFunc(t, func(p part) bool {
		isOld := func(old part) bool { return strings.Contains(old.shown, p.shown) }
		return text{p}.isProse() && !slices.ContainsFunc(other, isOld)
	})
}

// isProse reports whether a text reads as a reason, and not as a name or a value. Some scripts have no spaces.
func (t text) isProse() bool {
	isUnspaced := func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) }
	return t.hasWords() && (len(strings.Fields(t.String())) > 1 || strings.ContainsFunc(t.String(), isUnspaced))
}

// speller works out texts.
type speller struct {
	*flow
	// fields are those of the error whose Error method is being read.
	fields map[*types.Var]ref
	// nested says that an error which is made for the message is part of it, and no rejection of its own.
	nested bool
	depth  int
}

const maxSpellingDepth = 40

// spell returns the text of a string, an error or a status.
func (s speller) spell(r ref) text {
	r = s.resolve(r)
	if s.depth++; s.depth > maxSpellingDepth {
		return text{{shown: "%s", hole: r}}
	}

	switch v := r.value.(type) {
	case *ssa.Const:
		if constant, ok := stringOf(v); ok && !isError(v.Type()) {
			return literal(constant)
		}
		if v.IsNil() {
			return nil
		}
	case *ssa.BinOp:
		if v.Op == token.ADD && isString(v.Type()) {
			return slices.Concat(s.spell(r.to(v.X)), s.spell(r.to(v.Y)))
		}
	case *ssa.Call:
		if spelled, ok := s.spellCall(v, r.frame); ok {
			return spelled
		}
	}

	if made, ok := r.value.(ssa.Instruction); s.isSentinel(r) || ok && s.nested && len(uses(r.value)) == 1 && made != nil {
		s.nested = true
		if m, ok := s.makerOf(r); ok {
			return m.text
		}
	}
	return text{{shown: "%s", hole: r}}
}

// isSentinel reports whether a value is made while its package is initialized.
func (s speller) isSentinel(r ref) bool {
	function := r.value.Parent()
	for f := r.frame; f != nil; f = f.up {
		function = f.call.Parent()
	}
	return function != nil && function.Name() == "init" && function.Syntax() == nil
}

func (s speller) spellCall(call *ssa.Call, in *frame) (text, bool) {
	arguments := refs(argumentsOf(call), in)
	path, name := calledName(call)

	switch {
	case name == "Error" && len(arguments) == 1 && isError(arguments[0].value.Type()):
		return s.spell(arguments[0]), true
	case path == "fmt" && name == "Sprintf":
		return s.format(arguments[0], arguments[1]), true
	case path == "fmt" && (name == "Sprint" || name == "Sprintln"):
		return s.print(arguments[0]), true
	case isPath(call.Type()):
		return s.path(name, arguments)
	}

	callee := call.Call.StaticCallee()
	if callee == nil || len(returnsOf(callee)) != 1 {
		return nil, false
	}
	result := ref{returnsOf(callee)[0].Results[0], s.enter(in, call, callee)}
	if !isString(call.Type()) && !s.isSentinel(result) {
		return nil, false
	}
	return s.spell(result), true
}

// resolve follows a value back for as long as it can be only one thing.
func (s speller) resolve(r ref) ref {
	for range maxSpellingDepth {
		next, ok := s.origin(r)
		if !ok {
			break
		}
		r = next
	}
	return r
}

func (s speller) origin(r ref) (ref, bool) {
	switch v := r.value.(type) {
	case *ssa.MakeInterface:
		return r.to(v.X), true
	case *ssa.ChangeInterface:
		return r.to(v.X), true
	case *ssa.ChangeType:
		return r.to(v.X), !isError(v.Type())
	case *ssa.Parameter:
		if r.frame != nil {
			return ref{argumentFor(r.frame.call, v), r.frame.up}, true
		}
	case *ssa.Field:
		field, _ := fieldOf(v.X.Type(), v.Field)
		return s.fields[field], s.fields[field].value != nil
	}

	switch address := addressOf(r.value).(type) {
	case *ssa.FieldAddr:
		field, _ := fieldOf(address.X.Type(), address.Field)
		return s.fields[field], s.fields[field].value != nil
	case *ssa.Global:
		value := onlyValue(address, s.globals[address])
		return ref{value: value}, value != nil && s.declares(address.Object())
	case *ssa.Alloc:
		value := onlyValue(address, uses(address))
		return r.to(value), value != nil
	}
	return r, false
}

// onlyValue returns what a variable is set to, if it is set once and otherwise only read.
func onlyValue(variable ssa.Value, uses []ssa.Instruction) ssa.Value {
	others := lists.Filter(uses, func(use ssa.Instruction) bool { return !is[*ssa.UnOp](use) })
	if len(others) != 1 {
		return nil
	}
	if store, ok := others[0].(*ssa.Store); ok && store.Addr == variable {
		return store.Val
	}
	return nil
}

// itemsOf returns the items of a slice that is written out, as variadic arguments are.
func itemsOf(list ssa.Value) (items []ssa.Value, ok bool) {
	slice, ok := list.(*ssa.Slice)
	if !ok || !is[*ssa.Alloc](slice.X) {
		return nil, isBlank(list)
	}

	for _, use := range uses(slice.X) {
		if item, ok := use.(*ssa.IndexAddr); ok {
			value := onlyValue(item, uses(item))
			if value == nil {
				return nil, false
			}
			items = append(items, value)
		}
	}
	return items, true
}

func (s speller) items(list ref) ([]ref, bool) {
	list = s.resolve(list)
	items, ok := itemsOf(list.value)
	return refs(items, list.frame), ok
}

var verb = regexp.MustCompile(`%[-+# 0-9.*\[\]]*[a-zA-Z%]`)

// format returns the text that fmt.Sprintf makes.
func (s speller) format(format, list ref) text {
	pattern := s.spell(format)
	values, isKnown := s.items(list)

	var result text
	for _, p := range joined(pattern) {
		if p.hole.value != nil {
			// It may hold verbs too, so nobody knows which value goes to those after it.
			result, isKnown = append(result, p), isKnown && len(values) == 0
			continue
		}

		from := 0
		for _, at := range verb.FindAllStringIndex(p.shown, -1) {
			found := p.shown[at[0]:at[1]]
			result, from = append(result, part{shown: p.shown[from:at[0]]}), at[1]
			isKnown = isKnown && !strings.ContainsAny(found, "*[")

			switch {
			case found == "%%":
				result = append(result, part{shown: "%"})
			case isKnown && len(values) > 0:
				result, values = append(result, s.operand(found, values[0])...), values[1:]
			default:
				result = append(result, part{shown: found, hole: list})
			}
		}
		result = append(result, part{shown: p.shown[from:]})
	}
	return append(result, unseen(values...)...)
}

// joined makes one part of each run of constants.
func joined(t text) text {
	var result text
	for _, p := range t {
		if last := len(result) - 1; last >= 0 && p.hole.value == nil && result[last].hole.value == nil {
			result[last].shown += p.shown
		} else {
			result = append(result, p)
		}
	}
	return result
}

// unseen returns holes for values that go into a message at no known place.
func unseen(values ...ref) text {
	return lists.Map(values, func(value ref) part { return part{hole: value} })
}

// print returns the text that fmt.Sprint makes, but for its spaces.
func (s speller) print(list ref) text {
	values, ok := s.items(list)
	if !ok {
		return text{{shown: "%v", hole: list}}
	}

	var result text
	for _, value := range values {
		result = append(result, s.operand("%v", value)...)
	}
	return result
}

// operand returns the text that a verb makes of a value.
func (s speller) operand(verb string, value ref) text {
	resolved := s.resolve(value)
	hole := text{{shown: verb, hole: resolved}}

	t := resolved.value.Type()
	if box, ok := value.value.(*ssa.MakeInterface); ok {
		t = box.X.Type()
	}
	if !isError(t) && (asks(t, "String") || asks(t, "Format")) && !isPath(t) {
		return hole
	}
	if number := constantOf(resolved.value, constant.Int); number != nil && !isError(t) && (verb == "%d" || verb == "%v") {
		return literal(number.ExactString())
	}

	spelled := s.spell(resolved)
	switch {
	case len(spelled) == 1 && spelled[0].hole.value != nil && len(verb) == 2:
		return text{{shown: hole[0].shown, hole: spelled[0].hole}}
	case verb == "%s" || verb == "%v" || verb == "%w":
		return spelled
	case verb == "%q" && len(spelled) == 1:
		return literal(strconv.Quote(spelled[0].shown))
	}
	return hole
}

func isPath(t types.Type) bool { return nameOf(t) == "field.Path" }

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
