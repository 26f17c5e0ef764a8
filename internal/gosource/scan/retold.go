package scan

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// isRetold reports whether a write only copies or rewords the reason of a response that has refused already.
func isRetold(reason write, allowed ssa.Value) bool {
	asksVerdict := func(g guard) bool { return quotesResponse(g.condition) }
	hasRefused := slices.ContainsFunc(guardsOf(reason.Block()), asksVerdict)
	isCopy := addressOf(reason.value) != nil

	return quotesResponse(reason.value) && (quotesResponse(allowed) || allowed == nil && (hasRefused || isCopy))
}

// quotesResponse reports whether a value is a part of a response, or a text or a status that is made of one.
func quotesResponse(value ssa.Value) bool {
	value = unboxed(value)
	if status := literalOf(value); status != nil {
		return slices.ContainsFunc(messageIn(writesTo(status)), func(w write) bool { return quotesResponse(w.value) })
	}
	if address := addressOf(value); address != nil {
		value = address
	}

	switch v := value.(type) {
	case *ssa.FieldAddr:
		return isOutcome(v.X.Type(), v.Field) || quotesResponse(v.X)
	case *ssa.Field:
		return isOutcome(v.X.Type(), v.Field) || quotesResponse(v.X)
	case *ssa.BinOp:
		return isString(v.Type()) && (quotesResponse(v.X) || quotesResponse(v.Y))
	case *ssa.Call:
		if path, _ := calledName(v); path == "fmt" && isString(v.Type()) {
			operands, _ := itemsOf(v.Call.Args[len(v.Call.Args)-1])
			return slices.ContainsFunc(operands, quotesResponse)
		}
	}
	return false
}

func isOutcome(t types.Type, field int) bool {
	return isResponse(t) && slices.Contains([]string{"allowed", "status", "result"}, keyOf(t, field))
}
