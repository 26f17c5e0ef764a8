// Package document is the one model of a report for people and for CI, and has
// the one writer of each format.
//
// A feature (check, audit, the matrix, hunt, cover) says what it found by filling
// a [Document]: a headline, entries, findings, marks in source, tables and closing lines.
// [Write] lays that out. So a feature knows no format's syntax, and a writer knows no
// feature. Package describe fills a document from the results of a run, which is
// most of what every feature has to tell.
//
// Each format puts the same parts in the order in which its reader meets them:
//
//	Text      entries, findings, tables, and last the headline, next to the prompt
//	Markdown  the headline first, and as many entries as fit a comment
//	GitHub    an annotation for each finding, entry and mark, then the end of Text
//	JUnit     a test for each entry, folded or not, for each mark, and for each finding that fails
//	HTML      the headline and what is not shown, then tables, source, entries and excuses
//
// Strings in a document may come from a case file, an object or a webhook, and
// need no escaping: that is the writer's job, since each format has other dangers.
// How much to tell is the feature's job, though a writer cuts an overlong title,
// cell or finding to protect its layout.
//
// JSON does not go through the model, since programs want a feature's own fields.
// Each feature passes its struct to [WriteJSON].
package document
