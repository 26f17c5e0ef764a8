package generate

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
)

// This file splits a refused group, by what its errors blame where they do.

// towardPairs splits a refused group of siblings. Where the refusal is known, or is a difference
// and so will be shrunk, it is enough to go on without the fields that are blamed: they may hide others.
func (g *Generator) towardPairs(sent group, a probe.Answered) [][]edit {
	key := refusalKey(a)
	if sent.splitFor[key] {
		return nil
	}
	if sent.splitFor != nil {
		sent.splitFor[key] = true
	}

	named, rest := partition(sent.edits, isNamedBy(a))
	switch {
	case len(named) == 0 || (!a.VerdictsDiffer() && !a.Malformed() && g.refusals[key] == 0):
		return keepingPairs(sent.edits)
	case len(rest) < 2:
		return nil
	}
	return [][]edit{rest}
}

func messagesOf(a probe.Answered) string {
	return strings.Join(lists.Map(a.Outcomes, func(outcome spec.Outcome) string { return outcome.Message }), "\n")
}

// byBlame sets apart each edit that an error names, or else those beneath a field that one names. Failing
// that, it halves them.
func byBlame(edits []edit, a probe.Answered) [][]edit {
	named, rest := partition(edits, isNamedBy(a))
	if len(named) > 0 {
		parts := append(slices.Collect(slices.Chunk(named, 1)), rest)
		return lists.Filter(parts, func(part []edit) bool { return len(part) > 0 })
	}

	fields := fieldsOf(a)
	beneath, rest := partition(edits, func(e edit) bool {
		return slices.ContainsFunc(fields, func(field string) bool { return jsonval.Within(e.path.String(), field) })
	})
	if len(beneath) > 0 && len(rest) > 0 {
		return [][]edit{beneath, rest}
	}
	return slices.Collect(slices.Chunk(edits, (len(edits)+1)/2))
}

// fieldsOf returns those that the errors are on.
func fieldsOf(a probe.Answered) []string {
	var fields []string
	for _, outcome := range a.Outcomes {
		fields = append(fields, lists.Map(outcome.Errors, func(cause spec.Cause) string { return cause.Field })...)
	}
	return lists.Filter(fields, func(field string) bool { return field != "" })
}

// isNamedBy tells the edits that an error is on, or within. Some webhooks name the field only in their message.
func isNamedBy(a probe.Answered) func(edit) bool {
	fields, message := fieldsOf(a), messagesOf(a)

	return func(e edit) bool {
		path := e.path.String()
		return strings.Contains(message, path+":") ||
			slices.ContainsFunc(fields, func(field string) bool { return jsonval.Within(field, path) })
	}
}

func partition(edits []edit, isIn func(edit) bool) (in, out []edit) {
	return lists.Filter(edits, isIn), lists.Filter(edits, func(e edit) bool { return !isIn(e) })
}

// keepingPairs returns parts of about half the size, such that any two edits are together in one of them.
func keepingPairs(edits []edit) [][]edit {
	const maxBlocks = 4

	blocks := slices.Collect(slices.Chunk(edits, (len(edits)+maxBlocks-1)/maxBlocks))

	var parts [][]edit
	for i, block := range blocks {
		for _, earlier := range blocks[:i] {
			parts = append(parts, slices.Concat(earlier, block))
		}
	}
	return parts
}
