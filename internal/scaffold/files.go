package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/scaffold/draft"
)

// checkVacant returns an error if something is at one of these paths within dir.
func checkVacant(dir string, paths ...string) error {
	for _, name := range paths {
		if name := filepath.Join(dir, name); exists(name) {
			return inTheWay(name)
		}
	}
	return nil
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func inTheWay(name string) error {
	return fmt.Errorf("%s exists, and init overwrites nothing; move it away to start again", name)
}

// createAll writes all of the files, or leaves dir as it was.
func createAll(dir string, files []draft.File) error {
	var created creations
	for _, file := range files {
		if err := created.addFile(filepath.Join(dir, file.Path), file.Content); err != nil {
			slices.Reverse(created)
			return errors.Join(err, errors.Join(lists.Map(created, os.Remove)...))
		}
	}
	return nil
}

// creations are the files and folders that were made, each folder before its contents.
type creations []string

func (c *creations) addFile(name, content string) error {
	if err := c.addFolder(filepath.Dir(name)); err != nil {
		return err
	}

	out, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return inTheWay(name)
	}
	if err != nil {
		return err
	}
	*c = append(*c, name)

	_, err = out.WriteString(content)
	return errors.Join(err, out.Close())
}

func (c *creations) addFolder(name string) error {
	if exists(name) {
		return nil
	}

	if err := c.addFolder(filepath.Dir(name)); err != nil {
		return err
	}
	if err := os.Mkdir(name, 0o755); err != nil {
		return err
	}

	*c = append(*c, name)
	return nil
}

// describeFiles names the files, or their folder where it has many.
func describeFiles(dir string, files []draft.File) []string {
	const many = 4

	sizes := map[string]int{}
	for _, file := range files {
		sizes[path.Dir(file.Path)]++
	}

	return lists.Distinct(lists.Map(files, func(file draft.File) string {
		if folder := path.Dir(file.Path); folder != "." && sizes[folder] >= many {
			return fmt.Sprintf("%s, with %d files", filepath.Join(dir, folder), sizes[folder])
		}
		return filepath.Join(dir, file.Path)
	}))
}
