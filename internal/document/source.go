package document

import (
	"cmp"
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// Source is what a run shows of places in a program's source.
type Source struct {
	// Counts sum the marks up, a line each. They are among the closing lines.
	Counts []string
	Lists  []MarkList
	// Legend says what each label means.
	Legend map[string]string
	// Files has the text of the files that the marks are in, by name. Any may be lacking.
	Files map[string]string
}

// MarkList is the marks of one kind, in the order of the source.
type MarkList struct {
	// Title is a heading, and Name a word for the JUnit test suite.
	Title, Name string
	// Minor says that its marks are for information, and can hold no gate back.
	Minor bool
	Marks []Mark
}

// Mark is one place in a source file, and what became of it. It never fails a run: an entry or a finding does that.
type Mark struct {
	Position spec.Position
	// Label is its status in a word or two, and Tone what kind of news that is.
	Label string
	Tone  Tone
	// Function is the one that it is in, and Text says what is there.
	Function, Text string
	// Evidence is the entry that shows the status, if there is one.
	Evidence Link
	// Reason says why the status is excused, if it is.
	Reason string
	// Only names the parts of which it holds, unless that is all.
	Only string

	// Settled says that it needs no more work. Only a verbose document, JUnit and the page list it then.
	Settled bool
}

// Link names an entry, which the document need not have.
type Link struct {
	Title    string
	Position spec.Position
	// Part is the label of the entry's part, if it is in one.
	Part string
}

// worstFirst returns the marks that are to be listed, the bad ones first and the settled ones last.
func (l MarkList) worstFirst(withSettled bool) []Mark {
	rank := func(mark Mark) int {
		switch {
		case mark.Tone == Bad:
			return 0
		case !mark.Settled:
			return 1
		}
		return 2
	}

	marks := lists.Filter(l.Marks, func(mark Mark) bool { return withSettled || !mark.Settled })
	slices.SortStableFunc(marks, func(a, b Mark) int { return cmp.Compare(rank(a), rank(b)) })
	return marks
}

// mark returns such as `kiln.go:12: lost: validate: too hot; case "hot" at cases.yaml:4`, with no line end.
func (t textWriter) mark(mark Mark) string {
	label := t.paint(mark.Tone, short(wording.Join(" on ", mark.Label, mark.Only)))
	line := wording.Join(": ", short(mark.Position.String()), label, short(mark.Function), short(mark.Text))

	var evidence string
	if mark.Evidence.Title != "" {
		evidence = wording.Join(" at ", `case "`+mark.Evidence.Title+`"`, mark.Evidence.Position.String())
	}

	return wording.Join("; ", line, short(evidence), short(mark.Reason))
}

// markLines returns a whole line for each mark that is to be listed.
func (t textWriter) markLines(list MarkList, withSettled bool) []string {
	return lists.Map(list.worstFirst(withSettled), func(mark Mark) string { return t.mark(mark) + "\n" })
}
