// Package atomicfile writes files so that a full disk or a crash loses nothing.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write replaces the file at path, or leaves it as it was. It keeps the file's
// mode, writes through a link, and makes missing folders.
func Write(path string, data []byte) error {
	err := write(path, data)
	if err == nil {
		return nil
	}

	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err // its path is that of the temporary file
	}
	return fmt.Errorf("%s was not written: %w", path, err)
}

func write(path string, data []byte) error {
	info, err := os.Stat(path)
	if err != nil {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		return replace(path, data)
	}

	// Opening the file respects one that is read-only, which a rename would not.
	existing, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}

	// A device or a pipe cannot be replaced, nor the file behind a stream.
	if !info.Mode().IsRegular() || isStream(path) {
		_, err := existing.Write(data)
		return cmp.Or(err, existing.Close())
	}
	_ = existing.Close() // nothing was written

	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return replace(target, data)
}

func isStream(path string) bool {
	return path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/")
}
