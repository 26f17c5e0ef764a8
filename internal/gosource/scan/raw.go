package scan

import (
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// These are keys in a response's JSON, up to where their values start.
var (
	rawVerdict = regexp.MustCompile(`"allowed"\s*:\s*`)
	rawPatch   = regexp.MustCompile(`"patch"\s*:\s*"?`)
)

// rawDenial recognises a response whose JSON is printed from a format, or added up from pieces.
func rawDenial(instruction ssa.Instruction) (denial, bool) {
	whole, _ := instruction.(ssa.Value)
	rest, allowed := rawMember(whole, rawVerdict)

	if call, ok := unboxed(allowed).(*ssa.Call); ok && describe(call) == "strconv.FormatBool" {
		allowed = call.Call.Args[0]
	} else if strings.HasPrefix(rest, "true") {
		allowed = ssa.NewConst(constant.MakeBool(true), types.Typ[types.Bool])
	}
	return denial{Instruction: instruction, reason: whole, allowed: allowed, isRaw: true}, rest != ""
}

// rawMember returns what follows a key in the format of some JSON, and the operand that is printed there, if any.
func rawMember(whole ssa.Value, key *regexp.Regexp) (rest string, operand ssa.Value) {
	format, operands := formatOf(whole)
	at := key.FindStringIndex(format)
	if at == nil {
		return "", nil
	}

	rest, earlier := format[at[1]:], len(verb.FindAllString(format[:at[0]], -1))
	if strings.HasPrefix(rest, "%") && earlier < len(operands) {
		return rest, operands[earlier]
	}
	return rest, nil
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
		goesOn := slices.ContainsFunc(uses(v), func(use ssa.Instruction) bool { return is[*ssa.BinOp](use) })
		if isString(v.Type()) && !goesOn {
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
