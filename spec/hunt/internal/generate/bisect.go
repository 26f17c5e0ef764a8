package generate

import (
	"fmt"
	"math"
	"regexp"
	"strconv"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// This file finds a bound that no message or rule spells out. It halves the gap between an amount that all targets
// accept and one that all refuse. If their bounds differ, it cannot close the gap without landing between the two.

type bisections struct {
	// begun holds a key for each rule, field and direction.
	begun map[string]bool
	// waiting holds each bisection by the request whose answer it needs.
	waiting map[probe.ID]*bisection
	asks    queue
}

// span is a range of amounts, such as lengths, and the value that has each.
type span struct {
	measure           string
	accepted, refused int64
	valueOf           func(int64) jsonval.Value
}

type bisection struct {
	span
	witness probe.Probe
	path    jsonval.Path
}

// queueBisection takes a request that all targets refused, and where it was changed.
func (g *Generator) queueBisection(p probe.Probe, path jsonval.Path, reasons []reason) {
	n := nodeAt(p.Kind, path)

	valid := jsonval.Get(p.Change.From, path)
	if valid == jsonval.Absent && n.Scalar() {
		valid = n.Sample(0, 0)
	}

	s, ok := spanBetween(valid, jsonval.Get(p.Object, path))
	if !ok {
		return
	}

	// Only a rule that refuses alone has an edge with an accepted side.
	key := fmt.Sprint(reasons, n.Path, s.measure, s.accepted < s.refused)
	if begun := g.boundaries.bisections.begun; !begun[key] && !isMasked(reasons) {
		begun[key] = true
		g.bisect(&bisection{s, p, path})
	}
}

// resumeBisection goes on with the bisection that has waited for an answer.
func (g *Generator) resumeBisection(id probe.ID) {
	all := g.boundaries.bisections
	if b := all.waiting[id]; b != nil {
		delete(all.waiting, id)
		g.bisect(b)
	}
}

// bisect narrows a span by the answers that are known, and queues the requests that it needs next.
func (g *Generator) bisect(b *bisection) {
	// The ends are guesses at first: the value may have been refused for something other than its amount.
	if !g.knows(b, b.accepted, b.refused) ||
		g.verdictAt(b, b.accepted) != spec.Accepted || g.verdictAt(b, b.refused) != spec.Rejected {
		return
	}

	for {
		low, high := min(b.accepted, b.refused), max(b.accepted, b.refused)
		middle := between(low, high)

		// Answers come a batch later, so it asks for the halving after this one too.
		if middle == low || middle == high || !g.knows(b, middle, between(low, middle), between(middle, high)) {
			return
		}

		for range 2 {
			switch middle = between(min(b.accepted, b.refused), max(b.accepted, b.refused)); g.verdictAt(b, middle) {
			case spec.Accepted:
				b.accepted = middle
			case spec.Rejected:
				b.refused = middle
			default:
				return // the targets differ
			}
		}
	}
}

func (b *bisection) at(amount int64) probe.Probe {
	p := b.witness
	p.Object = jsonval.Set(p.Object, b.path, b.valueOf(amount))
	p.Change = probe.Change{}
	return p
}

func (g *Generator) verdictAt(b *bisection, amount int64) spec.Verdict {
	return g.boundaries.verdicts[b.at(amount).ID()]
}

// knows reports whether all the amounts have an answer. If not, it asks about the others, and has the bisection wait.
func (g *Generator) knows(b *bisection, amounts ...int64) bool {
	unknown := lists.Filter(lists.Map(amounts, b.at), func(p probe.Probe) bool {
		_, isKnown := g.boundaries.verdicts[p.ID()]
		return !isKnown
	})
	if len(unknown) == 0 {
		return true
	}

	g.boundaries.bisections.waiting[unknown[len(unknown)-1].ID()] = b
	g.boundaries.bisections.asks.add(every(1), probesOf(func() []probe.Probe { return unknown }))
	return false
}

// between halves the number of digits before it halves the range, since most bounds are small.
func between(low, high int64) int64 {
	const wide = 4

	switch {
	case low < 0 && high > 0:
		return 0
	case low < 0:
		return -between(-high, -max(low, -math.MaxInt64))
	case high/wide > max(low, 1):
		return int64(math.Sqrt(float64(max(low, 1)) * float64(high)))
	}
	return low + (high-low)/2
}

// withUnit matches an amount such as 90m, 2Gi or 10%.
var withUnit = regexp.MustCompile(`^(-?\d{1,18})([a-zA-Z]{0,2}|%)$`)

// spanBetween returns the amounts from a value that is likely to be valid to a refused one.
func spanBetween(valid, refused jsonval.Value) (span, bool) {
	// No shorter string is likely to be refused for its length.
	const long = 16

	if ends := integersIn(jsonval.List{valid, refused}); len(ends) == 2 {
		return span{"number", ends[0], ends[1], jsonval.Int}, ends[0] != ends[1]
	}

	if items, _ := refused.(jsonval.List); len(items) > 2 {
		return span{"items", 1, int64(len(items)), func(count int64) jsonval.Value { return items[:count] }}, true
	}

	written, _ := refused.(string)
	sample, _ := valid.(string)
	if parts := withUnit.FindStringSubmatch(written); parts != nil {
		s := span{"amount", 1, 0, func(amount int64) jsonval.Value { return fmt.Sprint(amount) + parts[2] }}
		s.refused, _ = strconv.ParseInt(parts[1], 10, 64) // 18 digits fit
		if from := withUnit.FindStringSubmatch(sample); from != nil && from[2] == parts[2] {
			s.accepted, _ = strconv.ParseInt(from[1], 10, 64)
		}
		return s, s.accepted != s.refused
	}

	stretched := func(length int64) jsonval.Value { return text.Stretch(sample, int(length))[0] }
	s := span{"length", int64(max(len(sample), 1)), int64(len(written)), stretched}

	// A longer 1e3 would keep the server's parser busy for hours.
	return s, s.refused > max(s.accepted, long) && !stalls(stretched(s.accepted+4))
}
