package source

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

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
	data, err := f.Bytes(name)
	if err != nil {
		return nil, err
	}
	return Parse(name, data)
}

// Bytes returns the named file, or as much as shows that it is too large.
func (f Files) Bytes(name string) ([]byte, error) {
	var file io.ReadCloser
	var err error
	if f.FS != nil {
		file, err = f.FS.Open(name)
	} else {
		file, err = os.Open(name)
	}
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

// Expand lists the files that name stands for: itself, the YAML and JSON files
// beneath a folder, or those of each match of a glob.
func (f Files) Expand(name string) ([]string, error) {
	roots := []string{name}
	if _, err := f.stat(name); err != nil {
		if roots, _ = f.glob(name); len(roots) == 0 {
			return nil, f.missing(name, err)
		}
	}
	var found listing
	for _, root := range roots {
		if err := f.walk(root, nil, &found); err != nil {
			return nil, err
		}
	}
	return found.files, nil
}

// listing is what a walk has found, and the folders that it has entered.
type listing struct {
	files   []string
	folders []fs.FileInfo
}

// walk follows links, since passing over a linked folder would lose its cases.
func (f Files) walk(name string, parents []fs.FileInfo, found *listing) error {
	info, err := f.stat(name)
	if err != nil {
		return pathError(name, err)
	}
	if !info.IsDir() {
		switch {
		case len(parents) > 0 && !IsData(name):
		case len(parents) > 0 && !info.Mode().IsRegular():
			return Position{File: name}.Errorf("not a regular file; move it out of the folder")
		default:
			found.files = append(found.files, name)
		}
		return nil
	}
	same := func(other fs.FileInfo) bool { return os.SameFile(other, info) }
	if slices.ContainsFunc(parents, same) {
		return Position{File: name}.Errorf("this link leads back to a folder that holds it; remove the loop")
	}
	if slices.ContainsFunc(found.folders, same) {
		return nil // links to links would otherwise multiply the walk
	}
	found.folders = append(found.folders, info)
	entries, err := f.readDir(name)
	if err != nil {
		return pathError(name, err)
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue // editors and archivers leave such files
		}
		if err := f.walk(f.Resolve(name, entry.Name()), append(parents, info), found); err != nil {
			return err
		}
	}
	return nil
}

// IsData reports whether name ends as a YAML or JSON file does.
func IsData(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

func (f Files) missing(name string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return pathError(name, err)
	}
	entries, _ := f.readDir(filepath.Dir(name))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if near, ok := wording.Nearest(filepath.Base(name), names); ok && near != filepath.Base(name) {
		return Position{File: name}.Errorf("no such file or folder; did you mean %q?", near)
	}
	return Position{File: name}.Errorf("no such file or folder")
}

func pathError(name string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return Position{File: name}.Errorf("%w", err)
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
