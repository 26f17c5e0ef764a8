package routes

import (
	"go/token"
	"strconv"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/gosource/scan/lang"
	"github.com/unhook/unhook/internal/lists"
)

// comparers are the functions that compare their last two arguments, by the names that libraries give them.
var comparers = map[string]token.Token{
	"Equal": token.EQL, "Equals": token.EQL, "DeepEqual": token.EQL, "DeepDerivative": token.EQL, "EQ": token.EQL,
	"After": token.GTR, "GreaterThan": token.GTR, "GT": token.GTR, "GTE": token.GEQ, "GE": token.GEQ,
	"Before": token.LSS, "LessThan": token.LSS, "Less": token.LSS, "LT": token.LSS, "LTE": token.LEQ, "LE": token.LEQ,
	"NE": token.NEQ, "AtLeast": token.GEQ,
}

// predicate returns the condition under which a library's boolean has a truth.
func (f *Finder) predicate(r *result, truth bool) *formula {
	if r.call == nil || len(r.arguments) == 0 {
		return f.askAny(certain(r), gosource.Unknown, constants{})
	}

	first, last := r.arguments[0], r.arguments[len(r.arguments)-1]
	operands := r.arguments
	if r.call.Call.Signature().Variadic() {
		last, operands = f.items(last), operands[:len(operands)-1]
	}
	operator, compares := comparers[r.name]
	callbacks := f.callbacks(r.call, r.in)

	switch {
	case len(callbacks) > 0:
		isEvery := startsWith(r.name, "Every", "All")
		some := f.allOf(f.hasItems(callbacks[0]), f.truth(f.returned(callbacks[0], 0), !isEvery))
		return f.having(some, truth != (isEvery || startsWith(r.name, "None")))
	case compares && len(operands) >= 2:
		if !truth {
			operator = lang.Negated[operator]
		}
		return f.compare(operands[len(operands)-2], operator, operands[len(operands)-1])
	case r.name == "EqualFold":
		return f.among(f.derive(r.name, r.typ, first), last, truth)
	case isAmong(r.pkg, "strings", "bytes") && len(r.arguments) == 2:
		return f.matches(r, truth)
	case r.pkg == "regexp":
		against := f.constantsIn(first)
		if r.call.Call.Signature().Recv() == nil {
			against = constants{patterns: against.strings}
		}
		return f.askAny(last, wanting(gosource.Match, truth), constants{patterns: against.patterns})
	case isAmong(r.name, "HasAnnotation", "HasLabel"):
		entries := f.got(first, strings.ToLower(strings.TrimPrefix(r.name, "Has"))+"s")
		return f.hasKey(entries, last, r.typ, truth)
	case r.name == "ContainsFinalizer":
		return f.among(last, f.items(f.got(first, "finalizers")), truth)
	case startsWith(r.name, "Has", "Contains") && len(r.arguments) == 2:
		if t := argumentsOf(r.call)[0].Type(); isMap(t) {
			return f.hasKey(first, last, t, truth)
		}
		return f.among(last, f.items(first), truth)
	case isAmong(r.name, "IsZero", "Empty", "IsEmpty"):
		return f.present(f.loadValues(first), !truth)
	case isAmong(r.name, "IsDefined", "IsSet"):
		return f.present(f.loadValues(first), truth)
	case startsWith(r.name, "IsIn") && typeName(argumentsOf(r.call)[0].Type()) == "Context":
		return f.having(f.does(strings.ToUpper(strings.TrimPrefix(r.name, "IsIn"))), truth)
	case holdsErrors(argumentsOf(r.call)[0].Type()):
		if truth {
			return f.present(first, true)
		}
		return free
	case r.name == "ParseBool":
		return f.askAny(first, gosource.Equal, constants{strings: []string{strconv.FormatBool(truth)}})
	case r.index > 0 || startsWith(r.name, "Is", "Valid"):
		return f.askAny(certain(r), wanting(gosource.Valid, truth != strings.Contains(r.name, "Invalid")), constants{})
	}
	return f.askAny(certain(r), gosource.Unknown, f.constantsIn(certain(r)))
}

// does returns the test of the request's operation.
func (f *Finder) does(name string) *formula {
	if !isAmong(name, "CREATE", "UPDATE", "DELETE") {
		return free
	}
	return f.ask(source{read: operation}, gosource.Equal, constants{strings: []string{name}})
}

// matches returns the condition under which a text starts with, ends with or contains another.
func (f *Finder) matches(r *result, truth bool) *formula {
	whole, piece, want := r.arguments[0], r.arguments[1], wanting(gosource.Match, truth)
	if len(f.sources(whole)) == 0 {
		return f.askAny(piece, want, f.constantsIn(whole), r.name)
	}

	if others := f.sources(piece); len(others) > 0 {
		return f.relate(f.sources(whole)[0], want, others[0], f.forms(piece))
	}

	against := f.constantsIn(piece)
	if strings.HasSuffix(r.name, "Any") {
		against.strings = strings.Split(strings.Join(against.strings, ""), "")
	}
	runes := lists.Map(against.numbers, func(n int64) string { return string(rune(n)) })
	return f.askAny(whole, want, constants{strings: append(against.strings, runes...)}, r.name)
}

// among returns the condition under which a value is one of some others, or none of them.
func (f *Finder) among(value, others []term, truth bool) *formula {
	// What was put in a set does not matter to whether an item is in it.
	var members []term
	for _, t := range others {
		if t.is != (null{}) {
			members = append(members, term{t.is, always})
		}
	}

	// A set that is filled in some other way most likely holds the earlier items.
	if len(members) == 0 {
		members = value
	}

	return f.either(value, func(m meaning) *formula {
		return f.having(f.compare(certain(m), token.EQL, members), truth)
	})
}
