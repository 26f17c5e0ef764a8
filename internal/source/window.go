package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

var errTooLarge = fmt.Errorf(
	"no object ends within %d MiB of here; give YAML or JSON as kubectl prints it", MaxFileSize>>20)

// window holds the part of an input that has been read and not yet taken. A scanner looks
// ahead through it to find where something ends, and the text up to there is then taken.
type window struct {
	reader io.Reader
	// err is why no more can be read.
	err  error
	text []byte
	// offset and line are those of the start of text, in the whole input.
	offset, line int
}

func newWindow(reader io.Reader) *window { return &window{reader: reader, line: 1} }

// piece is text that was taken from a window, and the line on which it starts.
type piece struct {
	text []byte
	line int
}

// place turns a line of the piece into one of the whole input.
func (p piece) place(line int) int { return p.line + line - 1 }

// take removes the text before an offset, and returns it.
func (w *window) take(end int) piece {
	taken := piece{w.text[:end-w.offset], w.line}
	w.text, w.offset, w.line = w.text[len(taken.text):], end, w.lineAt(end)
	return taken
}

// isDone reports whether the whole input has been taken.
func (w *window) isDone() bool { return len(w.text) == 0 && errors.Is(w.err, io.EOF) }

func (w *window) lineAt(offset int) int { return w.line + countLineEnds(w.text[:offset-w.offset]) }

func (w *window) lastLine() int { return w.line + countLineEnds(w.text) }

// lineStart returns the offset of the line that an offset is in, or that of the window if the line started earlier.
func (w *window) lineStart(offset int) int {
	return w.offset + bytes.LastIndexByte(w.text[:offset-w.offset], '\n') + 1
}

// from returns a reader that starts at an offset and takes nothing. It must stay ahead of what is taken.
func (w *window) from(offset int) io.Reader { return &lookahead{w, offset} }

type lookahead struct {
	window *window
	offset int
}

func (l *lookahead) Read(buffer []byte) (int, error) {
	w := l.window

	if l.offset == w.offset+len(w.text) {
		if w.err == nil && len(w.text) > MaxFileSize {
			w.err = errTooLarge
		}
		if w.err != nil {
			return 0, w.err
		}

		var n int
		n, w.err = w.reader.Read(buffer)
		w.text = append(w.text, buffer[:n]...)
	}

	n := copy(buffer, w.text[l.offset-w.offset:])
	l.offset += n
	return n, nil
}
