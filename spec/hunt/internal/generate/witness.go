package generate

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
)

// This file picks the refused requests from which to walk.

// reason is one rule of one target, on one field. The versions of a kind share their reasons.
type reason struct {
	target            int
	kind, field, rule string
	// disputed says that the targets differ. There is then no shared line to walk, so such witnesses are ranked apart.
	disputed bool
}

// walk is a witness, and what the steps from it have shown.
type walk struct {
	probe.Probe
	reasons []reason
	// foci are where the fault is: first where the request was changed, and then what the errors name.
	foci []jsonval.Path
	// flaws ranks the witnesses of one reason; fewer is better.
	flaws int
	// flips are the nudges that changed the answer, one for each place.
	flips []nudge
}

// mayWitness reports whether a rule refused a plain write that is small enough to vary.
func mayWitness(a probe.Answered) bool {
	isWrite := a.Object != nil && (a.Subresource == "" || a.WritesStatus())
	isPlain := !a.Legacy && a.Method == "" && a.Patch == nil
	return isWrite && isPlain && slices.ContainsFunc(a.Outcomes, isRefusal) && size(a.Object) <= maxHostSize
}

// reasonsOf knows a rule by its place in the webhook's source, or else by its message less the request's values.
func reasonsOf(a probe.Answered) []reason {
	const maxCauses = 8

	var reasons []reason
	for target, outcome := range a.Outcomes {
		add := func(field, rule string) {
			field = a.Kind.Root.Nearest(field).Path
			reasons = append(reasons, reason{target, a.Kind.Name, field, rule, a.VerdictsDiffer()})
		}

		switch trail := outcome.Trail; {
		case outcome.Verdict != spec.Rejected || len(outcome.Errors) == 0:
		case trail != nil && trail.Alone:
			add(outcome.Errors[0].Field, fmt.Sprint(trail.Refused[0]))
		case trail != nil && len(trail.Refused) > 0 && !trail.Unlisted:
			for _, rejection := range trail.Refused {
				add(outcome.Errors[0].Field, fmt.Sprint(rejection))
			}
		default:
			for _, cause := range lists.First(outcome.Errors, maxCauses) {
				templates := a.Templates(probe.Message(cause))
				add(cause.Field, templates[len(templates)-1])
			}
		}
	}
	return lists.Distinct(reasons)
}

// isMasked reports whether some target has several of the reasons.
func isMasked(reasons []reason) bool {
	return len(reasons) > len(lists.Distinct(lists.Map(reasons, func(r reason) int { return r.target })))
}

// offerWitness walks from a refused request if it is the best for any of its reasons. changed is where it was changed.
func (g *Generator) offerWitness(a probe.Answered, reasons []reason, changed []jsonval.Path) {
	const maxReasonsPerTarget = 3

	if len(reasons) == 0 || len(reasons) > maxReasonsPerTarget*len(a.Outcomes) {
		return
	}

	w := &walk{Probe: a.Probe, reasons: reasons, flaws: flawsOf(a, reasons, changed)}
	for _, r := range reasons {
		if best := g.boundaries.best[r]; best == nil || w.flaws < best.flaws {
			g.boundaries.best[r] = w
		}
	}

	if g.isBest(w) {
		w.foci = append(slices.Clip(changed), blamedPaths(a)...)
		if len(w.foci) == 0 {
			w.foci = []jsonval.Path{jsonval.Keys("spec")}
		}
		g.queueWalk(w)
	}
}

func (g *Generator) isBest(w *walk) bool {
	return slices.ContainsFunc(w.reasons, func(r reason) bool { return g.boundaries.best[r] == w })
}

// flawsOf counts each reason above all else, since a second one hides where the first stops. It is also a flaw
// to be large, to be an update, and to have no known place of change.
func flawsOf(a probe.Answered, reasons []reason, changed []jsonval.Path) int {
	const perReason, perUpdate, perUnknownPlace = 16, 4, 2

	flaws := perReason*len(reasons) + bits.Len(uint(size(a.Object)))
	if isUpdate(a.Probe) {
		flaws += perUpdate
	}
	if len(changed) == 0 {
		flaws += perUnknownPlace
	}
	return flaws
}

// blamedPaths returns as much of each error's field as the object has. A top-level field says too little.
func blamedPaths(a probe.Answered) []jsonval.Path {
	var paths []jsonval.Path
	for _, field := range lists.Distinct(fieldsOf(a)) {
		path := jsonval.ParsePath(field)
		for len(path) > 1 && jsonval.Get(a.Object, path) == jsonval.Absent {
			path = parentOf(path)
		}
		if len(path) > 1 {
			paths = append(paths, path)
		}
	}
	return paths
}

// queueWalk queues the steps from a witness, for as long as there is no better.
func (g *Generator) queueWalk(w *walk) {
	// A message that repeats something which the request does not hold seems a new reason each time.
	const maxPerField = 24

	isBest := func() bool { return g.isBest(w) }

	// A rule that one target lacks here may be lacking wherever else the type occurs.
	last := w.reasons[len(w.reasons)-1]
	if last.disputed {
		const wait = 4
		g.boundaries.approaches.add(every(wait), while(isBest, g.stepping(func() []step { return g.transplants(w) })))
		return
	}

	if isMasked(w.reasons) {
		g.boundaries.approaches.add(every(1), while(isBest, g.stepping(w.repairs)))
	}

	// The rules of one field tend to be alike, so each further one gets fewer turns.
	field := last.kind + " " + last.field
	if !slices.Contains(g.boundaries.begun[field], last) {
		if len(g.boundaries.begun[field]) == maxPerField {
			return
		}
		g.boundaries.begun[field] = append(g.boundaries.begun[field], last)
	}
	wait := 1 + slices.Index(g.boundaries.begun[field], last)
	if isMasked(w.reasons) {
		wait *= 4
	}

	g.boundaries.walks.push(wait, every(wait), while(isBest, g.stepping(func() []step { return g.stepsFrom(w) })))
}
