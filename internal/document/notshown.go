package document

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
)

const (
	notShownTitle = "Not shown"
	// maxOfOneKind keeps the section short enough to be read.
	maxOfOneKind = 3
)

// NotShownText returns the section as Text shows it, without colour.
func NotShownText(findings []Finding) string { return plain.notShown(&Document{NotShown: findings}) }

// notShownLines returns the first findings of each kind, and after them a line that counts the others.
func (t textWriter) notShownLines(d *Document) []string {
	if len(d.NotShown) == 0 {
		return []string{"nothing that unhook knows of"}
	}

	var lines []string
	for _, kind := range lists.Distinct(lists.Map(d.NotShown, func(finding Finding) string { return finding.Kind })) {
		ofKind := lists.Filter(d.NotShown, func(finding Finding) bool { return finding.Kind == kind })

		omitted := 0
		for i, finding := range ofKind {
			// To omit just one would save no room.
			if d.Verbose || !finding.Status.Holds() || i < maxOfOneKind || len(ofKind) == maxOfOneKind+1 {
				lines = append(lines, t.finding(finding))
			} else {
				omitted++
			}
		}

		if omitted > 0 {
			lines = append(lines, fmt.Sprintf("… and %d more like that, which --verbose lists", omitted))
		}
	}
	return lines
}

func (t textWriter) notShown(d *Document) string {
	if d.NotShown == nil {
		return ""
	}
	return t.paint(Heading, notShownTitle) + "\n  " + strings.Join(t.notShownLines(d), "\n  ") + "\n"
}

func markdownNotShown(d *Document) string {
	if d.NotShown == nil {
		return ""
	}

	// Even a verbose section must leave room for the rest of a comment.
	lines := lists.Map(plain.notShownLines(d), func(line string) string { return line + "\n" })
	return markdownSection(notShownTitle, preformatted(lines, maxMarkdownBytes/3))
}

// notShownFindings returns those of the findings that shownFindings leaves to this section.
func (d *Document) notShownFindings() []Finding {
	return lists.Filter(d.Findings, func(finding Finding) bool {
		return !finding.Folded && slices.Contains(d.NotShown, finding)
	})
}
