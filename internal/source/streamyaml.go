package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
)

// measurePreamble returns the length of the white space, comments, directives and --- that come before a
// document's content. It never reads a whole line of content, since an export may be one line.
func measurePreamble(input *bufio.Reader) int {
	for length := 0; ; {
		ahead, _ := input.Peek(len("--- ")) // the scan that follows meets the same error

		skipped := 0
		switch {
		case len(ahead) == 0:
		case isSpace(ahead[0]):
			skipped, _ = input.Discard(1)
		case startsWithMarker(ahead, "---"):
			skipped, _ = input.Discard(len("---"))
		case ahead[0] == '#' || ahead[0] == '%':
			line, _ := input.ReadBytes('\n')
			skipped = len(line)
		}

		if skipped == 0 {
			return length
		}
		length += skipped
	}
}

// scanYAML returns the end of the document whose content starts at an offset.
//
// It goes by lines, as apimachinery's YAMLReader does. That reader will not do here:
// it holds a whole document, and an export of a cluster is one document.
func (s *stream) scanYAML(content int) (int, error) {
	offset := s.input.lineStart(content)
	lines := bufio.NewReader(s.input.from(offset))
	list := yamlList{stream: s, state: atContent}

	for !s.stopped {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
		if len(line) == 0 || (offset > content && startsDocument(line)) {
			break
		}

		list.follow(line, offset)
		offset += len(line)
	}

	list.endItems(offset)
	return offset, nil
}

func startsDocument(line []byte) bool {
	return startsWithMarker(line, "---") || startsWithMarker(line, "%YAML")
}

// listState is where a line stands, in a document that may be a list or hold one under items.
type listState int

const (
	atContent listState = iota
	beforeItemsKey
	afterItemsKey
	inItems
	afterItems
)

// yamlList follows a document line by line, to cut batches between its items.
type yamlList struct {
	stream *stream
	state  listState
	// indent is that of each item's dash, and start is the offset of the first item that is not yet parsed.
	indent, start int
}

var itemsKey = regexp.MustCompile(`^(items|"items"|'items') *:\s*(#.*\s*)?$`)

// follow takes the line that starts at an offset.
func (l *yamlList) follow(line []byte, offset int) {
	if words := bytes.TrimSpace(line); len(words) == 0 || words[0] == '#' {
		return
	}

	content := bytes.TrimLeft(line, " ")
	indent, isItem := len(line)-len(content), startsWithMarker(content, "-")

	switch l.state {
	case atContent, beforeItemsKey, afterItemsKey:
		switch {
		case isItem && l.state != beforeItemsKey:
			l.state, l.indent, l.start = inItems, indent, offset
		case itemsKey.Match(line):
			l.state = afterItemsKey
		default:
			l.state = beforeItemsKey
		}

	case inItems:
		if isItem && indent == l.indent {
			l.cutIfDue(offset, false)
		} else if indent == 0 {
			l.endItems(offset)
		}
	}
}

func (l *yamlList) endItems(offset int) {
	if l.state == inItems {
		l.cutIfDue(offset, true)
		l.state = afterItems
	}
}

func (l *yamlList) cutIfDue(end int, isLast bool) {
	if l.stream.isBatchDue(end, isLast) {
		items := l.stream.cutBatch(l.start, end)
		l.stream.emitObjects(l.stream.parse(items.text, items.place))
		l.start = end
	}
}

// startsWithMarker reports whether text starts with marker, standing alone.
func startsWithMarker(text []byte, marker string) bool {
	rest, found := bytes.CutPrefix(text, []byte(marker))
	return found && (len(rest) == 0 || isSpace(rest[0]))
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' }
