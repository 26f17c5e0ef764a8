package triage

import (
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
)

// maxSteps bounds the smaller requests that are tried for one witness.
const maxSteps = 400

// Ask makes a request of every target. It reports false if the hunt has ended, and nothing was asked.
type Ask func(probe.Probe) (Witness, bool)

// shrinker takes from a request whatever it does not need.
type shrinker struct {
	best Witness
	// holds reports whether a request still shows what the first did.
	holds func(Witness) bool
	// suspects are where the cause is likely to be.
	suspects []jsonval.Path
	ask      Ask
	// isKnown reports whether the ledger has a witness as good already, which ends the work.
	isKnown func(Witness) bool
	tried   map[probe.ID]bool
	done    bool
}

// shrink returns the witness of the entry's symptom that is nearest to a plain create of its base.
func shrink(entry Entry, ask Ask, isKnown func(Witness) bool) Witness {
	s := &shrinker{
		best: entry.Witness, ask: ask, isKnown: isKnown,
		holds:    func(w Witness) bool { return w.shows(entry.Symptom) },
		suspects: []jsonval.Path{entry.Change.Path, jsonval.ParsePath(entry.Symptom.causes[0].Field)},
	}
	return s.run(entry.Base)
}

// ShrinkWhile returns the request that is nearest to a plain create of base, of those like w for which holds is true.
func ShrinkWhile(w Witness, base jsonval.Map, ask Ask, holds func(Witness) bool) Witness {
	s := &shrinker{
		best: w, ask: ask, holds: holds, suspects: []jsonval.Path{w.Change.Path},
		isKnown: func(Witness) bool { return false },
	}
	return s.run(base)
}

func (s *shrinker) run(base jsonval.Map) Witness {
	s.tried = map[probe.ID]bool{s.best.ID(): true}

	// One step may allow another that failed before, so the passes go on until one changes nothing.
	for {
		before := s.best.ID()

		s.simplifyRequest()
		if base != nil {
			s.simplifyObjects(base)
		}

		if s.done || s.best.ID() == before {
			return s.best
		}
	}
}

// try asks about p, and reports whether it has become the best.
func (s *shrinker) try(p probe.Probe) bool {
	if s.done {
		return false
	}

	id := p.ID()
	if s.tried[id] {
		return false
	}
	s.tried[id] = true
	s.done = len(s.tried) > maxSteps

	w, asked := s.ask(p)
	if !asked {
		s.done = true
		return false
	}
	if !s.showsNothingElse(w) || s.hasMalformedLegacyObject(p) {
		return false
	}

	s.best = w
	s.done = s.done || s.isKnown(w)
	return true
}

// showsNothingElse reports whether w still holds, and has nothing wrong that the best does not have. What is
// stored and warned of does not count: the base itself may differ in those, and junk would be kept to hide that.
func (s *shrinker) showsNothingElse(w Witness) bool {
	isNew := func(symptom Symptom) bool { return !symptom.isMild() && !s.best.shows(symptom) }
	if !s.holds(w) || slices.ContainsFunc(w.Symptoms, isNew) {
		return false
	}

	// A case must run, which it does not if a target refuses its old object.
	if s.best.Complete() && !w.Complete() {
		return false
	}

	// A crash shows as well in an object that breaks other rules, but its case would then be about those.
	for i, outcome := range w.Outcomes {
		if brokenRules(outcome) > brokenRules(s.best.Outcomes[i]) {
			return false
		}
	}
	return true
}

func brokenRules(outcome spec.Outcome) int {
	return len(lists.Filter(outcome.Errors, func(cause spec.Cause) bool { return !cause.Crashed }))
}

// hasMalformedLegacyObject asks the schema about a changed legacy object. Such an object is
// stored unjudged, so nothing else would keep it from losing a required field.
func (s *shrinker) hasMalformedLegacyObject(p probe.Probe) bool {
	if !p.Legacy || jsonval.Equal(p.Old, s.best.Old) {
		return false
	}

	created, asked := s.ask(p.AsCreate(p.Old))
	return !asked || created.Malformed()
}

// simplifyRequest takes away what is around the objects, one thing at a time.
func (s *shrinker) simplifyRequest() {
	tryEdit := func(edit func(p *probe.Probe)) {
		p := s.best.Probe
		edit(&p)
		s.try(p)
	}

	s.try(s.best.AsCreate(s.best.Subject()))
	tryEdit(func(p *probe.Probe) { p.Legacy = p.Legacy || (p.Old != nil && s.best.CannotBeMade()) })
	tryEdit(func(p *probe.Probe) { p.User = nil })
	tryEdit(func(p *probe.Probe) { p.Given = nil })

	for i := range slices.Backward(s.best.Given) {
		tryEdit(func(p *probe.Probe) { p.Given = without(p.Given, i) })
	}
	if s.best.User != nil {
		for i := range slices.Backward(s.best.User.Groups) {
			tryEdit(func(p *probe.Probe) { p.User = &spec.User{Name: p.User.Name, Groups: without(p.User.Groups, i)} })
		}
	}

	tryEdit(func(p *probe.Probe) { p.Patch = nil })
	tryEdit(func(p *probe.Probe) { p.Subresource = "" })
	tryEdit(func(p *probe.Probe) { p.Method, p.Manager = "", "" })
	tryEdit(func(p *probe.Probe) { p.Legacy = false })
}

// without returns a copy that lacks one item. An empty one is not nil, which JSON would write as null.
func without[T any](items []T, index int) []T {
	return slices.Delete(slices.Clone(items), index, index+1)
}

// identityOf returns no more of an object than names it.
func identityOf(object jsonval.Map) jsonval.Map {
	identity := jsonval.Map{}
	for _, field := range []string{"apiVersion", "kind", "metadata.name", "metadata.namespace"} {
		path := jsonval.ParsePath(field)
		identity = jsonval.Set(identity, path, jsonval.Get(object, path))
	}
	return identity
}

// simplifyObjects brings the objects near to base. Of an update, it first undoes the changes
// that do not matter, then simplifies what the two objects share, and last the old one alone.
func (s *shrinker) simplifyObjects(base jsonval.Map) {
	switch operation := s.best.Operation(); {
	case operation == spec.Create:
		reducer{s, newObject}.reduceParts(nil, base)
	case operation == spec.Delete:
		reducer{s, oldObject}.reduceParts(nil, base)
	case s.best.Manager != "":
		// Another manager applies only its own fields.
		reducer{s, newObject}.reduceParts(nil, identityOf(s.best.Object))
		reducer{s, oldObject}.reduceParts(nil, base)
	default:
		reducer{s, newObject}.reduceParts(nil, s.best.Old)
		reducer{s, bothObjects}.reduceParts(nil, base)
		reducer{s, oldObject}.reduceParts(nil, base)
	}
}
