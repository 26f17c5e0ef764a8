package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/wording"
)

const (
	// The lines that are shown around a mark. What leads to it is mostly above.
	linesAbove, linesBelow = 3, 2
	// minFolded is the shortest stretch that is worth a fold.
	minFolded = 4
	// foldedBytes bounds the text in all the folds together.
	foldedBytes = 1 << 20
)

type sourceView struct {
	// Shares are those of each status among the marks that are not minor.
	Shares []shareView
	Legend []termView
	Files  []fileView

	marks []*markView
}

// shareView is a piece of a bar. From and Width are in percent.
type shareView struct {
	Tone        Tone
	From, Width string
}

type termView struct {
	tallied
	Meaning string
}

type fileView struct {
	Name      string
	Statuses  []tallied
	Stretches []stretchView
}

// stretchView is a run of lines: those around some marks, or those between, which are folded.
type stretchView struct {
	// Fold is the label of a fold, which lacks its lines if the page has no room for them.
	Fold  string
	Lines []lineView
}

type lineView struct {
	Number int
	Text   string
	// Tone is that of the worst of its marks.
	Tone  Tone
	Marks []*markView
}

type markView struct {
	badge
	ID, Place, Only, Function, Text, Reason string
	// Evidence names an entry, and Href is its id if it is on the page.
	Evidence, Href string
	// OnItsLine says that the line of source starts with Text, which then needs no repeating.
	OnItsLine bool

	mark Mark
}

func markBadge(view *markView) badge { return view.badge }

func (s *sourceView) badges() []badge {
	if s == nil {
		return nil
	}
	return lists.Map(s.marks, markBadge)
}

// newSourceView returns nil if there are no marks. It tells each entry of the marks that lead to it.
func newSourceView(source Source, entries *pageEntries) *sourceView {
	view := &sourceView{}
	byFile := map[string][]*markView{}
	meanings := map[string]string{}
	var major []badge

	for _, list := range source.Lists {
		for _, mark := range list.Marks {
			each := newMarkView(mark, len(view.marks)+1, entries)
			view.marks = append(view.marks, each)
			byFile[mark.Position.File] = append(byFile[mark.Position.File], each)
			meanings[each.Label] = short(source.Legend[mark.Label])

			if !list.Minor {
				major = append(major, each.badge)
			}
		}
	}
	if len(view.marks) == 0 {
		return nil
	}

	view.Shares = shares(major)
	for _, status := range tally(view.badges()) {
		view.Legend = append(view.Legend, termView{status, meanings[status.Label]})
	}

	room := foldedBytes
	files := lists.Map(view.marks, func(each *markView) string { return each.mark.Position.File })
	for _, name := range lists.Distinct(files) {
		view.Files = append(view.Files, fileView{
			Name:      short(name),
			Statuses:  tally(lists.Map(byFile[name], markBadge)),
			Stretches: stretches(source.Files[name], byFile[name], &room),
		})
	}

	return view
}

func newMarkView(mark Mark, number int, entries *pageEntries) *markView {
	view := &markView{
		badge:    badge{Label: short(mark.Label), Tone: mark.Tone},
		ID:       fmt.Sprintf("mark-%d", number),
		Place:    short(mark.Position.String()),
		Only:     short(mark.Only),
		Function: short(mark.Function),
		Text:     short(mark.Text),
		Reason:   safetext.Line(safetext.Cut(mark.Reason, MaxMessageBytes)),
		mark:     mark,
	}

	if entry := entries.find(mark.Evidence); entry != nil {
		view.Evidence, view.Href = entry.Title, entry.ID
		entry.Shows = append(entry.Shows, view)
	} else {
		view.Evidence = short(wording.Join(" at ", mark.Evidence.Title, mark.Evidence.Position.String()))
	}
	return view
}

func shares(badges []badge) []shareView {
	percent := func(count int) string { return fmt.Sprintf("%.2f%%", 100*float64(count)/float64(len(badges))) }

	var views []shareView
	before := 0
	for _, status := range tally(badges) {
		views = append(views, shareView{Tone: status.Tone, From: percent(before), Width: percent(status.Count)})
		before += status.Count
	}
	return views
}

// stretches cuts a file into what is shown and what is folded, and takes the folded bytes from room.
// Marks on lines that the text lacks come last, each on an empty line.
func stretches(text string, marks []*markView, room *int) []stretchView {
	lines := sourceLines(text)
	shown := make([]bool, len(lines))
	var strays []stretchView

	for _, view := range marks {
		i := view.mark.Position.Line - 1
		if i < 0 || i >= len(lines) {
			stray := lineView{Number: i + 1, Tone: view.Tone, Marks: []*markView{view}}
			strays = append(strays, stretchView{Lines: []lineView{stray}})
			continue
		}

		view.OnItsLine = strings.HasPrefix(strings.TrimSpace(lines[i].Text), view.Text)
		lines[i].Marks = append(lines[i].Marks, view)
		lines[i].Tone = tally(lists.Map(lines[i].Marks, markBadge))[0].Tone
		for near := max(i-linesAbove, 0); near <= min(i+linesBelow, len(lines)-1); near++ {
			shown[near] = true
		}
	}

	var views []stretchView
	for start := 0; start < len(lines); {
		length := cmp.Or(max(slices.Index(shown[start:], !shown[start]), 0), len(lines)-start)
		view := stretchView{Lines: lines[start : start+length]}

		if !shown[start] && length >= minFolded {
			view = folded(view.Lines, room)
		}
		views, start = append(views, view), start+length
	}

	return append(views, strays...)
}

func sourceLines(text string) []lineView {
	var lines []lineView
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = safetext.Cut(strings.TrimRight(line, "\r\n"), MaxLineBytes)
		lines = append(lines, lineView{Number: len(lines) + 1, Text: safetext.Lines(line)})
	}
	return lines
}

func folded(lines []lineView, room *int) stretchView {
	const markupBytes = 25

	size := 0
	for _, line := range lines {
		size += len(line.Text) + markupBytes
	}

	label := fmt.Sprintf("lines %d to %d", lines[0].Number, lines[len(lines)-1].Number)
	if size > *room {
		return stretchView{Fold: label + " are left out"}
	}

	*room -= size
	return stretchView{Fold: label, Lines: lines}
}
