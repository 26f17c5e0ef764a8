package source

import (
	"io"
	"os"
)

// Open opens a file as UTF-8 text, whichever byte-order mark it was saved with.
func Open(name string) (io.ReadCloser, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}

	return struct {
		io.Reader
		io.Closer
	}{Text(file), file}, nil
}
