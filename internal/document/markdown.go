package document

import (
	"fmt"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/wording"
)

// maxMarkdownBytes keeps a summary within the 65,536 characters of a comment on GitHub.
const maxMarkdownBytes = 60_000

var (
	htmlEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// markdownEscapes also keep an address from becoming a link, and @name from calling anyone.
	markdownEscapes = strings.NewReplacer(
		"&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`, "|", `\|`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`,
		"[", `\[`, "]", `\]`, "$", `\$`, "#", `\#`, "://", `\://`, "www.", `www\.`, "@", "@&#8203;",
	)
)

func markdown(d *Document) string {
	headline := fmt.Sprintf("## unhook: %s\n\n%s\n", d.Headline.word(), markdownText(d.Headline.Summary))
	head := wording.Join("\n", headline, markdownTables(d.Summary), markdownList(d.closingLines()))
	tail := wording.Join("\n", markdownTables(d.Appendix), markdownNotShown(d))

	// The head and the tail are always whole. Findings may take half of what they leave.
	room := maxMarkdownBytes - len(head) - len(tail)
	findings := lists.Map(d.shownFindings(), func(finding Finding) string { return plain.finding(finding) + "\n" })
	findingSection := markdownSection("Findings", preformatted(findings, room/2))

	// Marks may take half of the rest, or all of it if there is nothing else to tell.
	room -= len(findingSection)
	markRoom := room
	if len(d.shownEntries())+len(d.Parts) > 0 {
		markRoom /= 2
	}
	markSections := markdownMarks(d, markRoom)

	room -= len(markSections)
	entrySection := markdownSection("Cases", preformatted(lists.Map(d.shownEntries(), plain.entry), room))

	room -= len(entrySection)
	sections := []string{head, findingSection, entrySection}
	for _, part := range d.Parts {
		sections = append(sections, markdownSection(part.Title, preformatted(plain.partBody(part), room/len(d.Parts))))
	}

	return wording.Join("\n", append(sections, markSections, tail)...)
}

func markdownText(text string) string { return markdownEscapes.Replace(safetext.Line(text)) }

func markdownSection(title, body string) string {
	if title == "" || body == "" {
		return body
	}
	return "### " + markdownText(title) + "\n\n" + body
}

func markdownList(lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString("- " + markdownText(line) + "\n")
	}
	return out.String()
}

// markdownMarks lists as many marks as there is room for. Each list leaves a quarter to those after it.
func markdownMarks(d *Document, room int) string {
	shown := lists.Filter(d.Source.Lists, func(list MarkList) bool { return len(list.worstFirst(d.Verbose)) > 0 })

	var sections []string
	for i, list := range shown {
		lines, share := plain.markLines(list, d.Verbose), room
		if i < len(shown)-1 {
			share = room * 3 / 4
		}

		var body strings.Builder
		for len(lines) > 0 && body.Len()+len(htmlEscapes.Replace(lines[0])) <= share {
			body.WriteString(htmlEscapes.Replace(lines[0]))
			lines = lines[1:]
		}

		section := "<pre>\n" + body.String() + "</pre>\n"
		if len(lines) > 0 {
			section += "\n" + andMoreElsewhere(len(lines))
		}

		sections = append(sections, markdownSection(list.Title, section))
		room -= len(section)
	}
	return wording.Join("\n", sections...)
}

func andMoreElsewhere(count int) string {
	return fmt.Sprintf("… and %d more, which the text and JSON reports show.\n", count)
}

// preformatted shows as many blocks as there is room for, and at least one. Unlike
// a fence, an element cannot be closed by the escaped text inside it.
func preformatted(blocks []string, room int) string {
	var out strings.Builder
	for i, block := range blocks {
		block = "<pre>\n" + htmlEscapes.Replace(block) + "</pre>\n\n"
		if i > 0 && out.Len()+len(block) > room {
			return out.String() + andMoreElsewhere(len(blocks)-i)
		}
		out.WriteString(block)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func markdownTables(tables []Table) string {
	return wording.Join("\n", lists.Map(tables, markdownTable)...)
}

func markdownTable(table Table) string {
	if len(table.Rows) == 0 {
		return ""
	}

	var out strings.Builder
	out.WriteString(markdownRow(Cells(table.Header...)))
	out.WriteString(strings.Repeat("|---", len(table.Header)) + "|\n")
	for _, row := range table.Rows {
		out.WriteString(markdownRow(row))
	}

	return markdownSection(table.Title, out.String())
}

func markdownRow(row []Cell) string {
	texts := lists.Map(row, func(cell Cell) string {
		text := markdownEscapes.Replace(short(cell.Text))
		if cell.Tone == Bad {
			return "**" + text + "**"
		}
		return text
	})
	return "| " + strings.Join(texts, " | ") + " |\n"
}
