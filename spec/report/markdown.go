package report

import (
	"fmt"
	"strings"

	"github.com/unhook/unhook/internal/safetext"
)

// maxMarkdownBytes keeps a summary within the 65,536 characters of a comment on GitHub.
const maxMarkdownBytes = 60_000

var (
	htmlText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// markdownText also keeps an address from becoming a link, and @name from calling anyone.
	markdownText = strings.NewReplacer(
		"&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`, "|", `\|`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`,
		"[", `\[`, "]", `\]`, "$", `\$`, "#", `\#`, "://", `\://`, "www.", `www\.`, "@", "@&#8203;",
	)
)

func (v view) markdown() string {
	word, counts := v.conclusion()
	head := joinPresent("\n", fmt.Sprintf("## unhook: %s\n\n%s\n", word, markdownText.Replace(safetext.Line(counts))),
		markdownTable(v.topicTable()), markdownSection("Gaps", markdownTable(v.gapTable())))
	tail := joinPresent("\n", markdownSection("Calls", markdownTable(v.callTable())), markdownSection("Manifests passed over", markdownTable(v.skippedTable())))
	var findings, cases []string
	for _, finding := range v.report.Findings {
		findings = append(findings, v.finding(finding)+"\n")
	}
	for _, e := range v.entries() {
		cases = append(cases, v.entry(e))
	}
	room := maxMarkdownBytes - len(head) - len(tail)
	found := markdownSection("Findings", preformatted(findings, room/2))
	return joinPresent("\n", head, found, markdownSection("Cases", preformatted(cases, room-len(found))), tail)
}

func markdownSection(title, body string) string {
	if body == "" {
		return ""
	}
	return "### " + title + "\n\n" + body
}

// preformatted shows as many blocks as there is room for, and at least one. Unlike
// a fence, an element cannot be closed by the escaped text inside it.
func preformatted(blocks []string, room int) string {
	var out strings.Builder
	for i, block := range blocks {
		block = "<pre>\n" + htmlText.Replace(block) + "</pre>\n\n"
		if i > 0 && out.Len()+len(block) > room {
			return out.String() + fmt.Sprintf("… and %d more, which the text and JSON reports show.\n", len(blocks)-i)
		}
		out.WriteString(block)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func markdownTable(rows [][]tableCell) string {
	var out strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			text := markdownText.Replace(short(cell.text))
			if cell.ink == inRed {
				text = "**" + text + "**"
			}
			out.WriteString("| " + text + " ")
		}
		if out.WriteString("|\n"); i == 0 {
			out.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return out.String()
}
