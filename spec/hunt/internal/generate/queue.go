package generate

import (
	"container/heap"

	"github.com/unhook/unhook/spec/hunt/internal/probe"
)

// source yields probes, the likeliest to matter first.
type source func() (probe.Probe, bool)

// each makes one probe from each item. The items are listed only when the first
// is wanted, so that they draw on all that has been learnt by then.
func each[T any](list func() []T, build func(T) probe.Probe) source {
	var items []T
	return func() (probe.Probe, bool) {
		if list != nil {
			items, list = list(), nil
		}
		if len(items) == 0 {
			items = nil
			return probe.Probe{}, false
		}
		item := items[0]
		items = items[1:]
		return build(item), true
	}
}

func all(list func() []probe.Probe) source {
	return each(list, func(p probe.Probe) probe.Probe { return p })
}

// queue takes from its sources in turn, so that a small budget reaches the head
// of every one. A source with twice the wait gets half the turns.
type queue struct {
	streams    streams
	now, added int
}

type stream struct {
	next       source
	wait       func() int
	due, order int
}

// add has a source's first turn come soon, however long it waits for the others.
func (q *queue) add(wait func() int, next source) {
	const longestFirstWait = 4
	q.added++
	heap.Push(&q.streams, &stream{next: next, wait: wait, due: q.now + min(wait(), longestFirstWait), order: q.added})
}

func (q *queue) next() (probe.Probe, bool) {
	for len(q.streams) > 0 {
		first := q.streams[0]
		q.now = first.due
		if p, ok := first.next(); ok {
			first.due += first.wait()
			heap.Fix(&q.streams, 0)
			return p, true
		}
		heap.Pop(&q.streams)
	}
	return probe.Probe{}, false
}

type streams []*stream

func (s streams) Len() int      { return len(s) }
func (s streams) Swap(i, j int) { s[i], s[j] = s[j], s[i] }
func (s streams) Less(i, j int) bool {
	return s[i].due < s[j].due || (s[i].due == s[j].due && s[i].order < s[j].order)
}
func (s *streams) Push(item any) { *s = append(*s, item.(*stream)) }
func (s *streams) Pop() any {
	last := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return last
}
