package aim

import "math/rand/v2"

// chooser makes a draft's choices. The first drafts of a plan take the likeliest, and later ones range further.
type chooser struct {
	random *rand.Rand
	// drafts counts those that the plan has made in vain.
	drafts int
}

func (c chooser) oneIn(n int) bool { return c.random.IntN(n) == 0 }

// isBold says whether to leave the route's advice: never at first, and later in up to half of the choices.
func (c chooser) isBold() bool {
	const halfWay = 12
	return c.random.IntN(2*(c.drafts+halfWay)) < c.drafts
}

// index returns one below count, the low ones more often.
func (c chooser) index(count int) int {
	const draftsPerStep = 4

	// A draft makes many choices, and fails if any is wild. So half of them stay near the start.
	spread := 0.5
	if c.oneIn(2) {
		spread += float64(c.drafts) / draftsPerStep
	}
	return int(c.random.ExpFloat64()*spread) % count
}

// pick returns one of some items, which come the likeliest first.
func pick[T any](c chooser, items []T) T { return items[c.index(len(items))] }
