package triage

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
)

// heard is what all the symptoms of one cause have in common, which is what a gap for it must say.
type heard struct {
	// fields are as a gap would have them.
	fields []string
	// phrasings has one item, unless some messages have next to nothing in common.
	phrasings  []*phrasing
	refusals   []refusal
	directions []spec.Direction
	count      int
}

// phrasing is the common part of some messages.
type phrasing struct {
	// pieces are the runs of words that each message had.
	pieces []string
	// echoes are the values that each message repeated from its request, and so may not be the rule's own words.
	echoes []string
}

func (h *heard) add(w Witness, s Symptom) {
	h.refusals = lists.Distinct(append(h.refusals, s.refusals...))
	h.directions = lists.Distinct(append(h.directions, s.directions...))
	h.count++

	for _, cause := range s.causes {
		h.addField(gapField(w, s, cause))

		message := probe.Message(cause)
		if !strings.Contains(cause.Message, message) {
			message = cause.Message // the value was in the middle
		}
		h.addMessage(w.Probe, message, s.isConstant)
	}
}

func (h *heard) addField(field string) {
	if !slices.Contains(h.fields, field) {
		h.fields = append(h.fields, field)
	}
}

// gapField has [*] for a key only if the request chose it. One that a target adds by itself is a field like any other.
func gapField(w Witness, s Symptom, cause spec.Cause) string {
	if s.Kind == spec.KindStored {
		path := jsonval.ParsePath(cause.Field)
		if last := len(path) - 1; strings.HasSuffix(s.Field, "[*]") && !path[last].IsItem() &&
			jsonval.Get(w.Subject(), path) == jsonval.Absent {
			return jsonval.Child(strings.TrimSuffix(s.Field, "[*]"), path[last].Key)
		}
	}

	if s.Field == "" || cause.Field == "" {
		return cause.Field
	}

	// A key with dots is several steps, which no [*] stands for.
	path := jsonval.ParsePath(s.Field)
	for len(path) > 1 && !jsonval.Within(cause.Field, path.String()) {
		path = path[:len(path)-1]
	}
	return path.String()
}

func (h *heard) addMessage(p probe.Probe, message string, isConstant bool) {
	// Fewer bytes than minPiece would be in the messages of many rules.
	const minPiece, maxPhrasings = 10, 12

	for _, known := range h.phrasings {
		pieces := wording.Common(known.pieces, message)
		if len(wording.Longest(pieces)) < min(minPiece, len(wording.Longest(known.pieces))) {
			continue
		}

		known.pieces = pieces
		if len(known.echoes) > 0 {
			echoes := p.Echoes(message)
			known.echoes = lists.Filter(known.echoes, func(value string) bool { return slices.Contains(echoes, value) })
		}
		return
	}

	if len(h.phrasings) < maxPhrasings {
		first := &phrasing{pieces: wording.Steady(message)}
		if !isConstant {
			first.echoes = p.Echoes(message)
		}
		h.phrasings = append(h.phrasings, first)
	}
}

var listIndex = regexp.MustCompile(`\[\d+\]\.?`)

// words returns a piece that holds none of the request's values: the longest for the choice 0, and so on.
func (p *phrasing) words(choice int) string {
	const mark = "\x00"

	text := listIndex.ReplaceAllString(strings.Join(p.pieces, mark), mark)
	for _, value := range p.echoes {
		for _, at := range slices.Backward(probe.Occurrences(text, value)) {
			text = text[:at] + mark + text[at+len(value):]
		}
	}

	pieces := lists.Map(strings.Split(text, mark), func(piece string) string {
		return strings.Trim(piece, " \n:,\"[]")
	})
	// What the server puts before every message says less than any of the rule's own words.
	own := lists.Filter(pieces, func(piece string) bool { return piece != "Invalid value" && len(piece) > 3 })
	slices.SortStableFunc(own, func(a, b string) int { return len(b) - len(a) })

	if len(own) == 0 {
		return cmp.Or(wording.Longest(pieces), wording.Longest(p.pieces))
	}
	return own[min(choice, len(own)-1)]
}
