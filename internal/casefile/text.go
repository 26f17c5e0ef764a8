package casefile

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// span is a range of bytes.
type span struct{ start, end int }

func emptySpan(at int) span { return span{at, at} }

func covers(spans []span, at int) bool {
	return slices.ContainsFunc(spans, func(s span) bool { return s.start <= at && at < s.end })
}

// fileText is the text of a file, whose lines may end in \n, \r\n or \r. Its methods take and return offsets.
type fileText []byte

// skip returns the end of what pattern, which starts with ^, matches at an offset.
func (t fileText) skip(pattern *regexp.Regexp, at int) int { return at + len(pattern.Find(t[at:])) }

// has reports whether one of chars is at an offset.
func (t fileText) has(at int, chars string) bool {
	return at < len(t) && strings.IndexByte(chars, t[at]) >= 0
}

func (t fileText) lineStart(at int) int { return bytes.LastIndexAny(t[:at], "\r\n") + 1 }

func (t fileText) lineEnd(at int) int {
	if n := bytes.IndexAny(t[at:], "\r\n"); n >= 0 {
		return at + n
	}
	return len(t)
}

// indentAt returns the white space that starts the line.
func (t fileText) indentAt(at int) string {
	line := t[t.lineStart(at):at]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// startsLine reports whether only white space comes before an offset on its line.
func (t fileText) startsLine(at int) bool { return t.lineStart(at)+len(t.indentAt(at)) == at }

// spacesTo returns the spaces that reach the column of an offset.
func (t fileText) spacesTo(at int) string {
	return strings.Repeat(" ", utf8.RuneCount(t[t.lineStart(at):at]))
}

// newline returns how the line at an offset ends, or else the one before it.
func (t fileText) newline(at int) string {
	end := t.lineEnd(at)
	if end == len(t) {
		end = max(t.lineStart(end)-1, 0)
	}

	switch around := t[max(end-1, 0):min(end+2, len(t))]; {
	case bytes.Contains(around, []byte("\r\n")):
		return "\r\n"
	case t.has(end, "\r"):
		return "\r"
	}
	return "\n"
}

// cursor turns lines and columns into offsets. It goes on from the last one, since they mostly come in order.
type cursor struct{ line, column, offset int }

// seek counts as the YAML parser does: from 1, in characters, and with three more line ends from Unicode.
func (c *cursor) seek(t fileText, line, column int) int {
	line, column = line-1, column-1
	if line < c.line || (line == c.line && column < c.column) {
		*c = cursor{}
	}

	for c.offset < len(t) && (c.line < line || (c.line == line && c.column < column)) {
		r, size := utf8.DecodeRune(t[c.offset:])
		c.offset += size
		c.column++

		if strings.ContainsRune("\n\u0085\u2028\u2029", r) || (r == '\r' && !t.has(c.offset, "\n")) {
			c.line, c.column = c.line+1, 0
		}
	}

	return c.offset
}
