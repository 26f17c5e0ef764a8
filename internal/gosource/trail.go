package gosource

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/unhook/unhook/internal/lists"
)

// Call is one call of a webhook: what ran in it, and how it ended.
type Call struct {
	Counts
	// Mutating says that the webhook is registered as one that mutates.
	Mutating bool
	// Denial is nil if the webhook allowed the request.
	Denial *Denial
	// Disturbed says that the counts may hold another call's too.
	Disturbed bool
}

// Denial is a webhook's refusal.
type Denial struct {
	Message string
	// Causes are the fields and messages of its status's causes, if it lists any.
	Causes []string
	// Joins is how many errors the message seems to join, if there are no causes.
	Joins int
}

// Trail is what one request did in the source. Its lists hold a catalog's indexes, in order.
type Trail struct {
	// Ran are the rejections that ran, and Refused those of them that a denial came from.
	Ran, Refused []int
	// Alone says that Refused is one fault, and that the webhooks found no other.
	Alone bool
	// Unlisted says that a denial, or one of its causes, came from no rejection of the catalog.
	Unlisted bool
	// Taken are the branches that a mutating webhook ran.
	Taken []int
	// Entered are the blocks that ran.
	Entered []int
}

// Trace returns the trail of a request that made these calls.
func (c *Catalog) Trace(calls []Call) *Trail {
	ran, refused, taken, entered := map[int]bool{}, map[int]bool{}, map[int]bool{}, map[int]bool{}
	trail, inDoubt := &Trail{}, false

	for _, call := range calls {
		for i := range call.Rejections {
			if c.Rejections[i].MadeAt == nil {
				ran[i] = true
			}
		}
		for i := range call.Branches {
			if call.Mutating && !call.Disturbed {
				taken[i] = true
			}
		}
		for i := range call.Blocks {
			entered[i] = true
		}
		if call.Denial == nil {
			continue
		}

		behind := c.behind(call)
		for _, i := range behind {
			ran[i], refused[i] = true, true
		}
		trail.Unlisted = trail.Unlisted || !c.explain(behind, call)

		// An error from outside the source has no counter, and is seen only by the length of the denial.
		mayJoinOthers := len(c.Handoffs) > 0 && call.Denial.Joins > c.runs(c.faults(behind), call)
		inDoubt = inDoubt || call.Disturbed || mayJoinOthers
	}

	trail.Ran, trail.Refused, trail.Taken, trail.Entered = sorted(ran), sorted(refused), sorted(taken), sorted(entered)
	trail.Alone = c.isOneFault(trail.Refused) && !trail.Unlisted && !inDoubt
	return trail
}

func sorted(set map[int]bool) []int { return slices.Sorted(maps.Keys(set)) }

// behind returns the rejections that a call's denial came from. Not all that ran did: a webhook
// may make an error and then drop it, as one does that lets an update keep an old fault.
func (c *Catalog) behind(call Call) []int {
	text := call.Denial.Message + " " + strings.Join(call.Denial.Causes, " ")

	var behind []int
	for i := range call.Rejections {
		if c.Rejections[i].isTold(text) {
			behind = append(behind, i)
		}
	}

	behind = c.withoutEchoes(behind, call)
	told := slices.Clone(behind)

	// The list grows as it is read, to take in those whose error was replaced by one that is told.
	for next := 0; next < len(behind); next++ {
		follows := c.Rejections[behind[next]].Follows
		hasTold := slices.ContainsFunc(follows, func(i int) bool { return slices.Contains(told, i) })

		for _, earlier := range follows {
			// A counter that is not its own shows nothing, if another is told.
			isSpokenFor := hasTold && c.Rejections[earlier].MadeAt != nil
			if call.Rejections[earlier] > 0 && !isSpokenFor && !slices.Contains(behind, earlier) {
				behind = append(behind, earlier)
			}
		}
	}
	return behind
}

// withoutEchoes drops a rejection that seems told only because another's words hold its own, as "max is
// required" holds "x is required", if the counter that they share did not rise often enough for both.
func (c *Catalog) withoutEchoes(told []int, call Call) []int {
	return slices.DeleteFunc(slices.Clone(told), func(i int) bool {
		sharers := slices.DeleteFunc(slices.Clone(told), func(other int) bool { return !c.share(i, other) })

		return len(sharers) > call.Rejections[i] && slices.ContainsFunc(sharers, func(other int) bool {
			one, another := c.Rejections[i], c.Rejections[other]
			return one.isTold(strings.Join(another.Says, " ")) && !another.isTold(strings.Join(one.Says, " "))
		})
	})
}

// share reports whether two rejections are made at one place.
func (c *Catalog) share(i, j int) bool {
	one, other := c.Rejections[i].MadeAt, c.Rejections[j].MadeAt
	return one != nil && other != nil && *one == *other
}

// explain reports whether the rejections account for all of a call's denial.
func (c *Catalog) explain(rejections []int, call Call) bool {
	isUntold := func(cause string) bool {
		return !slices.ContainsFunc(rejections, func(i int) bool { return c.Rejections[i].isTold(cause) })
	}

	causes := call.Denial.Causes
	return c.runs(rejections, call) >= max(len(causes), 1) && !slices.ContainsFunc(causes, isUntold)
}

// runs returns how many errors the rejections made in a call.
func (c *Catalog) runs(rejections []int, call Call) int {
	runs := 0
	for at, i := range rejections {
		if !slices.ContainsFunc(rejections[:at], func(earlier int) bool { return c.share(i, earlier) }) {
			runs += call.Rejections[i]
		}
	}
	return runs
}

// isOneFault reports whether the rejections lead from one error to one other. Two that
// each wrap the error of the same parser are two faults, as are two that one wraps.
func (c *Catalog) isOneFault(rejections []int) bool {
	last := lists.Filter(rejections, func(i int) bool {
		return !slices.ContainsFunc(rejections, func(later int) bool {
			return later != i && slices.Contains(c.Rejections[later].Follows, i)
		})
	})
	return len(c.faults(rejections)) == 1 && len(last) == 1
}

// faults returns the rejections that follow no other among them.
func (c *Catalog) faults(rejections []int) []int {
	return lists.Filter(rejections, func(i int) bool {
		isAmong := func(earlier int) bool { return earlier != i && slices.Contains(rejections, earlier) }
		return !slices.ContainsFunc(c.Rejections[i].Follows, isAmong)
	})
}

// isTold reports whether text may hold the rejection's error.
func (r Rejection) isTold(text string) bool {
	text = bare(text)
	return !slices.ContainsFunc(r.Says, func(piece string) bool { return !strings.Contains(text, bare(piece)) })
}

// bare keeps the letters and digits of a text, which outlast its being quoted or joined to others.
func bare(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}
