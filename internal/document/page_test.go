package document_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/spec"
)

// groups returns the first group of each match.
func groups(pattern, text string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// withMarks gives a document a file of that text, and a mark on each of the lines.
func withMarks(d *document.Document, text string, lines ...int) *document.Document {
	list := document.MarkList{}
	for _, line := range lines {
		list.Marks = append(list.Marks, document.Mark{Position: spec.Position{File: "a.go", Line: line}, Label: "lost"})
	}

	d.Source = document.Source{Lists: []document.MarkList{list}, Files: map[string]string{"a.go": text}}
	return d
}

func TestThePageEscapesEveryString(t *testing.T) {
	odd := func(word string) string { return "\x1b\u202e\xff\"'><blink>" + word }

	d := sample(odd)
	d.NotShown = []document.Finding{{Status: spec.StatusPass, Message: odd("caveat")}}
	d.Source = document.Source{
		Counts: []string{odd("count")},
		Legend: map[string]string{odd("label"): odd("meaning")},
		Files:  map[string]string{odd("go"): odd("code")},
		Lists: []document.MarkList{{Marks: []document.Mark{{
			Position: spec.Position{File: odd("go"), Line: 1},
			Label:    odd("label"), Function: odd("function"), Text: odd("text"), Reason: odd("why"), Only: odd("only"),
			Evidence: document.Link{Title: odd("elsewhere")},
		}}}},
	}

	got := render(t, document.HTML, d)

	if found := regexp.MustCompile("<blink|[\x1b\u202e\ufffd]").FindString(got); found != "" {
		t.Errorf("the page holds %q", found)
	}

	for word := range strings.FieldsSeq("subject summary conclusion count caveat summed excused preface second " +
		"shown others entry listing base a b d preformatted remark removed finding apart absent note source " +
		"Part go code label meaning function text why only elsewhere") {
		if !strings.Contains(html.UnescapeString(got), `\x1b\u202e\xff"'><blink>`+word) {
			t.Errorf("the page lacks %s", word)
		}
	}
}

func TestThePolicyNamesThePagesOwnStyleAndScript(t *testing.T) {
	got := render(t, document.HTML, sample(asItIs))

	hashOf := func(element string) string {
		sum := sha256.Sum256([]byte(strings.Join(groups(`(?s)<`+element+`>(.*?)</`+element+`>`, got), "")))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	want := fmt.Sprintf("default-src 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'; ",
		hashOf("style"), hashOf("script"))

	if !strings.Contains(html.UnescapeString(got), `http-equiv="Content-Security-Policy" content="`+want) {
		t.Errorf("the policy does not start with %s", want)
	}
}

func TestThePageHasAllThatIsNotShown(t *testing.T) {
	d := &document.Document{}
	for i := range 20 {
		d.NotShown = append(d.NotShown, document.Finding{Status: spec.StatusPass, Message: fmt.Sprint("caveat ", i)})
	}

	if got := groups(`(caveat \d+)`, render(t, document.HTML, d)); len(got) != 20 {
		t.Errorf("it has %q", got)
	}
}

func TestSourceFarFromAMarkIsFolded(t *testing.T) {
	text := strings.Repeat("x := 1\n", 40)

	for _, test := range []struct {
		name  string
		marks []int
		want  []string
	}{
		{"one in the middle", []int{20}, []string{"1 to 16", "23 to 40"}},
		{"at both ends", []int{1, 40}, []string{"4 to 36"}},
		{"too near to fold between", []int{8, 17}, []string{"1 to 4", "20 to 40"}},
		{"two on one line", []int{5, 5}, []string{"8 to 40"}},
		{"on lines that the file lacks", []int{0, 41}, []string{"1 to 40"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := render(t, document.HTML, withMarks(&document.Document{}, text, test.marks...))

			if diff := cmp.Diff(test.want, groups(`<summary>lines ([^<]*)`, got)); diff != "" {
				t.Error(diff)
			}
			if lines, marks := strings.Count(got, "x := 1"), strings.Count(got, `class="mark"`); lines != 40 ||
				marks != len(test.marks) {
				t.Errorf("%d lines and %d marks", lines, marks)
			}
		})
	}
}

func TestSourceAsAnEditorSavesItGivesTheSamePage(t *testing.T) {
	clean := render(t, document.HTML, withMarks(&document.Document{}, "package a\n\n\treturn err\n", 3))
	saved := render(t, document.HTML, withMarks(&document.Document{}, "\ufeffpackage a\r\n\r\n\treturn err", 3))

	if diff := cmp.Diff(clean, saved); diff != "" {
		t.Error(diff)
	}
}

func TestAHugeRunGivesASmallPageThatSaysWhatItLacks(t *testing.T) {
	huge := strings.Split(strings.Repeat(strings.Repeat("x", 2000)+"\n", 50), "\n")
	diff := &document.Diff{Lines: []document.DiffLine{{Text: huge[0]}}}
	detail := document.Detail{
		Listing: huge,
		Answers: []document.Answer{{Messages: huge}, {Messages: huge}},
		Remarks: []document.Remark{{Text: "differs", Diff: diff}},
	}

	d := withMarks(&document.Document{}, strings.Repeat("x := 1\n", 100_000), 1)
	for i := range 3000 {
		d.Entries = append(d.Entries, document.Entry{Status: spec.StatusGap, Title: fmt.Sprint("#", i), Detail: detail})
	}
	d.Entries[2998].Status = spec.StatusFail
	d.Source.Lists[0].Marks[0].Evidence.Title = "#2999"

	got := render(t, document.HTML, d)

	if len(got) > 5<<20 {
		t.Errorf("%d bytes", len(got))
	}
	for _, want := range []string{
		`<span class="title">#2998<`, `<a href="#case-2001">case: #2999</a>`, "… and 999 more, which",
		"… and 49 more lines", "lines 4 to 100000 are left out",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}
