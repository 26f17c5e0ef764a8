package goal

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/unhook/unhook/internal/format"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// decode returns a file as UTF-8, and what turns such text back into the file's encoding.
func decode(path string, data []byte) (text []byte, encode func([]byte) ([]byte, error), err error) {
	scheme := encoding.Nop
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		scheme = unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		scheme = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		scheme = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	encode = scheme.NewEncoder().Bytes
	text, _ = io.ReadAll(source.Text(bytes.NewReader(data))) // what is lost shows below
	if again, err := encode(text); err != nil || !bytes.Equal(again, data) {
		return nil, nil, source.Position{File: path}.Errorf("the file's encoding is damaged; save it as UTF-8")
	}
	return text, encode, nil
}

// writtenFile is a case file as it stands.
type writtenFile struct {
	text      []byte
	documents []source.Node
	cases     []writtenCase
	// requests is all that an update must leave as it is: each base, and each case less its expectation.
	requests [][]byte
}

type writtenCase struct {
	name string
	node source.Node
	expectation
}

func read(path string, text []byte) (writtenFile, error) {
	documents, err := source.Parse(path, text)
	if err != nil {
		return writtenFile{}, err
	}
	file := writtenFile{text: text, documents: documents}
	for _, document := range documents {
		var written format.CaseFile
		if err := source.Decode(document, &written); err != nil {
			return file, err
		}
		base, err := written.Base.JSON()
		if err != nil {
			return file, err
		}
		file.requests = append(file.requests, base)
		for _, c := range written.Cases {
			if err := file.add(c); err != nil {
				return file, err
			}
		}
	}
	return file, nil
}

func (f *writtenFile) add(c format.Case) error {
	have := expectation{verdict: spec.Verdict(c.Expect), warnings: c.Warnings, errors: expectedErrors(c.Errors)}
	entries, err := c.At.Entries()
	var request []byte
	for _, entry := range entries {
		switch entry.Key {
		case keyExpect, keyErrors, keyWarnings:
		case "name", "note": // text, whatever it looks like
			request = append(request, jsonval.Encode([]string{entry.Key, entry.Value.Text()})...)
		case keyStored:
			have.stored, err = entry.Value.JSON()
		default:
			value, _ := entry.Value.JSON() // the loader has reported what has no JSON form
			request = append(append(request, entry.Key...), value...)
		}
	}
	f.cases, f.requests = append(f.cases, writtenCase{c.Name, c.At, have}), append(f.requests, request)
	return err
}

func expectedErrors(written []format.Error) []spec.ExpectedError {
	if written == nil {
		return nil
	}
	expected := []spec.ExpectedError{}
	for _, each := range written {
		expected = append(expected, spec.ExpectedError{Field: each.Field, Message: each.Message, Reason: each.Reason})
	}
	return expected
}
