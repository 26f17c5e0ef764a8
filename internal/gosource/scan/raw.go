package scan

import (
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// rawVerdict is the key in a response's JSON, with the start of its value.
var rawVerdict = regexp.MustCompile(`"allowed"\s*:\s*`)

// rawDenial recognises a response whose JSON is printed from a format, or added up from pieces.
func rawDenial(instruction ssa.Instruction) (denial, bool) {
	whole, _ := instruction.(ssa.Value)
	format, operands := formatOf(whole)
	at := rawVerdict.FindStringIndex(format)
	if at == nil {
		return denial{}, false
	}

	d := denial{Instruction: instruction, reason: whole, isRaw: true}
	switch verdict, earlier := format[at[1]:], len(verb.FindAllString(format[:at[0]], -1)); {
	case strings.HasPrefix(verdict, "true"):
		d.allowed = ssa.NewConst(constant.MakeBool(true), types.Typ[types.Bool])
	case strings.HasPrefix(verdict, "%") && earlier < len(operands):
		d.allowed = operands[earlier]
	}

	if call, ok := d.allowed.(*ssa.Call); ok && describe(call) == "strconv.FormatBool" {
		d.allowed = call.Call.Args[0]
	}
	return d, true
}

// formatOf returns the format and the operands of a call of package fmt, or what they would be for a sum of texts.
func formatOf(value ssa.Value) (format string, operands []ssa.Value) {
	switch v := value.(type) {
	case *ssa.Call:
		if path, _ := calledName(v); path == "fmt" && v.Call.Signature().Variadic() && len(v.Call.Args) > 1 {
			format, _ = stringOf(v.Call.Args[len(v.Call.Args)-2])
			operands, _ = itemsOf(v.Call.Args[len(v.Call.Args)-1])
		}
	case *ssa.BinOp:
		if isString(v.Type()) && !slices.ContainsFunc(uses(v), func(use ssa.Instruction) bool { return is[*ssa.BinOp](use) }) {
			return summed(v)
		}
	}
	return format, operands
}

func summed(value ssa.Value) (format string, operands []ssa.Value) {
	if piece, ok := stringOf(value); ok {
		return piece, nil
	}
	sum, ok := value.(*ssa.BinOp)
	if !ok {
		return "%s", []ssa.Value{value}
	}

	start, first := summed(sum.X)
	end, last := summed(sum.Y)
	return start + end, append(first, last...)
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
