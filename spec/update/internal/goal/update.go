// Package goal writes the baseline's answers into case files. It changes the
// bytes of stale or missing expectations, and no others.
package goal

import (
	"bytes"
	"errors"
	"slices"

	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// Answered is a case, and the baseline's answer to it.
type Answered struct {
	Case    spec.Case
	Outcome spec.Outcome
}

// File is the new content of a case file.
type File struct {
	Path string
	Data []byte
	// Cases counts those whose expectations change.
	Cases int
}

// Files returns the files that must change for the cases to expect their
// answers. It writes nothing.
func Files(answers []Answered) ([]File, error) {
	var paths []string
	byPath := map[string]map[string]Answered{}
	for _, answer := range answers {
		path := answer.Case.File
		if byPath[path] == nil {
			paths, byPath[path] = append(paths, path), map[string]Answered{}
		}
		byPath[path][answer.Case.Name] = answer
	}
	var files []File
	var errs []error
	for _, path := range paths {
		data, err := source.Files{}.Bytes(path)
		if err == nil {
			var file File
			if file, err = rewrite(path, data, byPath[path]); file.Cases > 0 {
				files = append(files, file)
			}
		}
		errs = append(errs, err)
	}
	return files, errors.Join(errs...)
}

// maxRounds bounds how far a change may travel from case to case through anchors.
const maxRounds = 16

// rewrite edits and reloads until each case expects what it should. It takes
// several rounds only where an edit reaches another case through an anchor.
func rewrite(path string, data []byte, answers map[string]Answered) (File, error) {
	text, encode, err := decode(path, data)
	if err != nil {
		return File{}, err
	}
	original, err := read(path, text)
	if err != nil {
		return File{}, err
	}
	file := File{Path: path}
	goals := make([]goal, len(original.cases))
	for i, c := range original.cases {
		if goals[i] = goalFor(c.expectation, answers[c.name]); len(goals[i].staleKeys(c.expectation)) > 0 {
			file.Cases++
		}
	}
	if file.Cases == 0 {
		return file, nil
	}
	current := original
	for round := 0; ; round++ {
		e := newEditor(current)
		var stale []writtenCase
		for i, c := range current.cases {
			if len(goals[i].staleKeys(c.expectation)) > 0 {
				stale = append(stale, original.cases[i])
				// What an alias stands for may be mended at its anchor, so at first it is left alone.
				if !e.editCase(c, &goals[i], round > 0) {
					return File{}, original.cases[i].node.Errorf("this case has no answer to write, and would take another's through a merge key; update it too, or give it its own")
				}
			}
		}
		if stale == nil {
			file.Data, err = encode(current.text)
			return file, err
		}
		if current, err = read(path, e.apply()); err != nil || !slices.EqualFunc(current.requests, original.requests, bytes.Equal) || round == maxRounds {
			return File{}, stale[0].node.Errorf("the answers cannot be written from here on without changing something else; write them by hand, or spell out the aliases")
		}
	}
}
