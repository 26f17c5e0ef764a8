// Package lang holds the facts about Go's types and operators that both the scan and its routes need.
package lang

import (
	"go/token"
	"go/types"
)

// Error is the interface error.
var Error = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

// Pointee returns the type that t points to, or t if it is no pointer.
func Pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// IsBasic reports whether t is a basic type of some kind.
func IsBasic(t types.Type, kind types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kind != 0
}

// Negated holds, for each comparison, the one that is true when it is false.
var Negated = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ,
	token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
}

// Mirrored holds, for each comparison, the one that says the same with its operands swapped.
var Mirrored = map[token.Token]token.Token{
	token.EQL: token.EQL, token.NEQ: token.NEQ, token.LSS: token.GTR,
	token.GEQ: token.LEQ, token.GTR: token.LSS, token.LEQ: token.GEQ,
}
