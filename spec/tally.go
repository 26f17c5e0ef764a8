package spec

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// tally counts what one target's answers reached. It is safe for concurrent use.
type tally struct {
	mutex        sync.Mutex
	calls        map[Call]int
	accepted     map[acceptance]bool
	reachedRules bool
	observed     observations

	bases bases
}

// acceptance is a sort of request that a target accepted.
type acceptance struct {
	// kind is as in [Enforcer.Kinds].
	kind        string
	operation   Operation
	subresource string
	// unexpected says that the case expects a rejection.
	unexpected bool
}

func (t *tally) add(c Case, outcome Outcome) {
	var accepted acceptance
	if outcome.Verdict == Accepted {
		accepted = acceptanceOf(c)
	}
	t.bases.learn(c, outcome)

	t.mutex.Lock()
	defer t.mutex.Unlock()

	if t.calls == nil {
		t.calls, t.accepted = map[Call]int{}, map[acceptance]bool{}
	}
	for _, call := range outcome.Calls {
		t.calls[call]++
	}
	if outcome.Verdict == Accepted {
		t.accepted[accepted] = true
	}

	t.reachedRules = t.reachedRules || (outcome.Answered() && outcome.Layer.ReachedRules())
	t.observed.add(c, outcome)
}

func (t *tally) observations() observations {
	t.mutex.Lock()
	defer t.mutex.Unlock()

	observed := t.observed
	observed.auditKeys = slices.Clone(observed.auditKeys)
	return observed
}

func acceptanceOf(c Case) acceptance {
	head := c.Request.head()

	return acceptance{
		kind:        schema.FromAPIVersionAndKind(head.APIVersion, head.Kind).GroupKind().String(),
		operation:   c.Request.Effect(),
		subresource: c.Request.Subresource,
		unexpected:  c.verdict() == Rejected,
	}
}

func (t *tally) acceptances() []acceptance {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.Collect(maps.Keys(t.accepted))
}

func (t *tally) anyReachedRules() bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.reachedRules
}

// reached reports whether any request got to a webhook or a policy.
func (t *tally) reached(enforcer Enforcer) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()

	for call := range t.calls {
		if call.Kind == enforcer.Kind && call.Registration == enforcer.Registration && call.Name == enforcer.Name {
			return true
		}
	}
	return false
}

// counts lists every scope of every webhook and policy, reached or not.
func (t *tally) counts(enforcers []Enforcer) []CallCount {
	var counts []CallCount
	for _, enforcer := range enforcers {
		for _, scope := range enforcer.Scopes {
			count := CallCount{Kind: enforcer.Kind, Name: enforcer.Name, Scope: scope}
			if enforcer.Kind != CRDRules && !slices.Contains(counts, count) {
				counts = append(counts, count)
			}
		}
	}

	t.mutex.Lock()
	defer t.mutex.Unlock()

	for call, times := range t.calls {
		i := slices.IndexFunc(counts, func(count CallCount) bool {
			return count.Kind == call.Kind && count.Name == call.Name && call.Scope.within(count.Scope)
		})
		if i < 0 {
			i = len(counts)
			counts = append(counts, CallCount{Kind: call.Kind, Name: call.Name, Scope: call.Scope})
		}

		counts[i].Calls += times
		if call.Changed {
			counts[i].Changed += times
		}
		if call.Objected {
			counts[i].Objected += times
		}
	}

	slices.SortFunc(counts, func(a, b CallCount) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.String(), b.String()))
	})
	return counts
}
