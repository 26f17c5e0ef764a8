package generate

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/unhook/unhook/spec/hunt/internal/probe"
)

// source yields probes, the likeliest to matter first, until it has no more.
type source func() (probe.Probe, bool)

// sourceOf makes one probe from each item. The items are listed only when the first
// is wanted, so that they draw on all that has been learnt by then.
func sourceOf[T any](list func() []T, build func(T) probe.Probe) source {
	var items []T
	listed := false

	return func() (probe.Probe, bool) {
		if !listed {
			items, listed = list(), true
		}
		if len(items) == 0 {
			return probe.Probe{}, false
		}

		item := items[0]
		items = items[1:]
		return build(item), true
	}
}

// probesOf is [sourceOf] for items that are probes already.
func probesOf(list func() []probe.Probe) source {
	return sourceOf(list, func(p probe.Probe) probe.Probe { return p })
}

// queue takes from its sources in turn, so that a small budget reaches the head
// of every one. A source with twice the wait gets half the turns.
type queue struct {
	waiting waitingSources
	// now is when the last turn was due, and added counts the sources so far.
	now, added int
}

type waitingSource struct {
	next source
	// wait is asked after each turn, since it shortens once a node has met a rule.
	wait func() int
	// due is when the next turn is. Of two that are due at once, the lower order goes first.
	due, order int
}

// every returns a wait that never changes.
func every(wait int) func() int { return func() int { return wait } }

// add has a source's first turn come soon, however long it waits between the others.
func (q *queue) add(wait func() int, next source) {
	const maxFirstWait = 4

	q.push(min(wait(), maxFirstWait), wait, next)
}

// addLater has a source wait for its first turn too. Its other turns come after those of many more sources.
func (q *queue) addLater(wait int, next source) {
	const slowdown = 8
	q.push(wait, every(slowdown*wait), next)
}

func (q *queue) push(firstWait int, wait func() int, next source) {
	q.added++
	heap.Push(&q.waiting, &waitingSource{next: next, wait: wait, due: q.now + firstWait, order: q.added})
}

func (q *queue) next() (probe.Probe, bool) {
	for len(q.waiting) > 0 {
		first := q.waiting[0]
		q.now = first.due

		if p, ok := first.next(); ok {
			first.due += first.wait()
			heap.Fix(&q.waiting, 0)
			return p, true
		}
		heap.Pop(&q.waiting)
	}
	return probe.Probe{}, false
}

// waitingSources is a [heap.Interface] that has the source which is due first at the top.
type waitingSources []*waitingSource

func (s waitingSources) Len() int       { return len(s) }
func (s waitingSources) Swap(i, j int)  { s[i], s[j] = s[j], s[i] }
func (s *waitingSources) Push(item any) { *s = append(*s, item.(*waitingSource)) }

func (s waitingSources) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(s[i].due, s[j].due), cmp.Compare(s[i].order, s[j].order)) < 0
}

func (s *waitingSources) Pop() any {
	end := len(*s) - 1
	last := (*s)[end]
	*s = slices.Delete(*s, end, end+1)
	return last
}
