// Package goal decides what a case should expect, given the targets' answers.
//
// It keeps all that a case says and that still holds, however loosely it is worded, and replaces the rest.
// Package casefile puts the result into the file's text.
package goal

import (
	"errors"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/lists"
)

// File is the new content of a case file.
type File struct {
	Path string
	Data []byte
	// Cases counts those whose expectations change.
	Cases int
}

// Files returns the files that must change for the cases to expect their answers. It writes nothing.
func Files(answers []Answered) ([]File, error) {
	type caseID struct{ path, name string }

	byID := make(map[caseID]Answered, len(answers))
	for _, answer := range answers {
		byID[caseID{answer.Case.File, answer.Case.Name}] = answer
	}
	paths := lists.Distinct(lists.Map(answers, func(answer Answered) string { return answer.Case.File }))

	var files []File
	var errs []error
	for _, path := range paths {
		data, changed, err := casefile.Update(path, func(name string, written casefile.Expectation) casefile.Goal {
			return byID[caseID{path, name}].goal(written) // a case that was not run has no answer
		})

		if err != nil {
			errs = append(errs, err)
		} else if changed > 0 {
			files = append(files, File{Path: path, Data: data, Cases: changed})
		}
	}

	return files, errors.Join(errs...)
}
