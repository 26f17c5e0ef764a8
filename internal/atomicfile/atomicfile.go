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
	if err := write(path, data); err != nil {
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err // its path is that of the temporary file
		}
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	return nil
}

func write(path string, data []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		// Opening first also respects a file that is read-only, which a rename would not.
		existing, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		// A device or a pipe cannot be replaced, nor the file behind a stream.
		if mode = info.Mode().Perm(); !info.Mode().IsRegular() || isStream(path) {
			_, err = existing.Write(data)
			return cmp.Or(err, existing.Close())
		}
		_ = existing.Close() // nothing was written
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".unhook-*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

func isStream(path string) bool {
	return path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/")
}
