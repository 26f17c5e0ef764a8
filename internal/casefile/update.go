package casefile

import (
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// Goal is what a case should come to expect.
type Goal struct {
	Expectation
	// Answer is all that could be said of the case's answer, or zero if it has none.
	// It fills a key that the expectation lacks and that cannot be removed.
	Answer Expectation
}

// Update returns the new content of a case file in which each case expects its goal, and the number of cases that
// change. Every other byte stays. It writes nothing, and returns no content if no case changes.
//
// goalOf is given the name of each case, and what the case expects now.
func Update(path string, goalOf func(name string, written Expectation) Goal) (data []byte, changed int, err error) {
	text, encoding, err := source.ReadFileToEdit(path)
	if err != nil {
		return nil, 0, err
	}
	file, err := parseFile(path, text)
	if err != nil {
		return nil, 0, err
	}

	goals := make([]Goal, len(file.cases))
	for i, c := range file.cases {
		goals[i] = goalOf(c.name, c.expectation)
	}
	changed = len(file.staleCases(goals))
	if changed == 0 {
		return nil, 0, nil
	}

	text, err = reach(goals, file)
	if err != nil {
		return nil, 0, err
	}

	data, err = encoding.NewEncoder().Bytes(text)
	return data, changed, err
}

// maxRounds bounds how far a change may travel from case to case through anchors.
const maxRounds = 16

// reach edits the file and parses it again until each case expects its goal, and returns the text.
func reach(goals []Goal, original parsedFile) ([]byte, error) {
	current := original

	for round := 0; ; round++ {
		stale := current.staleCases(goals)
		if len(stale) == 0 {
			return current.text, nil
		}

		// What an alias stands for may come right at its anchor, so the first round leaves it alone.
		e := newEditor(current, round > 0)
		for _, i := range stale {
			if err := e.editCase(current.cases[i], &goals[i]); err != nil {
				return nil, original.cases[i].node.Errorf("%w", err)
			}
		}

		edited, err := parseFile(original.path, e.apply())
		if err != nil || !slices.Equal(edited.requests, original.requests) || round == maxRounds {
			return nil, original.cases[stale[0]].node.Errorf("the answers cannot be written from here on " +
				"without changing something else; write them by hand, or spell out the aliases")
		}
		current = edited
	}
}

// staleCases returns the index of each case that does not expect its goal.
func (f parsedFile) staleCases(goals []Goal) []int {
	var stale []int
	for i, c := range f.cases {
		if len(c.expectation.keysThatDiffer(goals[i].Expectation)) > 0 {
			stale = append(stale, i)
		}
	}
	return stale
}

// fill gives a key that the goal lacks a value that holds of the answer.
func (g *Goal) fill(key string) {
	switch key {
	case keyErrors:
		g.Errors = append([]spec.ExpectedError{}, g.Answer.Errors...)
	case keyStored:
		g.Stored = jsonval.Map{}
	case keyWarnings:
		g.Warnings = append([]string{}, g.Answer.Warnings...)
	}
}
