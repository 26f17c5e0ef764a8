package aim

import (
	"cmp"
	"slices"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// maxStarts bounds the requests that a plan keeps.
const maxStarts = 3

// progress is how a plan has fared.
type progress struct {
	// starts are the requests that came closest, the closest first.
	starts []start
	// spent counts the tries, and drafts all that were made, since it last came closer.
	spent, drafts int
	tried         map[use]bool
	done          bool
}

// use is a scalar that a draft has put at a node.
type use struct {
	node  *shape.Node
	value jsonval.Value
}

// start is a request to build on.
type start struct {
	probe.Probe
	// passed counts the guards that it is known to have passed. It is one more than all, if the rejection refused it.
	passed int
	// faults are the other rejections that refused it, and unlisted is 1 if something else did too.
	faults   []int
	unlisted int
	size     int
}

// closer compares two starts by how near they are to being refused by the rejection alone.
func closer(a, b start) int {
	return cmp.Or(cmp.Compare(b.passed, a.passed), cmp.Compare(len(a.faults)+a.unlisted, len(b.faults)+b.unlisted))
}

// offer keeps an answer if it is among the closest.
func (p *plan) offer(answer probe.Answered) {
	trail := answer.Baseline().Trail

	s := start{Probe: answer.Probe, passed: p.passedBy(trail)}
	isFull := len(p.starts) == maxStarts
	if s.passed == 0 || !isPlain(answer) || (isFull && s.passed < p.starts[maxStarts-1].passed) {
		return
	}

	s.faults = lists.Filter(trail.Refused, func(rejection int) bool { return rejection != p.rejection })
	if trail.Unlisted {
		s.unlisted = 1
	}
	if isFull && closer(s, p.starts[maxStarts-1]) > 0 {
		return
	}

	if len(p.starts) == 0 || closer(s, p.starts[0]) < 0 {
		p.spent, p.drafts = 0, 0
	}

	jsonval.Walk(answer.Subject(), func(string, jsonval.Value) { s.size++ })
	p.starts = append(p.starts, s)
	slices.SortStableFunc(p.starts, func(a, b start) int { return cmp.Or(closer(a, b), cmp.Compare(a.size, b.size)) })
	p.starts = lists.First(p.starts, maxStarts)
}

// isPlain reports whether a request is wholly said by its objects, so that editing those edits it.
func isPlain(answer probe.Answered) bool {
	return answer.Patch == nil && answer.Manager == "" && (answer.Subresource == "" || answer.WritesStatus())
}

// passedBy counts the guards up to the last whose block ran, with none before it whose block did not.
func (p *plan) passedBy(trail *gosource.Trail) int {
	if slices.Contains(trail.Refused, p.rejection) {
		return len(p.guards) + 1
	}

	passed := 0
	for i, g := range p.guards {
		if g.block == gosource.NoBlock {
			continue
		}
		if _, ran := slices.BinarySearch(trail.Entered, g.block); !ran {
			break
		}
		passed = i + 1
	}
	return passed
}
