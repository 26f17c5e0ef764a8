package hunt

import (
	"context"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

// This file keeps the requests that would account for a rejection, if the corpus had them.

func accountsForRejection(suite *spec.Suite, w triage.Witness) bool {
	trail := w.Baseline().Trail
	return trail != nil && trail.Alone && w.Result.Status.Holds() && suite.Shows(spec.Case{}, w.Result).Accounted()
}

// addMatch prefers an answer in which no error was made and dropped, since that may mask the rejection.
func (t *trails) addMatch(targets *targets, w triage.Witness) {
	if !accountsForRejection(targets.suite, w) {
		return
	}

	trail := w.Baseline().Trail
	for _, i := range trail.Refused {
		if known, has := t.matches[i]; !has || len(trail.Ran) < len(known.Baseline().Trail.Ran) {
			t.matches[i] = w
		}
	}
}

// shrinkMatches returns [Report.Matches].
func (s *search) shrinkMatches(ctx context.Context, groups []triage.Group) []Finding {
	accounted := s.targets.first.Report(s.trails.results(groups, make([]Finding, len(groups))))

	var wanted []triage.Witness
	for i, rejection := range accounted.Rejections {
		// One request may show both a rejection and the one that wraps it.
		isShown := slices.ContainsFunc(wanted, func(w triage.Witness) bool {
			return slices.Contains(w.Baseline().Trail.Refused, i)
		})
		if w, has := s.trails.matches[i]; has && rejection.Status.Accounted() && rejection.Case == "" && !isShown {
			wanted = append(wanted, w)
		}
	}

	ask := func(p probe.Probe) (triage.Witness, bool) {
		if !s.mayAsk(ctx) {
			return triage.Witness{}, false
		}
		return s.targets.recall(ctx, p), true
	}

	matches := lists.Map(wanted, func(w triage.Witness) Finding {
		return Finding{Base: probe.Encode(s.generator.Base(w.Kind))}
	})
	parallel.Each(len(wanted), func(i int) {
		first := wanted[i].Baseline().Trail
		small := triage.ShrinkWhile(wanted[i], jsonval.Object(matches[i].Base), ask, func(w triage.Witness) bool {
			trail := w.Baseline().Trail
			return accountsForRejection(s.targets.suite, w) &&
				slices.Equal(trail.Refused, first.Refused) && len(trail.Ran) <= len(first.Ran)
		})

		matches[i].Request, matches[i].Result = small.Request(), small.Result
		matches[i].Name = nameOfMatch(small)
		if s.mayAsk(ctx) {
			matches[i].again = s.targets.ask(ctx, small.Probe).Baseline()
		}
	})
	return matches
}

// nameOfMatch returns such as "Kiln update is refused at spec.heat: must be at most 1300".
func nameOfMatch(w triage.Witness) string {
	name := wording.Join(" ", w.Kind.Name, w.Sort(), "is refused")

	for _, cause := range lists.First(w.Baseline().Errors, 1) {
		name = wording.Join(": ", wording.Join(" at ", name, cause.Field), triage.Gist(probe.Message(cause)))
	}
	return name
}
