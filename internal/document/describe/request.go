package describe

import (
	"encoding/json"
	"strings"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// RequestLines returns a request as a case file would have it: as a patch of base, if there is one.
func RequestLines(base json.RawMessage, request spec.Request) []string {
	return strings.Split(casefile.Request(base, request), "\n")
}

// Requests puts requests into the details of entries. It writes each base out once.
type Requests map[string][]string

// Put gives a detail the request of a case, after its note.
func (bases Requests) Put(detail *document.Detail, asked spec.Case) {
	var note []string
	if text := strings.TrimSpace(asked.Note); text != "" {
		note = lists.Map(strings.Split(text, "\n"), func(line string) string { return "# " + line })
	}
	detail.Listing = append(note, RequestLines(asked.Base, asked.Request)...)

	if base := string(asked.Base); base != "" {
		if bases[base] == nil {
			bases[base] = RequestLines(nil, spec.Request{Object: asked.Base})
		}
		detail.Base = bases[base]
	}
}
