package casefile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// Answers are what the targets made of one request.
type Answers struct {
	Baseline spec.Outcome
	Peers    []Peer
}

// Expectation returns the most that a case can say of the baseline's answer and that holds on the peers too, wherever
// they tell of the same faults. It leaves out the layer, which few cases need.
//
// What is stored is the baseline's alone: a peer that stores something else differs, whatever the case says.
func (a Answers) Expectation(request spec.Request) Expectation {
	e := Expectation{Verdict: a.Baseline.Verdict}

	for _, entry := range a.entries(spec.KindWarnings, asCauses(a.Baseline.Warnings)) {
		e.Warnings = append(e.Warnings, entry.Message)
	}
	if e.Verdict == spec.Rejected {
		e.Errors = a.errors()
	}
	if e.Verdict == spec.Accepted && request.Object != nil && a.Baseline.Stored != nil {
		e.Stored = changedFields(jsonval.Object(request.Object), jsonval.Object(a.Baseline.Stored))
	}

	return e
}

// errors are in order, and each is listed once.
func (a Answers) errors() []spec.ExpectedError {
	entries := a.entries(spec.KindErrors, listable(a.Baseline.Errors))
	slices.SortFunc(entries, func(a, b spec.ExpectedError) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Reason, b.Reason))
	})
	return slices.Compact(entries)
}

// entries returns one for each of the baseline's errors or warnings.
func (a Answers) entries(kind spec.Kind, baseline []spec.Cause) []spec.ExpectedError {
	if len(baseline) == 0 {
		return nil
	}

	peers := lists.Filter(a.Peers, func(peer Peer) bool { return peer.isHeldTo(kind) })
	pairings := lists.Map(peers, func(peer Peer) pairing { return peer.pair(kind, baseline) })

	paired := map[spec.Cause][]spec.Cause{}
	for _, pairing := range pairings {
		for _, pair := range pairing.pairs {
			paired[pair.Baseline] = append(paired[pair.Baseline], pair.Peer)
		}
	}

	entryFor := func(cause spec.Cause) spec.ExpectedError {
		if kind == spec.KindErrors && a.Baseline.Layer == spec.LayerSchema && cause.Field != "" {
			return schemaEntry(cause, baseline, paired)
		}
		return sharedEntry(cause, paired[cause])
	}
	entries := lists.Map(baseline, entryFor)

	// An entry that was widened for one fault must not take in another, which a peer lacks or has alone.
	for i, pairing := range pairings {
		own := peers[i].said(kind)
		seemsGiven := func(missing spec.Cause) bool { return slices.ContainsFunc(own, entryFor(missing).Matches) }
		seemsListed := func(extra spec.Cause) bool {
			return slices.ContainsFunc(entries, func(e spec.ExpectedError) bool { return e.Matches(extra) })
		}

		if slices.ContainsFunc(pairing.missing, seemsGiven) || slices.ContainsFunc(pairing.extra, seemsListed) {
			return lists.Map(baseline, entryOf)
		}
	}

	return entries
}

// entryOf returns the entry for a cause alone.
func entryOf(cause spec.Cause) spec.ExpectedError {
	return spec.ExpectedError{Field: cause.Field, Message: wordsOf(cause)}
}

// sharedEntry returns what a cause has in common with the others. If that is no phrase, the reason helps out.
func sharedEntry(cause spec.Cause, others []spec.Cause) spec.ExpectedError {
	entry := spec.ExpectedError{Field: sharedField(cause, others...), Message: wordsOf(cause)}
	for _, other := range others {
		if !(spec.ExpectedError{Message: entry.Message}).Matches(other) {
			entry.Message = sharedText(entry.Message, wordsOf(other))
		}
	}

	switch {
	case entry.Message != "":
		return entry
	case isVague(entry.Field):
		return entryOf(cause)
	}
	return spec.ExpectedError{
		Field: entry.Field, Message: sharedWord(cause, others), Reason: sharedReason(cause, others),
	}
}

// schemaEntry quotes no words, and stands for all the causes at its field. The
// words are the server's, and its releases change them, and add causes of their own.
func schemaEntry(cause spec.Cause, baseline []spec.Cause, paired map[spec.Cause][]spec.Cause) spec.ExpectedError {
	var others []spec.Cause
	for _, other := range baseline {
		if other.Field == cause.Field {
			others = append(append(others, other), paired[other]...)
		}
	}

	// Beside another cause, a keyword's words are kept, or the case would hold without that keyword.
	isBesideAnother := slices.ContainsFunc(baseline, func(c spec.Cause) bool {
		return c.Field == cause.Field && c != cause
	})
	isKeyword := strings.Contains(cause.Message, " in body ")

	if (isKeyword && isBesideAnother) || sharedField(cause, others...) != cause.Field {
		return sharedEntry(cause, paired[cause])
	}
	return spec.ExpectedError{Field: cause.Field, Reason: sharedReason(cause, others)}
}
