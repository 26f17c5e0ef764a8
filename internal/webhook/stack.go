package webhook

import (
	"regexp"
	"slices"
	"strings"
)

// This file holds all that is known of how programs print a panic.

// maxStackLines keeps the part of a stack that is nearest to the panic.
const maxStackLines = 20

var (
	// A structured log has the stack in a quoted string.
	unquoteStack = strings.NewReplacer(`\n`, "\n", `\t`, "\t")

	//	goroutine 7 [running]:
	//	main.(*kiln).check(0x0, {0x1, 0x2})
	//		/src/kiln.go:12 +0x1d
	goStack = regexp.MustCompile(`goroutine \d+ .*\[running.*\]:\n(?:.*\n[ \t]+.+:\d+.*\n?)+`)
	goFrame = regexp.MustCompile(`(?m)^\s*(\S+)\(.*\)\n\s+(.+?:\d+)`)

	// goReason comes before the stack, from net/http or from a program that dies.
	goReason = regexp.MustCompile(`(?m)(?:panic serving \S+|^panic|^fatal error): (.*)`)
	// goCaller is how net/http, and controller-runtime, name the call that panicked.
	goCaller = regexp.MustCompile(`(?:panic serving |requestID\W+)([\w.:-]*\w)`)
	// plumbing is in every stack.
	plumbing = regexp.MustCompile(`^(?:runtime\.|net/http\.|\S+/unhook/internal/webhook\.)`)

	pythonStack = regexp.MustCompile(`Traceback \(most recent call last\):\n(?:[ \t].*\n)+.+`)
)

// findStack returns the first stack in a program's output that is not known to be of another
// call than the callers', or "". It leaves out what differs from run to run.
func findStack(printed string, callers []string) string {
	printed = unquoteStack.Replace(printed)

	end := 0
	for _, at := range goStack.FindAllStringIndex(printed, -1) {
		before, stack := printed[end:at[0]], printed[at[0]:at[1]]
		end = at[1]

		caller := lastMatch(goCaller, lastLines(before, 2))
		if goFrame.MatchString(stack) && (caller == "" || slices.Contains(callers, caller)) {
			return describeStack(lastMatch(goReason, before), stack)
		}
	}
	return lastLines(pythonStack.FindString(printed), maxStackLines)
}

// describeStack returns the reason, if it is known, and a line for each frame from the panic down.
func describeStack(reason, stack string) string {
	var lines []string
	for _, frame := range goFrame.FindAllStringSubmatch(stack, -1) {
		switch function, place := frame[1], frame[2]; {
		case function == "panic":
			lines = nil // the frames so far are those that recovered
		case !plumbing.MatchString(function):
			lines = append(lines, "    "+function+" at "+place)
		}
	}

	if reason != "" {
		lines = slices.Insert(lines, 0, "panic: "+reason)
	}
	return strings.Join(lines[:min(len(lines), maxStackLines)], "\n")
}

// lastMatch returns the group of the pattern's last match, or "".
func lastMatch(pattern *regexp.Regexp, text string) string {
	matches := pattern.FindAllStringSubmatch(text, -1)
	if matches == nil {
		return ""
	}
	return matches[len(matches)-1][1]
}

func lastLines(text string, n int) string {
	lines := strings.Split(text, "\n")
	return strings.Join(lines[max(len(lines)-n, 0):], "\n")
}
