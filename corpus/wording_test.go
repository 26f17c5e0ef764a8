package corpus_test

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

var exact = flag.Bool("exact", false,
	"allow no difference in wording between the engines; the server must be of go.mod's release")

// The real server is of another release than the in-process engine. The releases word
// two things differently, and every other word must be the same.
var (
	// For a failed CEL rule, 1.34 quotes the value's type. 1.37 quotes a scalar, or nothing.
	quotedValue = regexp.MustCompile(`Invalid value: ("(\\.|[^"\\])*": )?`)
	// 1.37 enforces the format int32, beside the bounds that our schemas spell out.
	int32Format = "Checked value must be of type integer with format int32"
)

// differences describes each answer that a real server and the in-process engine did not give alike.
func differences(fromServer, inProcess *spec.Report) []string {
	var found []string
	for i, result := range fromServer.Cases {
		for target, want := range result.Outcomes {
			if text := difference(want, inProcess.Cases[i].Outcomes[target]); text != "" {
				found = append(found, fmt.Sprintf("%s: %s: %.2000s", result.Position, target, text))
			}
		}
	}

	return found
}

func difference(fromServer, inProcess spec.Outcome) string {
	if !fromServer.Answered() {
		return "the server gave no answer: " + fromServer.Message
	}
	if !*exact {
		fromServer, inProcess = inCommonWords(fromServer), inCommonWords(inProcess)
	}

	// The JSON leaves out what no report has, such as whether the request was tried twice.
	if diff := cmp.Diff(encode(fromServer), encode(inProcess)); diff != "" {
		return "-real +in process:\n" + diff
	}

	return ""
}

// inCommonWords takes out of an outcome what the releases word differently.
func inCommonWords(outcome spec.Outcome) spec.Outcome {
	unquoted := func(text string) string { return quotedValue.ReplaceAllString(text, "") }

	causes := lists.Filter(outcome.Errors, func(c spec.Cause) bool { return !strings.Contains(c.Message, int32Format) })
	for i := range causes {
		causes[i].Message = unquoted(causes[i].Message)
	}

	// The order follows the wording, and the whole message is only the causes again.
	slices.SortFunc(causes, func(a, b spec.Cause) int { return strings.Compare(a.String(), b.String()) })
	if len(causes) > 0 {
		outcome.Errors, outcome.Message = causes, ""
	}

	outcome.Warnings = lists.Map(outcome.Warnings, unquoted)
	slices.Sort(outcome.Warnings)

	return outcome
}

func TestOnlyTheKnownWordingIsExcused(t *testing.T) {
	rejection := func(messages ...string) string {
		causes := lists.Map(messages, func(message string) spec.Cause { return spec.Cause{Message: message} })
		return encode(inCommonWords(spec.Outcome{Verdict: spec.Rejected, Errors: causes}))
	}
	old := rejection(`Invalid value: "string": too long`)

	for _, test := range []struct {
		name     string
		messages []string
		same     bool
	}{
		{"the value is quoted", []string{`Invalid value: "a \"b\"": too long`}, true},
		{"nothing is quoted", []string{`Invalid value: too long`}, true},
		{"the format is enforced too", []string{`Invalid value: too long`, int32Format}, true},
		{"another message", []string{`Invalid value: "string": too short`}, false},
		{"one more cause", []string{`Invalid value: too long`, "is forbidden"}, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := rejection(test.messages...); (got == old) != test.same {
				t.Errorf("got %s beside %s, want same = %t", got, old, test.same)
			}
		})
	}
}
