// Package safetext keeps text from files, objects and webhooks from acting on
// whatever shows it: a terminal, or a CI runner that reads commands in logs.
package safetext

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// logCommand is how GitHub, Azure Pipelines and TeamCity start a command anywhere in a line.
var logCommand = regexp.MustCompile(`##(\w*)\[`)

// Line returns text as one line, with what would not show as itself written as an escape.
// It changes nothing in its own result, so text may pass through it twice.
func Line(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		invalid := r == utf8.RuneError && size == 1
		if shows(r) && !invalid {
			out.WriteString(text[:size])
		} else {
			out.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		}
		text = text[size:]
	}

	line := out.String()
	if strings.HasPrefix(strings.TrimSpace(line), "::") { // a GitHub workflow command
		line = strings.Replace(line, "::", `\::`, 1)
	}
	if strings.Contains(line, "##") {
		line = logCommand.ReplaceAllString(line, `##$1\[`)
	}

	return line
}

// Lines is as Line, but keeps line ends, and turns tabs into spaces.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "    "))
	}
	return strings.Join(lines, "\n")
}

// JSON returns the same JSON value, with what Line would escape written as \u escapes.
func JSON(encoded []byte) []byte {
	out := make([]byte, 0, len(encoded))
	var last rune
	for _, r := range string(encoded) {
		isLayout := r < ' ' // an encoder leaves no control character inside a string
		startsCommand := r == '#' && last == '#'

		if isLayout || (shows(r) && !startsCommand) {
			out = utf8.AppendRune(out, r)
		} else {
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}

		last = r
	}
	return out
}

// shows lets the two joiners pass, since Persian and emoji are spelled with them.
func shows(r rune) bool { return unicode.IsGraphic(r) || r == '\u200c' || r == '\u200d' }

// Cut keeps about limit bytes of text: its start, and its end, where a message often has its point.
func Cut(text string, limit int) string {
	if len(text) <= limit+limit/10 {
		return text // the note on the cut would take back what it saves
	}

	head, tail := runeStart(text, limit*2/3), runeStart(text, len(text)-limit/3)
	return fmt.Sprintf("%s … (%d bytes cut) … %s", text[:head], tail-head, text[tail:])
}

// runeStart moves an index back to the start of its character. It gives up on bytes that are not UTF-8.
func runeStart(text string, at int) int {
	least := max(at-utf8.UTFMax, 0)
	for at > least && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
