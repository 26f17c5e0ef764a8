package report

import (
	"strings"
	"unicode/utf8"

	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/spec"
)

// ink is a terminal's code for a colour.
type ink string

const (
	inBold   ink = "1"
	inRed    ink = "31"
	inGreen  ink = "32"
	inYellow ink = "33"
)

var inkFor = map[spec.Status]ink{spec.StatusPass: inGreen, spec.StatusGap: inYellow, spec.StatusFail: inRed, spec.StatusError: inRed}

func (v view) paint(ink ink, text string) string {
	if !v.color || ink == "" {
		return text
	}
	return "\x1b[" + string(ink) + "m" + text + "\x1b[0m"
}

func (v view) text() string {
	var blocks []string
	for _, e := range v.entries() {
		blocks = append(blocks, v.entry(e))
	}
	return joinPresent("\n", append(blocks, v.findings(), v.closing())...)
}

func (v view) findings() string {
	var out strings.Builder
	for _, finding := range v.report.Findings {
		out.WriteString(v.finding(finding) + "\n")
	}
	return out.String()
}

// closing returns the tables and the last line.
func (v view) closing() string {
	var blocks []string
	for _, rows := range [][][]tableCell{v.skippedTable(), v.callTable(), v.topicTable(), v.gapTable()} {
		if rows != nil {
			for i := range rows[0] {
				rows[0][i].ink = inBold
			}
			blocks = append(blocks, v.aligned("", rows))
		}
	}
	word, counts := v.conclusion()
	return strings.Join(append(blocks, v.paint(inkFor[v.report.Status()], word)+"  "+safetext.Line(counts)+"\n"), "\n")
}

// aligned lays out rows of one length in columns. text/tabwriter would count colours as width.
func (v view) aligned(indent string, rows [][]tableCell) string {
	widths := map[int]int{}
	for _, row := range rows {
		for i := range row {
			if i < len(row)-1 {
				row[i].text = safetext.Cut(row[i].text, maxMessageBytes)
			}
			row[i].text = safetext.Line(row[i].text)
			widths[i] = max(widths[i], utf8.RuneCountInString(row[i].text))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		line := indent
		for i, cell := range row {
			line += v.paint(cell.ink, cell.text) + strings.Repeat(" ", widths[i]+2-utf8.RuneCountInString(cell.text))
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return out.String()
}
