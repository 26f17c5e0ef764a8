package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IsData reports whether name ends as a YAML or JSON file does.
func IsData(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

// Expand lists the files that name stands for: itself, the YAML and JSON files
// beneath a folder, or those of each match of a glob.
func (f Files) Expand(name string) ([]string, error) {
	roots := []string{name}
	if _, err := f.stat(name); err != nil {
		roots, _ = f.glob(name) // what is no valid glob is a missing file
		if len(roots) == 0 {
			return nil, f.missing(name, err)
		}
	}

	w := walker{files: f}
	for _, root := range roots {
		if err := w.visit(root, nil); err != nil {
			return nil, err
		}
	}

	return w.found, nil
}

// walker follows links, unlike fs.WalkDir, since skipping a linked folder would lose its cases.
type walker struct {
	files   Files
	found   []string
	entered []fs.FileInfo
}

// visit takes a file or a folder. parents are the folders that led to it.
func (w *walker) visit(name string, parents []fs.FileInfo) error {
	info, err := w.files.stat(name)
	if err != nil {
		return pathError(name, err)
	}

	// What was asked for by name may end in anything, or be a pipe.
	isNamed := len(parents) == 0

	switch {
	case info.IsDir():
		return w.enter(name, info, parents)
	case isNamed || (IsData(name) && info.Mode().IsRegular()):
		w.found = append(w.found, name)
	case IsData(name):
		return Position{File: name}.Errorf("not a regular file; move it out of the folder")
	}
	return nil
}

func (w *walker) enter(name string, folder fs.FileInfo, parents []fs.FileInfo) error {
	isSame := func(other fs.FileInfo) bool { return os.SameFile(other, folder) }
	if slices.ContainsFunc(parents, isSame) {
		return Position{File: name}.Errorf("this link leads back to a folder that holds it; remove the loop")
	}
	if slices.ContainsFunc(w.entered, isSame) {
		return nil // links to links would otherwise multiply the walk
	}
	w.entered = append(w.entered, folder)

	entries, err := w.files.readDir(name)
	if err != nil {
		return pathError(name, err)
	}

	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue // editors and archivers leave such files
		}
		if err := w.visit(w.files.Resolve(name, entry.Name()), append(parents, folder)); err != nil {
			return err
		}
	}
	return nil
}
