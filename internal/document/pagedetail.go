package document

import (
	"fmt"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

type listingView struct {
	ID, Title, Text string
	lines           []string
}

func newListingView(lines []string, number int) listingView {
	return listingView{
		ID:    fmt.Sprintf("base-%d", number),
		Title: fmt.Sprintf("base %d", number),
		Text:  listing(lines, maxEntryBytes),
		lines: lines,
	}
}

type detailView struct {
	Listing, Preformatted string
	Base                  *listingView
	Answers               []answerView
	Remarks               []remarkView
}

type answerView struct {
	// The badge is the entry's status on this target. It has no label if that is a pass.
	badge
	Target, Verdict string
	Messages        []string
}

type remarkView struct {
	Text, ToCopy string
	Diff         *diffView
}

type diffView struct {
	From, To string
	// Lines have their signs.
	Lines []badge
}

// newDetailView keeps about room bytes of text: a third each for the listing, the answers and the remarks.
func newDetailView(entry Entry, room int) *detailView {
	detail, third := entry.Detail, room/3
	view := &detailView{Listing: listing(detail.Listing, third), Preformatted: listing(detail.Preformatted, room)}

	for _, answer := range detail.Answers {
		each := answerView{
			Target:   short(answer.Target),
			Verdict:  short(answer.Verdict),
			Messages: fit(answer.Messages, third/len(detail.Answers)),
		}
		if answer.Status != spec.StatusPass {
			each.badge = badge{Label: short(string(answer.Status)), Tone: ToneOf(answer.Status)}
		}
		view.Answers = append(view.Answers, each)
	}

	left := third
	for i, remark := range detail.Remarks {
		if left <= 0 {
			view.Remarks = append(view.Remarks, remarkView{Text: andMore(len(detail.Remarks)-i, "remark")})
			break
		}

		each := remarkView{Text: safetext.Line(safetext.Cut(remark.Text, room))}
		each.ToCopy = strings.Join(lists.Map(remark.ToCopy, safetext.Line), "\n")
		left -= len(each.Text)

		if remark.Diff != nil {
			each.Diff = newDiffView(*remark.Diff, left)
			for _, line := range each.Diff.Lines {
				left -= len(line.Label)
			}
		}
		view.Remarks = append(view.Remarks, each)
	}
	if entry.StandsFor != "" {
		view.Remarks = append(view.Remarks, remarkView{Text: short(entry.StandsFor)})
	}

	return view
}

func newDiffView(diff Diff, room int) *diffView {
	signs := map[Change]badge{Kept: {"  ", Neutral}, Removed: {"- ", Bad}, Added: {"+ ", Good}}

	var lines []badge
	texts, omitted := firstThatFit(lists.Map(diff.Lines, func(line DiffLine) string { return line.Text }), room)
	for i, text := range texts {
		line := signs[diff.Lines[i].Change]
		line.Label += text
		lines = append(lines, line)
	}

	if omitted += diff.Omitted; omitted > 0 {
		lines = append(lines, badge{Label: andMore(omitted, "line")})
	}
	return &diffView{From: short(diff.From), To: short(diff.To), Lines: lines}
}

func listing(lines []string, room int) string { return strings.Join(fit(lines, room), "\n") }

// fit returns the first lines, made safe, and one that counts those for which there is no room.
func fit(lines []string, room int) []string {
	kept, omitted := firstThatFit(lines, room)
	if omitted > 0 {
		kept = append(kept, andMore(omitted, "line"))
	}
	return kept
}

// firstThatFit keeps at least two lines, so that a diff shows both of its sides.
func firstThatFit(lines []string, room int) (kept []string, omitted int) {
	const leastLineBytes = 200
	width := min(max(room/2, leastLineBytes), MaxLineBytes)

	for i, line := range lines {
		if room <= 0 && i >= 2 {
			return kept, len(lines) - i
		}

		kept = append(kept, safetext.Line(safetext.Cut(line, width)))
		room -= len(kept[i]) + 1
	}
	return kept, 0
}

func andMore(count int, noun string) string { return "… and " + wording.Count(count, "more "+noun) }
