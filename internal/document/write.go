package document

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/unhook/unhook/internal/safetext"
)

// Format is a way to lay a document out. Its values are those of the public report.Format.
type Format string

// The formats.
const (
	Text     Format = "text"
	JUnit    Format = "junit"
	Markdown Format = "markdown"
	GitHub   Format = "github"
	HTML     Format = "html"
)

// Options are what the writers need to know of the place where a document is read.
type Options struct {
	// Color allows terminal colours in Text.
	Color bool
	// Folder is the working folder as seen from the repository's root, for GitHub.
	Folder string
}

// Write renders a document. Equal documents give equal bytes.
func Write(w io.Writer, format Format, d *Document, options Options) error {
	var content string
	switch format {
	case Text:
		content = textWriter{color: options.Color}.document(d)
	case Markdown:
		content = markdown(d)
	case GitHub:
		content = annotations(d, options.Folder) + plain.ending(d)
	case JUnit:
		return writeJUnit(w, d)
	case HTML:
		return writePage(w, d)
	default:
		return fmt.Errorf("no report has the format %q; use text, json, junit, markdown, github or html", format)
	}

	_, err := io.WriteString(w, content)
	return err
}

// WriteJSON writes a feature's own struct as indented JSON that is safe to print in a log.
func WriteJSON[T any](w io.Writer, value T) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // rules are full of < and &&
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}

	_, err := w.Write(safetext.JSON(encoded.Bytes()))
	return err
}

// About how many bytes of a text are shown. JSON has the rest.
const (
	MaxLineBytes = 600
	// MaxMessageBytes is more, since an error may quote the last lines of a program's output.
	MaxMessageBytes = 6000
)

// short makes a text fit for one line.
func short(text string) string { return safetext.Line(safetext.Cut(text, MaxLineBytes)) }
