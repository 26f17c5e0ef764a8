package document

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/wording"
)

// textWriter lays a document out for a terminal or a log. Most of its methods return a
// block: whole lines, or nothing. A blank line stands between blocks.
type textWriter struct{ color bool }

// plain writes the blocks that the other formats quote.
var plain textWriter

// EntryText returns an entry as Text shows it, without colour.
func EntryText(entry Entry) string { return plain.entry(entry) }

// FindingText returns a finding as Text shows it, without colour or a line end.
func FindingText(finding Finding) string { return plain.finding(finding) }

func (t textWriter) document(d *Document) string {
	blocks := append(lists.Map(d.Index, t.titledTable), lists.Map(d.Preface, t.table)...)

	for _, part := range d.Parts {
		if body := t.partBody(part); len(body) > 0 {
			blocks = append(blocks, t.paint(Heading, safetext.Line(part.Title))+"\n")
			blocks = append(blocks, body...)
		}
	}

	blocks = append(blocks, lists.Map(d.shownEntries(), t.entry)...)
	blocks = append(blocks, lists.Map(d.Notes, t.note)...)
	for _, list := range d.Source.Lists {
		if lines := t.markLines(list, d.Verbose); len(lines) > 0 {
			blocks = append(blocks, t.paint(Heading, safetext.Line(list.Title))+"\n"+strings.Join(lines, ""))
		}
	}
	blocks = append(blocks, t.findings(d.shownFindings()), t.ending(d))

	return wording.Join("\n", blocks...)
}

// partBody returns a block for each entry of a part, and one for its findings.
func (t textWriter) partBody(part Part) []string {
	blocks := lists.Map(part.Document.shownEntries(), t.entry)
	if findings := part.shownFindings(); len(findings) > 0 {
		blocks = append(blocks, t.findings(findings))
	}
	return blocks
}

// ending returns the tables, the conclusions, what is not shown, and the headline.
func (t textWriter) ending(d *Document) string {
	// A terminal is read from the bottom, so the table that matters least goes first.
	blocks := lists.Map(d.Appendix, t.table)
	slices.Reverse(blocks)
	blocks = append(blocks, lists.Map(d.Summary, t.table)...)

	blocks = append(blocks, indented("", d.closingLines()...), t.notShown(d), t.headline(d.Headline))

	return wording.Join("\n", blocks...)
}

func (t textWriter) headline(headline Headline) string {
	summary := indented("", headline.Summary)
	if headline.NoGate {
		return summary
	}
	return t.paint(ToneOf(headline.Status), headline.word()) + "  " + summary
}

// listingIndent sets source off from the lines around it.
const listingIndent = "    | "

func (t textWriter) entry(entry Entry) string {
	var out strings.Builder

	heading := wording.Join(": ", entry.Position.String(), entry.Title)
	if !entry.Uncut {
		heading = safetext.Cut(heading, MaxLineBytes)
	}
	if heading != "" {
		out.WriteString(t.paint(Heading, safetext.Line(heading)) + "\n")
	}

	out.WriteString(indented(listingIndent, entry.Detail.Listing...))
	out.WriteString(t.columns("    ", answerRows(entry.Detail.Answers), 0))
	out.WriteString(indented("    ", entry.Detail.Preformatted...))

	for _, remark := range entry.Detail.Remarks {
		out.WriteString(indented("  ", remark.Text))
		if remark.Diff != nil {
			out.WriteString(t.diff(*remark.Diff))
		}
		out.WriteString(indented("  ", remark.ToCopy...))
	}
	if entry.StandsFor != "" {
		out.WriteString(indented("  ", entry.StandsFor))
	}

	return out.String()
}

// answerRows gives a row to each target, and more to its further messages.
func answerRows(answers []Answer) [][]Cell {
	var rows [][]Cell
	for _, answer := range answers {
		first := []Cell{{Text: answer.Target}, {Text: answer.Verdict, Tone: ToneOf(answer.Status)}, {}}
		rows = append(rows, first)

		for i, message := range answer.Messages {
			if i == 0 {
				first[2].Text = message
			} else {
				rows = append(rows, Cells("", "", message))
			}
		}
	}
	return rows
}

func (t textWriter) diff(diff Diff) string {
	lines := []string{t.paint(Bad, "--- "+short(diff.From)) + "  " + t.paint(Good, "+++ "+short(diff.To))}

	for _, line := range diff.Lines {
		switch line.Change {
		case Removed:
			lines = append(lines, t.paint(Bad, "- "+short(line.Text)))
		case Added:
			lines = append(lines, t.paint(Good, "+ "+short(line.Text)))
		case Kept:
			lines = append(lines, "  "+short(line.Text))
		}
	}
	if diff.Omitted > 0 {
		lines = append(lines, fmt.Sprintf("… and %d more", diff.Omitted))
	}

	const indent = "      "
	return indent + strings.Join(lines, "\n"+indent) + "\n"
}

func (t textWriter) note(note Note) string {
	if note.Finding != nil {
		return t.finding(*note.Finding) + "\n"
	}
	return indented("", note.Text) + indented(listingIndent, note.Listing...)
}

func (t textWriter) findings(findings []Finding) string {
	var out strings.Builder
	for _, finding := range findings {
		out.WriteString(t.finding(finding) + "\n")
	}
	return out.String()
}

// finding returns such as "crd.yaml:4: fail: cel: remove the gap", with no line end.
func (t textWriter) finding(finding Finding) string {
	label := "advice"
	if !finding.Status.Holds() {
		label = t.paint(ToneOf(finding.Status), string(finding.Status))
	}

	message := safetext.Lines(safetext.Cut(strings.TrimSpace(finding.Message), MaxMessageBytes))
	message = strings.ReplaceAll(message, "\n", "\n    ")

	return wording.Join(": ", short(finding.Position.String()), label, short(finding.Target), message)
}

func (t textWriter) table(table Table) string {
	if len(table.Rows) == 0 {
		return ""
	}

	header := lists.Map(table.Header, func(text string) Cell { return Cell{Text: text, Tone: Heading} })
	rows := append([][]Cell{header}, table.Rows...)

	if table.Figures > 0 {
		return t.columns(columnGap, rows, table.Figures) // a column of figures has its gap on the left
	}
	return t.columns("", rows, 0)
}

// titledTable has the title in place of the header.
func (t textWriter) titledTable(table Table) string {
	return t.paint(Heading, safetext.Line(table.Title)) + "\n" + t.columns(columnGap, table.Rows, table.Figures)
}

const columnGap = "  "

// columns aligns rows of one length, the first few columns to the right.
// text/tabwriter would count a colour's code as width.
func (t textWriter) columns(indent string, rows [][]Cell, figures int) string {
	rows = lists.Map(rows, safeRow)

	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell.Text))
		}
	}

	var out strings.Builder
	for _, row := range rows {
		line := indent
		for i, cell := range row {
			padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell.Text))
			if i < figures {
				line += padding + t.paint(cell.Tone, cell.Text) + columnGap
			} else {
				line += t.paint(cell.Tone, cell.Text) + padding + columnGap
			}
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return out.String()
}

// safeRow returns a copy that is fit to print. The last cell stays whole, since it widens no other row.
func safeRow(row []Cell) []Cell {
	safe := slices.Clone(row)
	for i, cell := range row {
		if i < len(row)-1 {
			safe[i].Text = short(cell.Text)
		} else {
			safe[i].Text = safetext.Line(cell.Text)
		}
	}
	return safe
}

// indented returns each text as a safe line of its own.
func indented(indent string, texts ...string) string {
	var out strings.Builder
	for _, text := range texts {
		out.WriteString(safetext.Line(indent+text) + "\n")
	}
	return out.String()
}

// terminalCodes are bold, green, yellow, red, magenta and cyan.
var terminalCodes = map[Tone]string{Heading: "1", Good: "32", Caution: "33", Bad: "31", Unseen: "35", Unclear: "36"}

// paint colours a text that is safe already.
func (t textWriter) paint(tone Tone, text string) string {
	if !t.color || tone == Neutral {
		return text
	}
	return "\x1b[" + terminalCodes[tone] + "m" + text + "\x1b[0m"
}
