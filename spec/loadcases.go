package spec

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/format"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/internal/source"
)

// LoadCases reads the case files that the paths name in fsys: files, folders or
// globs. With no path, it reads all of fsys.
func LoadCases(fsys fs.FS, paths ...string) ([]Case, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}

	l := &loader{files: source.Files{FS: fsys}}
	cases := l.corpus(Position{}, unplaced(paths))

	if err := source.Sorted(l.errs...); err != nil {
		return nil, err
	}
	return cases, nil
}

// casePath is a file, folder or glob of cases, and where it is listed.
type casePath struct {
	path string
	at   Position
}

// unplaced is for paths that no file lists.
func unplaced(paths []string) []casePath {
	return lists.Map(paths, func(path string) casePath { return casePath{path: path} })
}

// corpus reads each file once, and none of the files in except.
func (l *loader) corpus(at Position, paths []casePath, except ...string) []Case {
	var files []string
	for _, path := range paths {
		files = append(files, l.expand(path, except)...)
	}
	files = lists.Distinct(files)

	cases := l.caseFiles(files)
	if len(cases) == 0 && len(l.errs) == 0 && l.keep == nil {
		l.note(at.errorf("the corpus is empty, so a run would prove nothing; %s", mendEmpty(files)))
	}

	return cases
}

// mendEmpty names the files that were read and had no case.
func mendEmpty(files []string) string {
	const most = 10

	names := strings.Join(lists.First(files, most), ", ")
	switch {
	case len(files) == 0:
		return "list a file that has cases"
	case len(files) > most:
		names += fmt.Sprintf(" and %d more", len(files)-most)
	}
	return "there is no case in " + names + "; add one under `cases`"
}

// expand lists the case files at a path. Bases and suites are none.
func (l *loader) expand(listed casePath, except []string) []string {
	found, err := l.files.Expand(listed.path)
	if err != nil {
		l.note(listed.at.errorf("%w", err))
		return nil
	}

	found = slices.DeleteFunc(found, func(file string) bool {
		name := filepath.Base(file)
		isSuite := file != listed.path && strings.TrimSuffix(name, filepath.Ext(name)) == "unhook"
		return strings.HasPrefix(name, "_") || isSuite || slices.Contains(except, file)
	})
	if len(found) == 0 {
		l.note(listed.at.errorf(
			"%s holds no case file; add one that ends in .yaml and does not start with _", listed.path))
	}

	return lists.Map(found, filepath.Clean)
}

// caseFiles reads files side by side, since parsing is most of a short run.
func (l *loader) caseFiles(files []string) []Case {
	read := make([][]Case, len(files))
	loaders := make([]loader, len(files))
	parallel.Each(len(files), func(i int) {
		loaders[i] = *l
		loaders[i].errs = nil
		read[i] = loaders[i].caseFile(files[i])
	})

	for _, each := range loaders {
		l.errs = append(l.errs, each.errs...)
	}
	return slices.Concat(read...)
}

// maxObjectBytes bounds what the cases of one file make of their bases and patches.
const maxObjectBytes = 128 << 20

func (l *loader) caseFile(file string) []Case {
	documents, err := l.files.Read(file)
	l.note(err)

	var cases []Case
	lines, size := map[string]int{}, 0

	for _, document := range documents {
		written, base := l.caseDocument(file, document, lines)

		for _, each := range written {
			c := l.oneCase(each, base)
			size += len(c.Request.Object) + len(c.Request.OldObject)
			if size > maxObjectBytes {
				l.note(c.errorf("with this case, the file's objects pass the limit of %d MiB; "+
					"make them smaller, or split the file", maxObjectBytes>>20))
				return nil
			}
			cases = append(cases, c)
		}
	}

	return cases
}

// caseDocument returns the cases of a document that are wanted and can be built, and
// their base. lines has the line of each name that the file has used so far.
func (l *loader) caseDocument(
	file string, document source.Node, lines map[string]int,
) ([]format.Case, json.RawMessage) {
	if document.Get("apiVersion").Exists() && !document.Get("cases").Exists() {
		l.note(document.Errorf("this is an object, not a case file; if it is a base, start the file's name with _"))
		return nil, nil
	}

	var written format.CaseFile
	decodeErr := format.Decode(document, &written)
	l.note(decodeErr)

	for _, each := range written.Cases {
		if first, twice := lines[each.Name]; twice && each.Name != "" {
			l.note(each.At.Errorf("the case on line %d is also named %q; rename one", first, each.Name))
		}
		lines[each.Name] = each.At.Position().Line
	}

	// Building a case from a broken base, or a broken case, would only repeat the mistake.
	base := l.base(file, written.Base)
	if base == nil && written.Base.Exists() {
		return nil, nil
	}
	return lists.Filter(written.Cases, func(each format.Case) bool {
		isWanted := l.keep == nil || l.keep(file, each.Name)
		return isWanted && (decodeErr == nil || format.Decode(each.At, &format.Case{}) == nil)
	}), base
}

func (l *loader) oneCase(written format.Case, base json.RawMessage) Case {
	mistakes := len(l.errs)
	c := Case{
		Position: positionOf(written.At), Name: written.Name, Note: written.Note, Request: l.request(written, base),
		Expect: Verdict(written.Expect), Stored: l.object("stored", written.Stored), Warnings: written.Warnings,
		Layer: Layer(written.Layer), Labels: l.labels(written),
	}
	if !written.Object.Exists() && !written.OldObject.Exists() {
		c.Base = base
	}

	if len(l.errs) == mistakes {
		if err := c.Request.complete(&Suite{}).validate(); err != nil {
			l.note(c.errorf("%w", err))
		}
	}

	for _, each := range written.Errors {
		expected := ExpectedError{Field: each.Field, Message: each.Message, Reason: each.Reason}
		if expected == (ExpectedError{}) {
			l.note(each.At.Errorf(matchesAnything))
		}
		c.Errors = append(c.Errors, expected)
	}

	l.note(l.checkCase(c, written))
	return c
}

func (l *loader) checkCase(c Case, written format.Case) error {
	key, contradiction := c.contradiction()

	switch {
	case strings.TrimSpace(c.Name) == "":
		return c.errorf("the name is empty; say what the case shows")
	case l.unanswered:
		return nil // the expectation is about to be rewritten, or is not used
	case c.Expect == "":
		return c.errorf(`"expect" is missing; add accepted or rejected, or let check --update fill it in`)
	case c.Expect == Rejected && written.Errors != nil && c.Errors == nil:
		return written.At.Get("errors").Errorf("a rejection has at least one error; list it, or remove errors")
	case contradiction != "" && !slices.Contains(c.Errors, ExpectedError{}): // that one was noted at its own line
		return written.At.Get(key).Errorf("%s", contradiction)
	}

	return nil
}
