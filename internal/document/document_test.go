package document_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/spec"
)

var everyFormat = []document.Format{document.Text, document.JUnit, document.Markdown, document.GitHub}

func render(t *testing.T, format document.Format, d *document.Document) string {
	t.Helper()

	var out strings.Builder
	if err := document.Write(&out, format, d, document.Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// sample uses every part of the model. Each string is what text makes of a word for its place.
func sample(text func(word string) string) *document.Document {
	at := spec.Position{File: text("file"), Line: 7}
	finding := func(word string) document.Finding {
		return document.Finding{
			Position: at, Status: spec.StatusFail, Kind: text("kind"), Target: text("target"), Message: text(word),
		}
	}
	table := func(word string) document.Table {
		return document.Table{
			Title:  text("title"),
			Header: []string{text("n"), text(word)},
			Rows:   [][]document.Cell{document.Cells("100", text("cell"))},
		}
	}

	diff := &document.Diff{From: text("from"), To: text("to"), Omitted: 2, Lines: []document.DiffLine{
		{Change: document.Kept, Text: text("kept")},
		{Change: document.Removed, Text: text("removed")},
		{Change: document.Added, Text: text("added")},
	}}
	entry := document.Entry{
		Position: at, Status: spec.StatusFail, Title: text("entry"), Topic: text("topic"), Reason: text("reason"),
		StandsFor: text("others"),
		Detail: document.Detail{
			Listing: []string{text("listing")},
			Base:    []string{text("base")},
			Answers: []document.Answer{
				{Target: text("a"), Verdict: text("b"), Status: spec.StatusFail},
				{Target: "long", Verdict: "c", Messages: []string{text("d"), text("e")}},
			},
			Preformatted: []string{text("preformatted")},
			Remarks:      []document.Remark{{Text: text("remark"), Diff: diff}},
		},
	}

	foldedEntry := document.Entry{Status: spec.StatusError, Title: text("folded entry"), Folded: true}
	foldedFinding, apart := finding("folded finding"), finding("apart")
	foldedFinding.Folded = true
	figures := table("preface")
	figures.Figures = 1

	absences := []document.Finding{finding("absent")}
	part := &document.Document{
		Name:     text("part"),
		Headline: document.Headline{Status: spec.StatusError, Summary: text("part's summary")},
		Entries:  []document.Entry{{Status: spec.StatusError, Title: text("part's entry")}},
	}

	return &document.Document{
		Name:     text("name"),
		Subject:  text("subject"),
		Headings: document.Headings{Shown: text("shown"), Folded: text("others")},
		Excuses:  []document.Table{table("excused")},
		Headline: document.Headline{Status: spec.StatusFail, Summary: text("summary")},
		Parts: []document.Part{
			{Title: text("Part"), Label: text("label"), Document: part, Absences: absences},
			{Title: "a part with nothing to show", Document: &document.Document{}},
		},
		Entries:     []document.Entry{entry, foldedEntry},
		Findings:    []document.Finding{finding("finding"), foldedFinding},
		Preface:     []document.Table{figures},
		Notes:       []document.Note{{Text: text("note"), Listing: []string{text("source")}}, {Finding: &apart}},
		Summary:     []document.Table{table("summed"), {Header: []string{"a table with no rows"}}},
		Appendix:    []document.Table{table("first"), table("second")},
		Conclusions: []document.Finding{finding("conclusion")},
	}
}

func asItIs(word string) string { return word }

func TestTextLaysOutEveryPart(t *testing.T) {
	want := `    n  preface
  100  cell

Part

part's entry

file:7: fail: target: absent

file:7: entry
    | listing
    a     b
    long  c  d
             e
    preformatted
  remark
      --- from  +++ to
        kept
      - removed
      + added
      … and 2 more
  others

note
    | source

file:7: fail: target: apart

file:7: fail: target: finding

n    second
100  cell

n    first
100  cell

n    summed
100  cell

conclusion

FAIL  summary
`
	if diff := cmp.Diff(want, render(t, document.Text, sample(asItIs))); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyJUnitHasWhatIsFolded(t *testing.T) {
	for _, format := range everyFormat {
		got := render(t, format, sample(asItIs))

		for _, text := range []string{"folded entry", "folded finding"} {
			if has := strings.Contains(got, text); has != (format == document.JUnit) {
				t.Errorf("that %s has %q is %t:\n%s", format, text, has, got)
			}
		}
	}
}

func TestWritersEscapeEveryString(t *testing.T) {
	d := sample(func(word string) string { return "::warning::\n::warning::##[warning]\x1b[2J<script>" + word })
	actsInALog := regexp.MustCompile(`(?m)^\s*::warning|##\[|\x1b`)

	for _, format := range everyFormat {
		got := render(t, format, d)

		if found := actsInALog.FindString(got); found != "" {
			t.Errorf("%s holds %q:\n%s", format, found, got)
		}
		if (format == document.Markdown || format == document.JUnit) && strings.Contains(got, "<script>") {
			t.Errorf("%s holds an element:\n%s", format, got)
		}
	}
}

func TestPartsShareTheRoomOfAComment(t *testing.T) {
	run := &document.Document{}
	for range 200 {
		run.Entries = append(run.Entries, document.Entry{Status: spec.StatusFail, Title: strings.Repeat("x", 500)})
	}
	d := &document.Document{Parts: []document.Part{{Title: "old", Document: run}, {Title: "new", Document: run}}}

	got := render(t, document.Markdown, d)

	if cuts := strings.Count(got, "more, which the text and JSON reports show"); len(got) > 65536 || cuts != 2 {
		t.Errorf("%d bytes and %d cuts, want both parts cut to fit 65,536", len(got), cuts)
	}
}

func TestJSONIsReadableAndSafeInALog(t *testing.T) {
	var out strings.Builder
	if err := document.WriteJSON(&out, []string{"a < b && c", "##[error]\u202e"}); err != nil {
		t.Fatal(err)
	}

	want := `[
  "a < b && c",
  "#\u0023[error]\u202e"
]
`
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}
