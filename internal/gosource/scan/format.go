package scan

import (
	"go/constant"
	"go/types"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"
)

var verb = regexp.MustCompile(`%[-+# 0-9.*\[\]]*[a-zA-Z%]`)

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

// format returns the text that fmt.Sprintf makes.
func (s speller) format(format, list ref) text {
	pattern := s.spell(format)
	values, isKnown := s.items(list)

	var result text
	for _, p := range joined(pattern) {
		if p.isHole() {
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
	number := constantOf(resolved.value, constant.Int)
	if number != nil && !isError(t) && (verb == "%d" || verb == "%v") {
		return literal(number.ExactString())
	}

	spelled := s.spell(resolved)
	switch {
	case len(spelled) == 1 && spelled[0].isHole() && len(verb) == 2:
		return text{{shown: hole[0].shown, hole: spelled[0].hole}}
	case verb == "%s" || verb == "%v" || verb == "%w":
		return spelled
	case verb == "%q" && len(spelled) == 1:
		return literal(strconv.Quote(spelled[0].shown))
	}
	return hole
}
