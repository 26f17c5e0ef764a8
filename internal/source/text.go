package source

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// asText is where bytes become text. Without a byte-order mark they pass unchanged, so that
// the parser can name a line that is not UTF-8, which a decoder would change in silence.
func asText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder()))
}

// Open opens a file as UTF-8 text, whichever byte-order mark it was saved with.
func Open(name string) (io.ReadCloser, error) {
	file, err := Files{}.open(name)
	if err != nil {
		return nil, err
	}

	return struct {
		io.Reader
		io.Closer
	}{asText(file), file}, nil
}

// ReadFile returns a file as UTF-8 text, whichever byte-order mark it was saved with.
func ReadFile(name string) ([]byte, error) { return Files{}.ReadFile(name) }

// encodings are those that asText reads.
var encodings = []encoding.Encoding{
	encoding.Nop,
	unicode.UTF8BOM,
	unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// ReadFileToEdit is as [ReadFile], and also returns the encoding that turns the text back into the file's very
// bytes. It refuses a file that has none, such as UTF-16 with half of a surrogate pair.
func ReadFileToEdit(name string) ([]byte, encoding.Encoding, error) {
	data, err := Files{}.readBytes(name)
	if err != nil {
		return nil, nil, err
	}
	text, err := textOf(name, data)
	if err != nil {
		return nil, nil, err
	}

	for _, candidate := range encodings {
		if saved, err := candidate.NewEncoder().Bytes(text); err == nil && bytes.Equal(saved, data) {
			return text, candidate, nil
		}
	}

	return nil, nil, Position{File: name}.Errorf("the file's encoding is damaged; save it as UTF-8")
}

// textOf returns the whole of a file as text.
func textOf(name string, data []byte) ([]byte, error) {
	if len(data) > MaxFileSize {
		return nil, Position{File: name}.Errorf("larger than the limit of %d MiB; split the file", MaxFileSize>>20)
	}

	text, err := io.ReadAll(asText(bytes.NewReader(data)))
	if err != nil {
		return nil, pathError(name, err)
	}
	return text, nil
}
