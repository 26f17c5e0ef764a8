package casefile

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// Peer is a target that gives a case the baseline's verdict, and so is held to the rest of what the case expects.
type Peer struct {
	Name    string
	Outcome spec.Outcome

	suite      *spec.Suite
	c          spec.Case
	outcomes   map[string]spec.Outcome
	kubernetes string
}

// PeersOf returns the peers among the outcomes of a case. ran says how the suite's targets ran.
func PeersOf(suite *spec.Suite, c spec.Case, outcomes map[string]spec.Outcome, ran []spec.TargetReport) []Peer {
	// A recording may be of another version than the one that ran.
	var kubernetes string
	for i, target := range ran {
		if kubernetes == "" || (target.Kubernetes != "" && suite.Targets[i].Recording == "") {
			kubernetes = target.Kubernetes
		}
	}

	var peers []Peer
	for _, target := range suite.Targets[1:] {
		if outcome := outcomes[target.Name]; outcome.Verdict == outcomes[suite.Targets[0].Name].Verdict {
			peers = append(peers, Peer{
				Name: target.Name, Outcome: outcome, suite: suite, c: c, outcomes: outcomes, kubernetes: kubernetes,
			})
		}
	}
	return peers
}

// WordedApart returns the errors or the warnings that are taken for the baseline's, although they are in other words.
func (p Peer) WordedApart(kind spec.Kind) []Pair {
	if !p.isHeldTo(kind) {
		return nil
	}

	baseline := Peer{Outcome: p.outcomes[p.suite.Targets[0].Name]}
	return lists.Filter(p.pair(kind, baseline.said(kind)).pairs, func(pair Pair) bool {
		return !isAsListed(pair.Baseline, pair.Peer) && !sameWords(pair.Baseline, pair.Peer)
	})
}

// said returns the peer's errors or its warnings.
func (p Peer) said(kind spec.Kind) []spec.Cause {
	if kind == spec.KindWarnings {
		return asCauses(p.Outcome.Warnings)
	}
	return listable(p.Outcome.Errors)
}

func (p Peer) isHeldTo(kind spec.Kind) bool {
	return kind == spec.KindWarnings || p.suite.CompareErrors
}

// excuses reports whether a gap allows the peer to lack an error or a warning, or to have it as an extra.
func (p Peer) excuses(kind spec.Kind, direction spec.Direction, cause spec.Cause) bool {
	return p.suite.Excuses(p.c, spec.Difference{Target: p.Name, Kind: kind, Direction: direction}, cause, p.kubernetes)
}

// metBy returns the expectation less the keys that would fail on some peer.
func (e Expectation) metBy(peers []Peer) Expectation {
	for _, peer := range peers {
		holds := func(errors []spec.ExpectedError, warnings []string) bool {
			c := peer.c
			c.Errors, c.Warnings = errors, warnings
			return peer.suite.Judge(c, peer.outcomes, peer.kubernetes).StatusOf(peer.Name).Holds()
		}

		if !holds(e.Errors, nil) {
			e.Errors = nil
		}
		if !holds(nil, e.Warnings) {
			e.Warnings = nil
		}
	}
	return e
}

// listable leaves out the crashes, and the causes that say nothing, and puts the rest in order.
func listable(causes []spec.Cause) []spec.Cause {
	causes = lists.Filter(causes, func(cause spec.Cause) bool { return !cause.Crashed && cause.String() != "" })
	return slices.SortedFunc(slices.Values(causes), func(a, b spec.Cause) int {
		return strings.Compare(a.String(), b.String())
	})
}

// asCauses puts warnings in order, each as a cause with no field.
func asCauses(warnings []string) []spec.Cause {
	return lists.Map(slices.Sorted(slices.Values(warnings)), func(warning string) spec.Cause {
		return spec.Cause{Message: warning}
	})
}
