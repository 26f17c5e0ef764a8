package spec

import (
	"cmp"
	"slices"
	"sync"
)

// callCounter counts a target's calls. It is safe for concurrent use.
type callCounter struct {
	mutex sync.Mutex
	seen  map[Call]int
}

func (c *callCounter) add(outcome Outcome) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.seen == nil {
		c.seen = map[Call]int{}
	}
	for _, call := range outcome.Calls {
		c.seen[call]++
	}
}

// counts lists every scope of every webhook and policy, reached or not.
func (c *callCounter) counts(setup Setup) []CallCount {
	var counts []CallCount
	at := func(call Call, meets func(Scope) bool) *CallCount {
		i := slices.IndexFunc(counts, func(c CallCount) bool { return c.Kind == call.Kind && c.Name == call.Name && meets(c.Scope) })
		if i < 0 {
			i, counts = len(counts), append(counts, CallCount{Kind: call.Kind, Name: call.Name, Scope: call.Scope})
		}
		return &counts[i]
	}
	for _, enforcer := range setup.Enforcers {
		for _, scope := range enforcer.Scopes {
			if enforcer.Kind != CRDRules && setup.Engine != replayEngine {
				at(Call{Kind: enforcer.Kind, Name: enforcer.Name, Scope: scope}, func(other Scope) bool { return other == scope })
			}
		}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for call, times := range c.seen {
		counted := at(call, call.Scope.within)
		if counted.Calls += times; call.Changed {
			counted.Changed += times
		}
		if call.Objected {
			counted.Objected += times
		}
	}
	slices.SortFunc(counts, func(a, b CallCount) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.String(), b.String()))
	})
	return counts
}

// Unreached reports whether the target has webhooks and none was called, or
// policies and none was reached. It then accepts whatever they would refuse.
func (t TargetReport) Unreached() bool { return len(t.unreached()) > 0 }

func (t TargetReport) unreached() (families []string) {
	check := func(family string, is func(EnforcerKind) bool) {
		if t.Engine != replayEngine && slices.ContainsFunc(t.Enforcers, func(e Enforcer) bool { return is(e.Kind) }) &&
			!slices.ContainsFunc(t.Calls, func(c CallCount) bool { return is(c.Kind) && c.Calls > 0 }) {
			families = append(families, family)
		}
	}
	check("webhook", EnforcerKind.isWebhook)
	check("policies", EnforcerKind.isPolicy)
	return families
}
