package hunt

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/generate"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

// seed asks about the corpus, and starts the generator from what is valid in it.
func (s *search) seed(ctx context.Context) {
	corpus := s.corpusProbes()
	s.world.ReadTargets(s.targets.first.Targets())

	answers := s.askSeeds(ctx, corpus)
	s.checkCorpusAnswered(answers)
	fromCorpus := len(answers)

	for _, kind := range s.world.Kinds {
		switch {
		case kind.Unshared:
		case s.shouldHunt(kind, corpus):
			s.hunted = append(s.hunted, kind)
			answers = append(answers, s.askSeeds(ctx, generate.ExtraSeeds(kind, withoutSymptoms(answers)))...)
		case s.hasEnforcer(kind) && !slices.Contains(s.report.PassedOver, kind.Name):
			s.report.PassedOver = append(s.report.PassedOver, kind.Name)
		}
	}

	s.generator.Start(withoutSymptoms(answers), fromCorpus)
	s.startAiming(answers)
	s.triage(ctx, answers)
}

func withoutSymptoms(answers []triage.Witness) []probe.Answered {
	return lists.Map(answers, func(w triage.Witness) probe.Answered { return w.Answered })
}

// askSeeds counts no tries, since seeds come on top of the budget.
func (s *search) askSeeds(ctx context.Context, probes []probe.Probe) []triage.Witness {
	var answers []triage.Witness
	for batch := range slices.Chunk(s.claimAll(probes), batchSize) {
		if !s.mayGoOn(ctx) {
			break
		}
		answers = append(answers, s.answer(ctx, batch)...)
	}
	return answers
}

// corpusProbes returns the cases' requests and a create of each of their objects, the best bases first.
func (s *search) corpusProbes() []probe.Probe {
	// A large case is slow to try and hard to read, so it is used only among the smallest few of its kind.
	const largeCase, fewCases = 8 << 10, 8

	size := func(c spec.Case) int { return max(len(c.Request.Object), len(c.Request.OldObject)) }
	cases := slices.Clone(s.targets.suite.Cases)
	slices.SortStableFunc(cases, func(a, b spec.Case) int { return cmp.Compare(size(a), size(b)) })

	var probes []probe.Probe
	casesOf := map[*shape.Kind]int{}
	for _, c := range cases {
		c.Request = withoutWholeFloats(c.Request)
		if c.Request.Object != nil && cmp.Or(c.Request.Method, s.targets.suite.Method) != spec.MethodPatch {
			c.Request.Patch = nil // it is not sent
		}
		p := probe.From(s.world, c.Request)

		casesOf[p.Kind]++
		if size(c) > largeCase && casesOf[p.Kind] > fewCases {
			continue
		}

		id := p.ID()
		s.targets.cases[id] = append(s.targets.cases[id], c)
		probes = append(probes, p)
		probes = append(probes, createsOf(p)...)
	}

	others := lists.Filter(probes, func(p probe.Probe) bool { return !isGoodBase(p) })
	return append(lists.Filter(probes, isGoodBase), others...)
}

var wholeFloat = regexp.MustCompile(`[:,\[]-?\d+\.0+[,}\]]`)

// withoutWholeFloats writes 2.0 as 2. It would spread to made-up requests, and give findings that no rule can fix.
func withoutWholeFloats(request spec.Request) spec.Request {
	if wholeFloat.Match(request.Object) || wholeFloat.Match(request.OldObject) {
		request.Object = jsonval.Respell(request.Object)
		request.OldObject = jsonval.Respell(request.OldObject)
	}
	return request
}

// createsOf returns a create of each whole object that an update or a delete has.
func createsOf(p probe.Probe) []probe.Probe {
	switch {
	case p.Old == nil:
		return nil
	case p.Object == nil || p.Subresource != "" || p.Manager != "":
		return []probe.Probe{p.AsCreate(p.Old)}
	}
	return []probe.Probe{p.AsCreate(p.Old), p.AsCreate(p.Object)}
}

// isGoodBase reports whether a probe needs nothing around it, and has a spec, since few rules run without one.
func isGoodBase(p probe.Probe) bool {
	lacksSpec := p.Kind.Root.Field("spec") != nil && jsonval.Empty(p.Subject()["spec"])
	return len(p.Given) == 0 && p.User == nil && !lacksSpec
}

// checkCorpusAnswered reports the first case that no target could be asked, which check would call an error.
func (s *search) checkCorpusAnswered(answers []triage.Witness) {
	for _, w := range answers {
		if w.AnyAnswered() || len(w.Symptoms) > 0 {
			continue
		}

		if cases := s.targets.cases[w.ID()]; len(cases) > 0 {
			s.problem("no target answers the case %q: %s", cases[0].Name, w.Baseline().Message)
			return
		}
	}
}

// shouldHunt reports whether the corpus has a kind in any version or, in a suite
// that is whole, whether some webhook or rule is meant for it.
func (s *search) shouldHunt(kind *shape.Kind, corpus []probe.Probe) bool {
	inCorpus := slices.ContainsFunc(corpus, func(p probe.Probe) bool {
		return p.Kind == kind || slices.Contains(kind.Versions, p.Kind)
	})
	return inCorpus || (!s.targets.suite.Partial && s.hasEnforcer(kind))
}

// hasEnforcer reports whether any target has a webhook, a policy or CRD rules for a custom kind.
func (s *search) hasEnforcer(kind *shape.Kind) bool {
	isOfKind := func(scope spec.Scope) bool { return scope.Group == kind.Group() && scope.Resource == kind.Resource }

	for _, target := range s.targets.first.Targets() {
		for _, enforcer := range target.Enforcers {
			if slices.ContainsFunc(enforcer.Scopes, isOfKind) {
				return true
			}
		}
	}
	return false
}
