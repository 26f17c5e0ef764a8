package casefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/format"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// parsedFile is a case file as it stands.
type parsedFile struct {
	path      string
	text      []byte
	documents []source.Node
	cases     []parsedCase
	// requests is all that an update must leave as it is: each base, and each case less its expectation.
	requests []string
}

type parsedCase struct {
	name        string
	node        source.Node
	expectation Expectation
}

func parseFile(path string, text []byte) (parsedFile, error) {
	documents, err := source.Parse(path, text)
	if err != nil {
		return parsedFile{}, err
	}

	file := parsedFile{path: path, text: text, documents: documents}
	for _, document := range documents {
		if err := file.addDocument(document); err != nil {
			return parsedFile{}, err
		}
	}
	return file, nil
}

func (f *parsedFile) addDocument(document source.Node) error {
	var written format.CaseFile
	if err := format.Decode(document, &written); err != nil {
		return err
	}

	base, err := written.Base.JSON()
	if err != nil {
		return err
	}
	f.requests = append(f.requests, string(base))

	for _, c := range written.Cases {
		expectation, err := writtenExpectation(c)
		if err != nil {
			return err
		}
		f.cases = append(f.cases, parsedCase{c.Name, c.At, expectation})
		f.requests = append(f.requests, writtenRequest(c))
	}
	return nil
}

func writtenExpectation(c format.Case) (Expectation, error) {
	stored, err := c.Stored.JSON()
	e := Expectation{
		Verdict: spec.Verdict(c.Expect), Layer: spec.Layer(c.Layer),
		Stored: jsonval.Object(stored), Warnings: c.Warnings,
	}

	if c.Errors != nil {
		e.Errors = lists.Map(c.Errors, func(written format.Error) spec.ExpectedError {
			return spec.ExpectedError{Field: written.Field, Message: written.Message, Reason: written.Reason}
		})
	}
	return e, err
}

// writtenRequest returns text that changes if the meaning of any key but those of the expectation does.
func writtenRequest(c format.Case) string {
	// A name or a note is text, whatever it looks like, and so may have no JSON form.
	var request strings.Builder
	fmt.Fprintf(&request, "%q %q", c.Name, c.Note)

	entries, _ := c.At.Entries() // the case has been decoded
	for _, entry := range entries {
		if entry.Key != "name" && entry.Key != "note" && !slices.Contains(expectationKeys, entry.Key) {
			value, _ := entry.Value.JSON() // the loader has reported what has no JSON form
			fmt.Fprintf(&request, " %s: %s", entry.Key, value)
		}
	}

	return request.String()
}
