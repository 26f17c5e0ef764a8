package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/spec"
)

// What keeps a page small and quick. It says what it leaves out.
const (
	// maxListed bounds the entries of a section, its findings, and the rows of a table.
	maxListed = 2000
	// maxOpen is how many entries start with their detail open.
	maxOpen = 10
	// The entries share detailBytes of text. Each gets between minEntryBytes and maxEntryBytes.
	detailBytes   = 2 << 20
	minEntryBytes = 1 << 10
	maxEntryBytes = 16 << 10
	maxBases      = 50
)

// listView is a section of findings and entries, in a group for the document and one for each part.
type listView struct {
	Title  string
	Groups []groupView
	// Count includes what was omitted.
	Count int
}

type groupView struct {
	Title    string
	Findings []findingView
	Entries  []*entryView
	Omitted  int
}

type findingView struct {
	badge
	Place, Target, Message string
}

type entryView struct {
	badge
	ID, Title, Place, Reason string
	Open                     bool
	// Detail is nil if there is none.
	Detail *detailView
	// Shows are the marks whose evidence it is.
	Shows []*markView

	entry Entry
}

func (l listView) badges() []badge {
	var badges []badge
	for _, group := range l.Groups {
		badges = append(badges, lists.Map(group.Findings, func(view findingView) badge { return view.badge })...)
		badges = append(badges, lists.Map(group.Entries, func(view *entryView) badge { return view.badge })...)
	}
	return badges
}

func newFindingView(finding Finding) findingView {
	view := findingView{
		badge:   badge{Label: "advice"},
		Place:   short(finding.Position.String()),
		Target:  short(finding.Target),
		Message: safetext.Lines(safetext.Cut(strings.TrimSpace(finding.Message), MaxMessageBytes)),
	}
	if !finding.Status.Holds() {
		view.badge = badge{Label: short(string(finding.Status)), Tone: Bad}
	}
	return view
}

// pageEntries are the entries that are on the page.
type pageEntries struct {
	// index has what needs a reader, and others what is folded.
	index, others listView

	all    []*entryView
	byLink map[Link]*entryView
	// isEvidence holds the entries that marks lead to. They are on the page however many there are.
	isEvidence map[Link]bool
}

func chooseEntries(d *Document) *pageEntries {
	e := &pageEntries{
		index:      listView{Title: short(cmp.Or(d.Headings.Shown, "Differences and findings"))},
		others:     listView{Title: short(cmp.Or(d.Headings.Folded, "Other cases"))},
		byLink:     map[Link]*entryView{},
		isEvidence: map[Link]bool{},
	}
	for _, list := range d.Source.Lists {
		for _, mark := range list.Marks {
			e.isEvidence[mark.Evidence] = true
		}
	}

	// Not shown has what fails in full, but the index must not read as empty beside a failure.
	findings := slices.Concat(d.shownFindings(), lists.Filter(d.notShownFindings(), fails))
	for _, note := range d.Notes {
		if note.Finding != nil {
			findings = append(findings, *note.Finding)
		}
	}

	e.add(Part{Document: d}, findings, maxListed)
	for _, part := range d.Parts {
		e.add(part, part.shownFindings(), maxListed/len(d.Parts))
	}
	return e
}

func fails(finding Finding) bool { return !finding.Status.Holds() }

func (e *pageEntries) add(part Part, findings []Finding, room int) {
	folded := lists.Filter(part.Document.Entries, func(entry Entry) bool { return entry.Folded })

	e.addGroup(&e.index, part, findings, part.Document.shownEntries(), room)
	e.addGroup(&e.others, part, nil, folded, room)
}

// addGroup lists the worst first, so that what is left out for lack of room matters least.
func (e *pageEntries) addGroup(list *listView, part Part, findings []Finding, entries []Entry, room int) {
	if len(findings)+len(entries) == 0 {
		return
	}

	slices.SortStableFunc(findings, func(a, b Finding) int { return severity(b.Status) - severity(a.Status) })
	if part.Document.Index == nil {
		slices.SortStableFunc(entries, func(a, b Entry) int { return severity(b.Status) - severity(a.Status) })
	}

	group := groupView{Title: short(part.Title), Findings: lists.Map(lists.First(findings, room), newFindingView)}
	for i, entry := range entries {
		link := Link{Title: entry.Title, Position: entry.Position, Part: part.Label}
		if i >= room && !e.isEvidence[link] {
			continue
		}

		view := newEntryView(entry, len(e.all)+1)
		group.Entries, e.all = append(group.Entries, view), append(e.all, view)
		if e.byLink[link] == nil {
			e.byLink[link] = view
		}
	}

	group.Omitted = len(findings) + len(entries) - len(group.Findings) - len(group.Entries)
	list.Groups = append(list.Groups, group)
	list.Count += len(findings) + len(entries)
}

func severity(status spec.Status) int {
	return slices.Index([]spec.Status{spec.StatusPass, spec.StatusGap, spec.StatusFail, spec.StatusError}, status)
}

func newEntryView(entry Entry, number int) *entryView {
	view := &entryView{
		badge:  badge{Label: short(string(entry.Status)), Tone: ToneOf(entry.Status)},
		ID:     fmt.Sprintf("case-%d", number),
		Title:  short(cmp.Or(entry.Title, "(no name)")),
		Place:  short(entry.Position.String()),
		Reason: safetext.Line(safetext.Cut(entry.Reason, MaxLineBytes/3)),
		entry:  entry,
	}
	if entry.Label.Text != "" {
		view.badge = badge{Label: short(entry.Label.Text), Tone: entry.Label.Tone}
	}
	if entry.Uncut {
		view.Title = safetext.Line(safetext.Cut(entry.Title, MaxMessageBytes))
	}
	return view
}

// find returns the entry that a link names, or nil if it is not on the page.
func (e *pageEntries) find(link Link) *entryView {
	if link.Title == "" && link.Position.File == "" {
		return nil
	}
	return e.byLink[link]
}

func (e *pageEntries) idOf(link Link) string {
	if view := e.find(link); view != nil {
		return view.ID
	}
	return ""
}

// views gives each entry its share of the room for details. It also returns the listings that they build on.
func (e *pageEntries) views() (index, others listView, bases []listingView) {
	detailed := lists.Filter(e.all, func(view *entryView) bool { return !view.entry.Detail.isEmpty() })
	room := min(max(detailBytes/max(len(detailed), 1), minEntryBytes), maxEntryBytes)

	opened := 0
	for _, view := range detailed {
		view.Detail = newDetailView(view.entry, room)

		if !view.entry.Folded && view.entry.Status != spec.StatusGap && opened < maxOpen {
			view.Open = true
			opened++
		}

		if base := view.entry.Detail.Base; base != nil {
			i := slices.IndexFunc(bases, func(known listingView) bool { return slices.Equal(known.lines, base) })
			if i < 0 && len(bases) < maxBases {
				i, bases = len(bases), append(bases, newListingView(base, len(bases)+1))
			}
			if i >= 0 {
				view.Detail.Base = &bases[i]
			}
		}
	}

	return e.index, e.others, bases
}
