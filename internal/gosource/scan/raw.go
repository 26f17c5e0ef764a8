package scan

import (
	"strings"

	"golang.org/x/tools/go/ssa"
)

// isRawResponse reports whether a call prints a response's JSON from a format.
func isRawResponse(call *ssa.Call) bool {
	_, _, ok := rawResponse(call)
	return ok
}

// rawResponse returns the format that a call prints a response from, cut at its verdict.
func rawResponse(call *ssa.Call) (before, after string, ok bool) {
	if path, _ := calledName(call); path != "fmt" {
		return "", "", false
	}
	for _, argument := range call.Call.Args {
		if format, ok := stringOf(argument); ok {
			return strings.Cut(format, `"allowed":`)
		}
	}
	return "", "", false
}

func rawDenial(call *ssa.Call) (denial, bool) {
	before, after, _ := rawResponse(call)
	after = strings.TrimSpace(after)
	d := denial{Instruction: call, reason: call}

	values, _ := itemsOf(call.Call.Args[len(call.Call.Args)-1])
	if at := len(verb.FindAllString(before, -1)); strings.HasPrefix(after, "%") && at < len(values) {
		d.allowed = values[at]
	}
	return d, !strings.HasPrefix(after, "true")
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
