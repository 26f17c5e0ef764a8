package enginetest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
)

// targetName is that of the one target in testdata.
const targetName = "all"

// note is what a case wants beyond what the format can say. It is written as
// "policy", "cel crashed: no such key" or "server error: already exists".
type note struct {
	layer   spec.Layer
	crashed bool
	// fault is set if the case wants an error, and not the verdict that it expects.
	fault spec.Fault
	// text is part of the outcome's message.
	text string
}

func parseNote(written string) note {
	head, text, _ := strings.Cut(written, ": ")
	if fault, isError := strings.CutSuffix(head, " error"); isError {
		return note{fault: spec.Fault(fault), text: text}
	}

	layer, crashed := strings.CutSuffix(head, "crashed")
	return note{layer: spec.Layer(strings.TrimSpace(layer)), crashed: crashed, text: text}
}

// holdToNote fails unless a result is what its case and the case's note want. It is safe in any goroutine.
func holdToNote(t *testing.T, c spec.Case, result spec.Result) {
	t.Helper()
	want, outcome := parseNote(c.Note), result.Outcomes[targetName]
	fail := func(format string, args ...any) {
		t.Errorf("%s: %s: want %s\ngot %+v\nwith %+v",
			c.Position, c.Name, fmt.Sprintf(format, args...), outcome, result.Failures)
	}

	if !strings.Contains(outcome.Message, want.text) {
		fail("%q in the message", want.text)
	}

	if strings.Contains(outcome.Message, "'unhook.") {
		fail("none of unhook's own policies in the message")
	}

	if want.fault != "" {
		if outcome.Verdict != spec.Errored || outcome.Fault != want.fault {
			fail("an error of the %s", want.fault)
		}
		return
	}

	if outcome.Verdict != c.Expect || outcome.Layer != want.layer || outcome.Crashed != want.crashed {
		fail("%s at layer %q, crashed %t", c.Expect, want.layer, want.crashed)
	}

	isNoCrash := func(failure spec.Failure) bool { return failure.Kind != spec.KindCrash }
	if slices.ContainsFunc(result.Failures, isNoCrash) || result.Status.Holds() == want.crashed {
		fail("the case to fail for a crash, and for nothing else")
	}
}
