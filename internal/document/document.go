package document

import (
	"slices"
	"strings"
	"time"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// Document is what one command found.
type Document struct {
	// Name names the JUnit test suite of the findings and the conclusions.
	Name string
	// Subject says what was run, and Headings name the entries. Only the page has them.
	Subject  string
	Headings Headings
	Headline Headline

	// Index lists the entries in short, in their order. It comes first. Only Text and the page have it.
	Index []Table

	// Parts are the runs that this document sums up.
	Parts    []Part
	Entries  []Entry
	Findings []Finding
	Source   Source

	// Preface comes before the entries, and Notes after them. Only Text and the page show either.
	Preface []Table
	Notes   []Note

	// Summary holds the tables that bear the headline out, and Appendix those that are for
	// looking things up. The first of each matters most. A table with no rows is left out.
	Summary  []Table
	Appendix []Table
	// Excuses are the tables of what was let pass, and why. Only the page has them.
	Excuses []Table

	// Conclusions are the closing lines. Each message is a sentence that stands alone.
	Conclusions []Finding

	// NotShown is what a person must read before trusting the headline. It is nil in a document that has
	// no such section. A finding that is among Findings too is shown here alone.
	NotShown []Finding
	// Verbose shows all of NotShown, and not just the first of each kind, and the marks that are settled.
	Verbose bool
}

// Headings name the entries that are shown, and those that are folded. Empty ones are those of cases.
type Headings struct{ Shown, Folded string }

// Headline is the result in one line.
type Headline struct {
	Status  spec.Status
	Summary string
	// NoGate says that there was nothing to pass or to fail, so that Text prints no PASS.
	NoGate bool
}

// word returns PASS, FAIL or ERROR.
func (h Headline) word() string {
	if h.Status.Holds() {
		return "PASS"
	}
	return strings.ToUpper(string(h.Status))
}

// Part is one run among several. JUnit has all of its document. The other formats
// show its entries and findings, and leave the summing up to the whole.
type Part struct {
	// Title is such as "Kubernetes 1.34", and Label the shortest form of it, such as "1.34".
	Title, Label string
	Document     *Document
	// Absences say what took no part in the run, and why. They are shown after its findings.
	Absences []Finding
}

func (p Part) shownFindings() []Finding { return append(p.Document.shownFindings(), p.Absences...) }

// Entry is one thing that was tested, such as a case or a rule.
type Entry struct {
	Position spec.Position
	Status   spec.Status
	// Label, if it has a text, stands for the status on the page.
	Label Cell
	Title string
	// Uncut keeps the title whole, however long it is.
	Uncut bool
	// Topic names the group of entries that it belongs to.
	Topic string
	// Reason says in a few words why it did not pass.
	Reason string
	Detail Detail
	// Time is how long it took, if that is known. Only JUnit has it.
	Time time.Duration

	// Folded says that it needs no reader: it passed, or another entry tells the same.
	// Only JUnit, which lists every test, and the page have it.
	Folded bool
	// StandsFor is a sentence on the entries that were folded into this one.
	StandsFor string
}

// Detail is the body of an entry. Its fields are shown in their order, and any may be empty.
type Detail struct {
	// Listing holds lines of source, such as a request in YAML.
	Listing []string
	// Base is another listing, of which that one is a change. Only the page has it.
	Base    []string
	Answers []Answer
	// Preformatted holds lines whose spacing is to be kept.
	Preformatted []string
	Remarks      []Remark
}

func (d Detail) isEmpty() bool {
	return len(d.Listing)+len(d.Answers)+len(d.Preformatted)+len(d.Remarks) == 0
}

// Answer is what one target said.
type Answer struct {
	Target, Verdict string
	// Status is the entry's on this target.
	Status spec.Status
	// Messages are a line each.
	Messages []string
}

// Remark is a sentence or two about an entry, and may have a diff or some lines to show.
type Remark struct {
	Text string
	Diff *Diff
	// ToCopy holds lines that a person may paste into a file. They are never cut.
	ToCopy []string
}

// Diff shows how one value differs from another.
type Diff struct {
	// From and To name the two sides.
	From, To string
	Lines    []DiffLine
	// Omitted counts the lines that were left off the end.
	Omitted int
}

// DiffLine is a line of a [Diff].
type DiffLine struct {
	Change Change
	Text   string
}

// Change says which side of a diff has a line.
type Change int

// The changes.
const (
	Kept Change = iota
	Removed
	Added
)

// Finding is something that a command shows beside its entries.
type Finding struct {
	Position spec.Position
	// Status is what the finding does to the result. One that holds is advice.
	Status spec.Status
	// Kind is a word or two, for a title.
	Kind string
	// Target names the target that it is about, if there is one.
	Target string
	// Message may have several lines.
	Message string
	// Folded says that it needs no reader. Only JUnit has it.
	Folded bool
}

// Note is a paragraph that belongs to no entry: a line of text, which may introduce
// a listing, or else a finding that is set apart.
type Note struct {
	Text    string
	Listing []string
	Finding *Finding
}

// Table has rows that are as long as its header.
type Table struct {
	// Title is empty where the header says enough.
	Title  string
	Header []string
	Rows   [][]Cell
	// Figures counts the columns, from the first, that hold numbers and so align to the right.
	Figures int
}

// Cell is a table's cell.
type Cell struct {
	Text string
	Tone Tone
	// Link names the first entry that the cell counts, if it counts any.
	Link Link
}

// Cells returns a neutral cell for each text.
func Cells(texts ...string) []Cell {
	return lists.Map(texts, func(text string) Cell { return Cell{Text: text} })
}

// Tone is what kind of news a text is. A writer may show it by colour or by weight.
type Tone int

// The tones.
const (
	Neutral Tone = iota
	Heading
	Good
	Caution
	Bad
	// Unseen is of what nothing tried, and Unclear of what was tried to no purpose.
	Unseen
	Unclear
)

// ToneOf returns the tone in which a status is told.
func ToneOf(status spec.Status) Tone {
	switch status {
	case spec.StatusPass:
		return Good
	case spec.StatusGap:
		return Caution
	case spec.StatusFail, spec.StatusError:
		return Bad
	}
	return Neutral
}

func (d *Document) closingLines() []string {
	conclusions := lists.Map(d.Conclusions, func(conclusion Finding) string { return conclusion.Message })
	return append(conclusions, d.Source.Counts...)
}

func (d *Document) shownEntries() []Entry {
	return lists.Filter(d.Entries, func(entry Entry) bool { return !entry.Folded })
}

func (d *Document) shownFindings() []Finding {
	return lists.Filter(d.Findings, func(finding Finding) bool {
		return !finding.Folded && !slices.Contains(d.NotShown, finding)
	})
}
