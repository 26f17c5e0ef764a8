package casefile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// Pair is one fault, as the baseline and a peer tell of it.
type Pair struct{ Baseline, Peer spec.Cause }

// pairing is how a peer's errors, or its warnings, stand to the baseline's.
type pairing struct {
	pairs []Pair
	// missing and extra found no pair, and no gap excuses them. They are real differences.
	missing, extra []spec.Cause
}

// pair tries the surest signs of one fault first.
func (p Peer) pair(kind spec.Kind, baseline []spec.Cause) pairing {
	own := p.said(kind)

	var pairs []Pair
	unpaired := func() (missing, extra []spec.Cause) {
		missing, extra = slices.Clone(baseline), slices.Clone(own)
		for _, pair := range pairs {
			missing = slices.DeleteFunc(missing, func(c spec.Cause) bool { return c == pair.Baseline })
			extra = slices.DeleteFunc(extra, func(c spec.Cause) bool { return c == pair.Peer })
		}
		return missing, extra
	}

	// What the suite declares as a gap stays a difference, or the gap would be stale.
	pairIf := func(isOne func(b, o spec.Cause) bool, b, o spec.Cause) bool {
		if !isOne(b, o) {
			return false
		}
		if !isAsListed(b, o) && p.excuses(kind, spec.Missing, b) && p.excuses(kind, spec.Extra, o) {
			return false
		}
		pairs = append(pairs, Pair{b, o})
		return true
	}

	// One rule may refuse many items, and be told once or for each.
	for _, isOne := range []func(b, o spec.Cause) bool{isAsListed, sameOnPath, sameForAnotherItem(&pairs)} {
		missing, _ := unpaired()
		for _, b := range missing {
			for _, o := range own {
				pairIf(isOne, b, o)
			}
		}
	}

	// In other words, each stands for only one.
	for _, isOne := range []func(b, o spec.Cause) bool{wordedAlike, aboutOneField} {
		missing, extra := unpaired()
		for _, b := range missing {
			if i := slices.IndexFunc(extra, func(o spec.Cause) bool { return pairIf(isOne, b, o) }); i >= 0 {
				extra = slices.Delete(extra, i, i+1)
			}
		}
	}

	missing, extra := unpaired()
	return pairing{
		pairs:   pairs,
		missing: lists.Filter(missing, func(c spec.Cause) bool { return !p.excuses(kind, spec.Missing, c) }),
		extra:   lists.Filter(extra, func(c spec.Cause) bool { return !p.excuses(kind, spec.Extra, c) }),
	}
}

// isAsListed reports whether the peer's cause meets the baseline's own entry.
func isAsListed(b, o spec.Cause) bool {
	return entryOf(b).Matches(o)
}

func sameOnPath(b, o spec.Cause) bool { return sameWords(b, o) && onPath(b, o) }

// sameForAnotherItem allows for a policy, which can name only one of the items that it refuses.
func sameForAnotherItem(pairs *[]Pair) func(b, o spec.Cause) bool {
	return func(b, o spec.Cause) bool {
		return sameWords(b, o) && index.ReplaceAllString(b.Field, "") == index.ReplaceAllString(o.Field, "") &&
			slices.ContainsFunc(*pairs, func(pair Pair) bool { return pair.Peer == o })
	}
}

// wordedAlike asks for messages that open alike, and list no more faults in one than in the other.
func wordedAlike(b, o spec.Cause) bool {
	first, second := wordsOf(b), wordsOf(o)
	shared := sharedText(first, second)
	isWhole := shared == first || shared == second
	opensBoth := strings.HasPrefix(first, shared) && strings.HasPrefix(second, shared)

	return onPath(b, o) && !hasOtherNumbers(b, o) && shared != "" &&
		(isWhole || (opensBoth && tellingWords(shared) > 1)) &&
		len(joint.FindAllString(first, -1)) == len(joint.FindAllString(second, -1))
}

// aboutOneField asks for one field, or for a field and its parent whose errors have a telling word in common.
func aboutOneField(b, o spec.Cause) bool {
	field := sharedField(b, o)
	if !onPath(b, o) || hasOtherNumbers(b, o) || isVague(field) {
		return false
	}

	// What Go's validation calls a duplicate value, a rule says must be unique.
	beyondField := func(c spec.Cause) string {
		words := strings.Replace(wordsOf(c), "Duplicate", "unique duplicate", 1)
		return strings.TrimPrefix(c.Field, field) + " " + words
	}
	return b.Field == o.Field || len(wording.SharedWords(beyondField(b), beyondField(o))) > 0
}

// onPath reports whether one field lies within the other. A webhook's may
// also start below the spec, or leave out a list's name, as in spec.rules[0][2].
func onPath(b, o spec.Cause) bool {
	if named, _, found := strings.Cut(b.Field, "]["); found && !strings.Contains(o.Field, "][") {
		b.Field = named + "]"
	}

	return jsonval.Within(b.Field, o.Field) || jsonval.Within(o.Field, b.Field) ||
		strings.HasSuffix(o.Field, "."+b.Field)
}

// sameWords passes over a lead such as "Required value: ", which a policy cannot give.
func sameWords(b, o spec.Cause) bool {
	first, second := wordsOf(b), wordsOf(o)
	return first == second || strings.HasSuffix(first, ": "+second) || strings.HasSuffix(second, ": "+first)
}

// hasOtherNumbers finds one sentence with two bounds, as in "at most 10" and "at most 12".
func hasOtherNumbers(b, o spec.Cause) bool {
	blank := func(c spec.Cause) spec.Cause { return spec.Cause{Message: number.ReplaceAllString(wordsOf(c), "0")} }
	return sameWords(blank(b), blank(o)) && !sameWords(b, o)
}

// wordsOf returns the rule's own words.
func wordsOf(cause spec.Cause) string {
	return cmp.Or(framing.ReplaceAllString(cause.Message, ""), cause.Message)
}

var (
	// framing is what the server puts before a rule's own words. It varies by version and by mechanism.
	framing = regexp.MustCompile(`^(?:Invalid value: (?:(?:"(?:[^"\\]|\\.)*"|-?[\d.]+|true|false|null): )?|` +
		`Validation failed for ValidatingAdmissionPolicy '[^']*' with binding '[^']*': )`)

	index  = regexp.MustCompile(`\[[^\]]*\]`)
	number = regexp.MustCompile(`\d+`)
	// joint is what a webhook may put between the faults that it tells in one message.
	joint = regexp.MustCompile(`[;,] |\n`)
)
