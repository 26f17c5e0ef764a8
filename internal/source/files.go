package source

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
)

// Files reads from FS, or from the operating system where FS is nil.
type Files struct{ FS fs.FS }

// Resolve returns name as seen from the folder dir.
func (f Files) Resolve(dir, name string) string {
	if f.FS != nil {
		return path.Join(dir, name)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// Read parses the named file.
func (f Files) Read(name string) ([]Node, error) {
	text, err := f.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return parseText(name, text)
}

// ReadFile returns the named file as UTF-8 text, whichever byte-order mark it was saved with.
func (f Files) ReadFile(name string) ([]byte, error) {
	data, err := f.readBytes(name)
	if err != nil {
		return nil, err
	}
	return textOf(name, data)
}

// readBytes returns the named file, or as much as shows that it is too large.
func (f Files) readBytes(name string) ([]byte, error) {
	file, err := f.open(name)
	if err != nil {
		return nil, f.missing(name, err)
	}
	defer func() { _ = file.Close() }()

	data, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if err != nil {
		return nil, pathError(name, err)
	}
	return data, nil
}

// missing words a failure to find a file, and suggests a neighbour with a like name.
func (f Files) missing(name string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return pathError(name, err)
	}

	entries, _ := f.readDir(filepath.Dir(name)) // the folder may be missing too
	names := lists.Map(entries, fs.DirEntry.Name)
	if near, ok := wording.Nearest(filepath.Base(name), names); ok && near != filepath.Base(name) {
		return Position{File: name}.Errorf("no such file or folder; did you mean %q?", near)
	}
	return Position{File: name}.Errorf("no such file or folder")
}

// pathError names the file once, where an error of package os would name it again.
func pathError(name string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return Position{File: name}.Errorf("%w", err)
}

func (f Files) open(name string) (fs.File, error) {
	if f.FS != nil {
		return f.FS.Open(name)
	}
	return os.Open(name)
}

func (f Files) stat(name string) (fs.FileInfo, error) {
	if f.FS != nil {
		return fs.Stat(f.FS, name)
	}
	return os.Stat(name)
}

func (f Files) readDir(name string) ([]fs.DirEntry, error) {
	if f.FS != nil {
		return fs.ReadDir(f.FS, name)
	}
	return os.ReadDir(name)
}

func (f Files) glob(pattern string) ([]string, error) {
	if f.FS != nil {
		return fs.Glob(f.FS, pattern)
	}
	return filepath.Glob(pattern)
}
