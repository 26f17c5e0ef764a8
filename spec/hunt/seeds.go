package hunt

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/generate"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

// A case of more than largeSeed bytes is slow to try and hard to read. It is
// used only among the smallest fewSeeds of its kind.
const (
	largeSeed = 8 << 10
	fewSeeds  = 8
)

var wholeFloat = regexp.MustCompile(`[:,\[]-?\d+\.0+[,}\]]`)

// sow asks about the corpus, and starts the generator from what is valid in it.
func (s *search) sow(ctx context.Context, going func() bool) {
	var answers []triage.Witness
	var seeds []probe.Answered
	ask := func(probes []probe.Probe) {
		for batch := range slices.Chunk(s.fresh(probes), batchSize) {
			if !going() {
				return
			}
			for _, w := range s.answer(ctx, batch) {
				answers, seeds = append(answers, w), append(seeds, w.Answered)
			}
		}
	}
	corpus := s.corpus()
	ask(corpus)
	s.checkCorpus(answers)
	fromCorpus := len(seeds)
	for _, kind := range s.world.Kinds {
		if s.wants(kind, corpus) {
			ask(generate.Sketches(kind, seeds))
			s.hunted = append(s.hunted, kind)
		} else if name := kind.Name; s.guarded(kind) && !slices.Contains(s.report.PassedOver, name) {
			s.report.PassedOver = append(s.report.PassedOver, name)
		}
	}
	s.generator.Start(seeds, fromCorpus)
	s.triage(ctx, answers)
}

// corpus returns the cases' requests and a create of each of their objects, the smallest first.
func (s *search) corpus() (probes []probe.Probe) {
	size := func(c spec.Case) int { return max(len(c.Request.Object), len(c.Request.OldObject)) }
	cases := slices.Clone(s.suite.Cases)
	slices.SortStableFunc(cases, func(a, b spec.Case) int { return cmp.Compare(size(a), size(b)) })
	taken := map[*shape.Kind]int{}
	for _, c := range cases {
		// A case's 2.0 would spread to made-up requests, and give findings that no rule can mend.
		if wholeFloat.Match(c.Request.Object) || wholeFloat.Match(c.Request.OldObject) {
			c.Request.Object, c.Request.OldObject = jsonval.Respell(c.Request.Object), jsonval.Respell(c.Request.OldObject)
		}
		p := probe.From(s.world, c.Request)
		if taken[p.Kind]++; size(c) > largeSeed && taken[p.Kind] > fewSeeds {
			continue
		}
		id := probe.IDOf(p.Request())
		s.cases[id] = append(s.cases[id], c.Name)
		probes = append(probes, p)
		for _, object := range []jsonval.Map{p.Old, p.Object} {
			if object != nil && p.Old != nil && !p.Status {
				probes = append(probes, p.As(nil, object))
			}
		}
		if p.Status && p.Old != nil {
			probes = append(probes, p.As(nil, p.Old))
		}
	}
	// The best base has a spec, since few rules run without one, and needs nothing around it.
	var best, rest []probe.Probe
	for _, p := range probes {
		if len(p.Given) == 0 && p.User == nil && (p.Kind.Root.Field("spec") == nil || !jsonval.Empty(p.Subject()["spec"])) {
			best = append(best, p)
		} else {
			rest = append(rest, p)
		}
	}
	return append(best, rest...)
}

// checkCorpus reports the cases that no target could be asked, which check would call errors.
func (s *search) checkCorpus(answers []triage.Witness) {
	for _, w := range answers {
		names := s.cases[probe.IDOf(w.Request())]
		answered := slices.ContainsFunc(w.Outcomes, func(o spec.Outcome) bool { return o.Verdict != spec.Errored })
		if len(names) > 0 && !answered && len(w.Symptoms) == 0 {
			s.problem("no target answers the case %q: %s", names[0], w.Outcomes[0].Message)
			return
		}
	}
}

// wants reports whether a kind is hunted: if the corpus has it in any version,
// or, in a suite that is whole, if some webhook or rule is meant for it.
func (s *search) wants(kind *shape.Kind, corpus []probe.Probe) bool {
	if slices.ContainsFunc(corpus, func(p probe.Probe) bool { return p.Kind == kind || slices.Contains(kind.Versions, p.Kind) }) {
		return true
	}
	return !s.suite.Partial && s.guarded(kind)
}

func (s *search) guarded(kind *shape.Kind) bool {
	guards := func(enforcer spec.Enforcer) bool {
		return slices.ContainsFunc(enforcer.Scopes, func(scope spec.Scope) bool { return scope.Group == kind.Group() && scope.Resource == kind.Resource })
	}
	return slices.ContainsFunc(s.setups, func(setup spec.TargetReport) bool { return slices.ContainsFunc(setup.Enforcers, guards) })
}
