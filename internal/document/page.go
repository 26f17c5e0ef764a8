package document

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/safetext"
)

//go:embed page
var pageFiles embed.FS

// page is a document as page/page.html lays it out. Each text in it has been through
// package safetext, and the template escapes it.
type page struct {
	Style  template.CSS
	Script template.JS
	// Policy lets a browser use those two, and nothing else.
	Policy string

	Verdict          badge
	Summary, Subject string
	Closing          []string
	// HasNotShown tells a section that is empty from none.
	HasNotShown bool
	NotShown    []findingView

	// Statuses are the labels by which the page can be filtered.
	Statuses []tallied

	Tables, Contents []tableView
	Source           *sourceView
	Index, Others    listView
	Notes            []noteView
	Excuses          []tableView
	Bases            []listingView
	Appendix         []tableView
}

// badge is a status: a word, with the colour and the sign of its tone.
type badge struct {
	Label string
	Tone  Tone
}

// tallied is a badge, and how many things have it.
type tallied struct {
	badge
	Count int
}

// tally counts equal badges, and returns the worst news first.
func tally(badges []badge) []tallied {
	counts := map[badge]int{}
	for _, each := range badges {
		counts[each]++
	}

	worstFirst := []Tone{Bad, Unseen, Unclear, Caution, Heading, Neutral, Good}
	distinct := lists.Distinct(badges)
	slices.SortStableFunc(distinct, func(a, b badge) int {
		return slices.Index(worstFirst, a.Tone) - slices.Index(worstFirst, b.Tone)
	})

	return lists.Map(distinct, func(each badge) tallied { return tallied{each, counts[each]} })
}

type noteView struct {
	Text, Listing string
}

var toneClasses = map[Tone]string{
	Neutral: "neutral", Heading: "neutral",
	Good: "good", Caution: "caution", Bad: "bad", Unseen: "unseen", Unclear: "unclear",
}

var pageTemplate = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"class": func(tone Tone) string { return toneClasses[tone] }}
	return template.Must(template.New("page.html").Funcs(functions).Parse(pageFile("page.html")))
})

// pageFile undoes a checkout's CRLF, as a browser does before it takes a hash.
func pageFile(name string) string {
	content, _ := pageFiles.ReadFile("page/" + name) // it is embedded
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func writePage(w io.Writer, d *Document) error {
	var out bytes.Buffer
	if err := pageTemplate().Execute(&out, newPage(d)); err != nil {
		return err
	}

	_, err := out.WriteTo(w)
	return err
}

func newPage(d *Document) *page {
	style, script := pageFile("page.css"), pageFile("page.js")
	p := &page{
		Style:  template.CSS(style),
		Script: template.JS(script),
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'",
			hashSource(style), hashSource(script)),

		Summary: safetext.Line(d.Headline.Summary),
		Subject: short(d.Subject),
		Closing: lists.Map(d.closingLines(), safetext.Line),

		HasNotShown: d.NotShown != nil,
		NotShown:    lists.Map(d.NotShown, newFindingView),
	}
	if !d.Headline.NoGate {
		p.Verdict = badge{Label: short(d.Headline.word()), Tone: Good}
	}
	if !d.Headline.Status.Holds() {
		p.Verdict.Tone = Bad
	}

	entries := chooseEntries(d)
	p.Source = newSourceView(d.Source, entries)
	p.Index, p.Others, p.Bases = entries.views()

	p.Tables = tableViews(d, entries, func(d *Document) []Table { return d.Summary })
	p.Contents = tableViews(d, entries, func(d *Document) []Table { return d.Index })
	p.Excuses = tableViews(d, entries, func(d *Document) []Table { return d.Excuses })
	p.Appendix = tableViews(d, entries, func(d *Document) []Table { return slices.Concat(d.Preface, d.Appendix) })

	for _, note := range d.Notes {
		if note.Finding == nil {
			p.Notes = append(p.Notes, noteView{safetext.Line(note.Text), listing(note.Listing, maxEntryBytes)})
		}
	}

	p.Statuses = tally(slices.Concat(p.Source.badges(), p.Index.badges(), p.Others.badges()))
	return p
}

// hashSource names an inline style or script in a Content-Security-Policy.
func hashSource(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

type tableView struct {
	Title   string
	Columns []columnView
	Rows    [][]cellView
	Omitted int
}

type columnView struct {
	Title    string
	IsFigure bool
}

type cellView struct {
	badge
	IsFigure bool
	// Href is the id of an entry, if the cell leads to one.
	Href string
}

// tableViews returns the tables of a document, and then those of its parts. Parts that have the same table share it.
func tableViews(d *Document, entries *pageEntries, tablesOf func(*Document) []Table) []tableView {
	var views []tableView
	for _, table := range tablesOf(d) {
		views = append(views, newTableView(table, "", entries))
	}

	var ofParts []tableView
	var labels [][]string
	for _, part := range d.Parts {
		for _, table := range tablesOf(part.Document) {
			view := newTableView(table, part.Label, entries)

			i := slices.IndexFunc(ofParts, view.readsAs)
			if i < 0 {
				i, ofParts, labels = len(ofParts), append(ofParts, view), append(labels, nil)
			}
			labels[i] = append(labels[i], part.Label)
		}
	}
	for i, view := range ofParts {
		view.Title = cmp.Or(view.Title, "Results") + " on " + short(strings.Join(labels[i], ", "))
		views = append(views, view)
	}

	return lists.Filter(views, func(view tableView) bool { return len(view.Rows) > 0 })
}

func newTableView(table Table, part string, entries *pageEntries) tableView {
	view := tableView{Title: short(table.Title), Omitted: max(len(table.Rows)-maxListed, 0)}
	for i, title := range table.Header {
		view.Columns = append(view.Columns, columnView{Title: short(title), IsFigure: i < table.Figures})
	}

	for _, row := range lists.First(table.Rows, maxListed) {
		cells := make([]cellView, len(row))
		for i, cell := range row {
			cell.Link.Part = part
			cells[i] = cellView{
				badge:    badge{Label: safetext.Line(safetext.Cut(cell.Text, MaxMessageBytes)), Tone: cell.Tone},
				IsFigure: i < table.Figures,
				Href:     entries.idOf(cell.Link),
			}
		}
		view.Rows = append(view.Rows, cells)
	}

	return view
}

func (t tableView) readsAs(other tableView) bool {
	return t.Title == other.Title && slices.Equal(t.Columns, other.Columns) &&
		slices.EqualFunc(t.Rows, other.Rows, func(a, b []cellView) bool {
			return slices.EqualFunc(a, b, func(a, b cellView) bool { return a.badge == b.badge })
		})
}
