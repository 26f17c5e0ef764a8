package trial

import (
	"slices"

	"github.com/unhook/unhook/spec/cover/internal/rules"
)

// queue holds the cases that have yet to be asked about a change. They are
// screened as they are needed, since the first usually settles it.
type queue struct {
	unscreened, ready []*rules.View
	screen            func(*rules.View) bool
	known             map[*rules.View]bool
	// taken counts the cases that have been asked.
	taken int
}

func newQueue(views []*rules.View, screen, likely func(*rules.View) bool) queue {
	if likely != nil {
		var first, later []*rules.View
		for _, v := range views {
			if likely(v) {
				first = append(first, v)
			} else {
				later = append(later, v)
			}
		}
		views = append(first, later...)
	}
	return queue{unscreened: views, screen: screen, known: map[*rules.View]bool{}}
}

// touches screens a case once, for other trials that ask about it.
func (q *queue) touches(v *rules.View) bool {
	touched, known := q.known[v]
	if !known {
		touched = q.screen(v)
		q.known[v] = touched
	}
	return touched
}

// peek returns the next n cases, or as many as there are.
func (q *queue) peek(n int) []*rules.View {
	for len(q.ready) < n && len(q.unscreened) > 0 {
		if v := q.unscreened[0]; q.touches(v) {
			q.ready = append(q.ready, v)
		}
		q.unscreened = q.unscreened[1:]
	}
	return slices.Clone(q.ready[:min(n, len(q.ready))])
}

func (q *queue) take(v *rules.View) {
	q.ready, q.taken = slices.DeleteFunc(q.ready, func(other *rules.View) bool { return other == v }), q.taken+1
}
