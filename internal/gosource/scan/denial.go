package scan

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource/scan/lang"
	"github.com/unhook/unhook/internal/lists"
)

// denial is an instruction that makes a response refuse, or gives it its reason.
type denial struct {
	ssa.Instruction
	// reason is a text or a status, and allowed is the verdict. Either may be nil.
	reason, allowed ssa.Value
	// isRaw says that the reason is all of the response's JSON.
	isRaw bool
}

// isResponse reports whether a struct has the shape of an AdmissionResponse, or is kubewebhook's result.
func isResponse(t types.Type) bool {
	if allowed := member(t, "allowed"); allowed != nil {
		return lang.IsBasic(lang.Pointee(allowed), types.IsBoolean) && member(t, "uid", "status", "result") != nil
	}
	return strings.HasSuffix(nameOf(t), ".ValidatorResult") && member(t, "valid") != nil
}

// isStatus reports whether a struct has the shape of a metav1.Status, or of as much of one as a response needs.
func isStatus(t types.Type) bool {
	fields, ok := lang.Pointee(t).Underlying().(*types.Struct)
	if !ok || member(t, "message") == nil {
		return false
	}

	keys := []string{"typemeta", "metadata", "kind", "apiversion", "status", "message", "reason", "details", "code"}
	for i := range fields.NumFields() {
		if !slices.Contains(keys, keyOf(t, i)) {
			return false
		}
	}
	return true
}

// isCause reports whether a struct has the shape of a metav1.StatusCause, and its names in JSON.
func isCause(t types.Type) bool {
	var tags []string
	for i := range fieldsOf(lang.Pointee(t)) {
		_, tag := fieldOf(t, i)
		tags = append(tags, tag)
	}

	slices.Sort(tags)
	return !isError(t) && slices.Contains([]string{"field message", "field message reason"}, strings.Join(tags, " "))
}

// denialsIn returns a function's denials, and whether it makes any response.
func (a *admission) denialsIn(function *ssa.Function) (denials []denial, responds bool) {
	for instruction := range instructions(function) {
		call, ok := instruction.(*ssa.Call)
		if ok && len(a.callees[call]) == 0 && isReview(call.Type()) {
			responds = true
			denials = append(denials, denialsBy(call)...)
		}
		if d, ok := rawDenial(instruction); ok {
			denials = append(denials, d)
		}
		if returnsEmpty(instruction) {
			denials = append(denials, denial{Instruction: instruction})
		}
	}

	writes := writesIn(function)
	verdicts := lists.Filter(writes, isVerdict)
	reasons := lists.Filter(writes, func(w write) bool { return isReason(w, verdicts) })
	for _, reason := range reasons {
		allowed := verdictFor(reason, beside(reason, verdicts))
		if !isPlaceholder(reason, beside(reason, reasons)) && !isRetold(reason, allowed) {
			denials = append(denials, denial{Instruction: reason.Instruction, reason: reason.value, allowed: allowed})
		}
	}
	for _, verdict := range verdicts {
		if isUnexplained(verdict, beside(verdict, verdicts), beside(verdict, reasons)) {
			denials = append(denials, denial{Instruction: verdict.Instruction, allowed: verdict.value})
		}
	}
	for _, w := range writes {
		if isSilent(w) {
			denials = append(denials, denial{Instruction: w.Instruction})
		}
	}
	return denials, responds || len(denials)+len(verdicts) > 0
}

// beside returns those of the writes that may be to the same response as one.
func beside(one write, writes []write) []write {
	mine := literalOf(rootOf(one.holder))
	return lists.Filter(writes, func(w write) bool {
		theirs := literalOf(rootOf(w.holder))
		return mine == nil || theirs == nil || mine == theirs
	})
}

// isSilent reports whether a write is all that is set of a response which is then returned, and so refuses.
func isSilent(w write) bool {
	made, ok := w.holder.(*ssa.Alloc)
	if !ok || !isResponse(made.Type()) || w.key != "uid" || len(writesTo(made)) > 1 || alwaysRuns(w.Block()) {
		return false
	}

	return !slices.ContainsFunc(uses(made), func(use ssa.Instruction) bool {
		if load, ok := use.(*ssa.UnOp); ok && len(uses(load)) == 1 {
			use = uses(load)[0]
		}
		exit, leaves := use.(*ssa.Return)
		return !is[*ssa.FieldAddr](use) && (!leaves || len(exit.Results) > 1)
	})
}

// returnsEmpty reports whether an instruction sometimes returns a response in which nothing is set, and so refuses.
func returnsEmpty(instruction ssa.Instruction) bool {
	exit, ok := instruction.(*ssa.Return)
	if !ok || len(exit.Results) != 1 || alwaysRuns(exit.Block()) || exit.Block() == exit.Parent().Recover {
		return false
	}

	made := exit.Results[0]
	inner := member(made.Type(), "admissionresponse")
	isEmpty := is[*ssa.Const](made) && !isBlank(made) || is[*ssa.Alloc](made) && len(uses(made)) == 1
	return isEmpty && (isResponse(made.Type()) || inner != nil && isResponse(inner))
}

// denialsBy recognises a library's constructor of responses that refuse.
func denialsBy(call *ssa.Call) []denial {
	arguments := call.Call.Args
	switch _, name := calledName(call); {
	case name == "Denied" && len(arguments) == 1:
		return []denial{{Instruction: call, reason: arguments[0]}}
	case name == "Errored" && len(arguments) == 2:
		return []denial{{Instruction: call, reason: arguments[1]}}
	case name == "ValidationResponse" && len(arguments) == 2:
		return []denial{{Instruction: call, reason: arguments[1], allowed: arguments[0]}}
	case name == "MakeErrorStatus":
		return []denial{{Instruction: call, reason: call}}
	}
	return nil
}

func isVerdict(w write) bool {
	if is[*ssa.MapUpdate](w.Instruction) {
		return w.key == "allowed" && lang.IsBasic(unboxed(w.value).Type(), types.IsBoolean) &&
			slices.ContainsFunc(writesIn(w.Parent()), func(other write) bool {
				return other.key == "uid" || other.key == "response" || other.key == "status"
			})
	}
	return (w.key == "allowed" || w.key == "valid") && isResponse(w.holder.Type())
}

// isReason reports whether a write sets a response's status, or the message in it.
func isReason(w write, verdicts []write) bool {
	switch {
	case isBlank(unboxed(w.value)):
		return false
	case is[*ssa.MapUpdate](w.Instruction):
		return w.key == "status" && !isString(unboxed(w.value).Type()) &&
			slices.ContainsFunc(verdicts, func(verdict write) bool { return is[*ssa.MapUpdate](verdict.Instruction) })
	case isResponse(w.holder.Type()):
		return w.key == "status" || w.key == "result" || w.key == "message"
	case w.key != "message":
		return false
	}

	holder := w.holder
	if address := addressOf(holder); address != nil {
		holder = address
	}
	status, ok := holder.(*ssa.FieldAddr)
	return ok && isResponse(status.X.Type())
}

// isPlaceholder reports whether a write sets an empty status, whose message another sets.
func isPlaceholder(w write, reasons []write) bool {
	status := literalOf(w.value)
	return status != nil && messageIn(writesTo(status)) == nil &&
		slices.ContainsFunc(reasons, func(other write) bool { return other.key == "message" })
}

// verdictFor returns the verdict that goes with a reason, or nil if it is a refusal as far as can be told.
func verdictFor(reason write, verdicts []write) ssa.Value {
	for _, verdict := range slices.Backward(verdicts) {
		if verdict.Block() == reason.Block() {
			return verdict.value
		}
	}

	// A response refuses until it is told otherwise, which may happen on another path alone.
	isSure := func(verdict write) bool {
		return verdict.Block().Dominates(reason.Block()) || alwaysRuns(verdict.Block())
	}

	mayRefuse := lists.Filter(verdicts, func(verdict write) bool { return !isBool(verdict.value, true) })
	switch {
	case len(mayRefuse) == 0 && slices.ContainsFunc(verdicts, isSure):
		return verdicts[0].value
	case len(mayRefuse) == 1:
		return mayRefuse[0].value
	}
	return nil
}

// isUnexplained reports whether a verdict may refuse with no reason, and is not just a response's first value.
func isUnexplained(verdict write, verdicts, reasons []write) bool {
	block := verdict.Block()
	isComputed := !is[*ssa.Const](unboxed(verdict.value))

	return !isBool(verdict.value, true) && !quotesResponse(verdict.value) &&
		!slices.ContainsFunc(reasons, func(w write) bool {
			return isComputed || block.Dominates(w.Block()) || w.Block().Dominates(block) && !isPlaceholder(w, reasons)
		}) &&
		!slices.ContainsFunc(verdicts, func(w write) bool { return w.Block() != block && block.Dominates(w.Block()) })
}
