package hunt

import (
	"fmt"
	"maps"
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

// trails keeps the few answers that showed something new of the webhook's source.
// A report of those gives the account that one of all the answers would.
type trails struct {
	seen map[sighting]bool
	kept []Finding
	// mixed holds, for each rejection, the first answer in which it ran and a gap excused only some of the
	// errors. Such an answer would have the excused rejections lost, so it counts only where nothing else does.
	mixed map[int]spec.Result
	// matches holds, for each rejection, the best answer in which it alone refused and nothing was wrong.
	matches map[int]triage.Witness
}

// sighting is one thing that an answer shows. Its index is that of a rejection, or else of a branch.
type sighting struct {
	what  string
	index int
}

func (t *trails) add(targets *targets, w triage.Witness) {
	if t.seen == nil {
		t.seen, t.mixed, t.matches = map[sighting]bool{}, map[int]spec.Result{}, map[int]triage.Witness{}
	}
	t.addMatch(targets, w)

	if trail := w.Baseline().Trail; trail != nil && w.IsPartlyExcused() {
		for _, i := range trail.Ran {
			if _, has := t.mixed[i]; !has {
				t.mixed[i] = w.Result
			}
		}
		return
	}

	before := len(t.seen)
	for _, each := range sightingsOf(targets.suite, w) {
		t.seen[each] = true
	}
	if len(t.seen) == before {
		return
	}

	kept := Finding{Result: w.Result}
	if cases := targets.cases[w.ID()]; len(cases) > 0 {
		kept.Request, kept.Base = cases[0].Request, cases[0].Base
		if kept.Name == "" { // otherwise it has that of the case that a gap names
			kept.Name, kept.Position = cases[0].Name, cases[0].Position
		}
	}
	t.kept = append(t.kept, kept)
}

func sightingsOf(suite *spec.Suite, w triage.Witness) []sighting {
	trail := w.Baseline().Trail
	if trail == nil {
		return []sighting{{what: "no trail at the layer " + string(w.Baseline().Layer)}}
	}

	all := func(what string, indexes []int) []sighting {
		return lists.Map(indexes, func(index int) sighting { return sighting{what, index} })
	}

	// Whether an error that was made and not told masks the others is only known at the end.
	shows := fmt.Sprint(suite.Shows(spec.Case{}, w.Result), len(trail.Ran) > len(trail.Refused))

	sightings := slices.Concat(all("ran", trail.Ran), all(shows, trail.Refused))
	if w.Baseline().Verdict == spec.Accepted {
		sightings = slices.Concat(sightings, all("harmless", trail.Ran), all("taken", trail.Taken))
	}
	if trail.Unlisted {
		sightings = append(sightings, sighting{what: "unlisted"})
	}
	return sightings
}

// results puts the findings first, so that a lost rejection is shown by its smallest request.
func (t *trails) results(groups []triage.Group, findings []Finding) []spec.Result {
	var results []spec.Result
	for i, group := range groups {
		result := group[0].Result
		result.Name, result.Position = findings[i].Name, findings[i].Position
		results = append(results, result)
	}

	for _, i := range slices.Sorted(maps.Keys(t.mixed)) {
		isTold := slices.ContainsFunc(groups, func(g triage.Group) bool {
			return slices.Contains(g[0].Symptom.Fault, i)
		})
		if !isTold && !t.seen[sighting{"ran", i}] {
			results = append(results, t.mixed[i])
		}
	}
	return append(results, lists.Map(t.kept, func(kept Finding) spec.Result { return kept.Result })...)
}

// examples returns [Report.Examples].
func (t *trails) examples(account spec.Account) []Finding {
	return lists.Filter(t.kept, func(kept Finding) bool {
		return kept.Name != "" && slices.ContainsFunc(account.Rejections, func(rejection spec.Rejection) bool {
			return rejection.Case == kept.Name && rejection.CaseAt == kept.Position
		})
	})
}
