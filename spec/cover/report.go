package cover

import (
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/dump"
	"github.com/unhook/unhook/spec"
)

// Report says how well a corpus pins the rules. It is plain data; [Write] renders it.
type Report struct {
	// Suite is the suite's file, if it has one.
	Suite   string  `json:"suite,omitempty"`
	Summary Summary `json:"summary"`
	// Min is that of the [Options].
	Min float64 `json:"min,omitempty"`
	// Rules are in the order of their files and lines.
	Rules    []Rule         `json:"rules"`
	Findings []spec.Finding `json:"findings"`
	// NotShown is that of the suite's run, and what the waivers excused.
	NotShown []spec.Finding `json:"notShown"`
	// Check is set only if the suite did not hold before any weakening.
	Check *spec.Report `json:"-"`
}

// Status is an error if the suite did not hold, and fails below the minimum.
func (r *Report) Status() spec.Status {
	switch {
	case r.Check != nil:
		return spec.StatusError
	case r.Summary.Percent < r.Min:
		return spec.StatusFail
	}
	return spec.StatusPass
}

// The kinds of finding.
const (
	// FindingCost names the bounds that would bring a rule within the cost budget.
	FindingCost spec.FindingKind = "cost"
	// FindingStaleWaiver is a waiver that excuses nothing.
	FindingStaleWaiver = spec.FindingStaleWaiver
)

// Summary counts the rules and the weakenings.
type Summary struct {
	// Percent is the share of pinned rules among the pinned and the unpinned, or zero if there are none.
	Percent    float64        `json:"percent"`
	Rules      map[Status]int `json:"rules"`
	Weakenings map[Fate]int   `json:"weakenings"`
}

// Rule is one thing that a manifest enforces.
type Rule struct {
	// Target is the first that has the rule, and SharedWith the others that take it from the same place.
	Target     string   `json:"target"`
	SharedWith []string `json:"sharedWith,omitempty"`
	spec.Position
	// Kind is schema, default, cel, validation, variable, matchCondition or mutation.
	Kind string `json:"kind"`
	// Object is the CRD's kind, with the version if it has several, or the policy's name.
	Object string `json:"object"`
	// Path is a field such as spec.taints[*].key, or a part of a policy such as validations[3].
	Path string `json:"path"`
	// Rule is the expression, or the keyword with its value.
	Rule string `json:"rule"`
	// Pinned says that Status is [Pinned].
	Pinned     bool        `json:"pinned"`
	Status     Status      `json:"status"`
	Weakenings []Weakening `json:"weakenings"`
	// Cost is set for expressions whose cost is known.
	Cost *Cost `json:"cost,omitempty"`
}

// Format prints the whole of r for %+v, and its position for %v.
func (r Rule) Format(state fmt.State, verb rune) { dump.Format(state, verb, r) }

// Status is what the weakenings show of a rule.
type Status string

// The statuses.
const (
	// Pinned means that some weakening was noticed, and none survived.
	Pinned Status = "pinned"
	// Unpinned means that a weakening survived.
	Unpinned Status = "unpinned"
	// Excused means that no weakening was noticed, and those that a server takes are waived.
	Excused Status = "waived"
	// Untried means that a server takes none of the weakenings, or that the suite did not hold.
	Untried Status = "untried"
)

// Weakening is one change to a rule, and what came of it.
type Weakening struct {
	Change string `json:"change"`
	Fate   Fate   `json:"fate"`
	// Case is one that noticed it.
	Case *Case `json:"case,omitempty"`
	// Reason is the waiver's, the server's for a refusal, or an error that a case got.
	Reason string `json:"reason,omitempty"`
}

// Fate is what came of a weakening.
type Fate string

// The fates.
const (
	// Noticed means that a case that held now fails.
	Noticed Fate = "noticed"
	// Survived means that no case fails. One that ends in an error does not count.
	Survived Fate = "survived"
	// Waived means that it survived, and that the suite says why no case could notice.
	Waived Fate = "waived"
	// Refused means that a server does not take the weakened manifest.
	Refused Fate = "refused"
)

// Case names a case of the corpus.
type Case struct {
	Name string `json:"name"`
	spec.Position
}

// Format prints the whole of c for %+v, and its position for %v.
func (c Case) Format(state fmt.State, verb rune) { dump.Format(state, verb, c) }

// Cost is what an expression costs, in the API server's units.
type Cost struct {
	// Estimated is what a server holds against Budget when the CRD is installed. A policy has neither.
	Estimated uint64 `json:"estimated,omitempty"`
	Budget    uint64 `json:"budget,omitempty"`
	// Highest is the cost of the most expensive evaluation, which was in Case. One above Limit crashes.
	Highest uint64 `json:"highest"`
	Limit   uint64 `json:"limit"`
	Case    *Case  `json:"case,omitempty"`
}

func (r Rule) has(fate Fate) bool {
	return slices.ContainsFunc(r.Weakenings, func(w Weakening) bool { return w.Fate == fate })
}

// statusByFates is the status that the rule's weakenings give it.
func (r Rule) statusByFates() Status {
	switch {
	case r.has(Survived):
		return Unpinned
	case r.has(Noticed):
		return Pinned
	case r.has(Waived):
		return Excused
	}
	return Untried
}

// tally gives each rule its status, and fills in the summary.
func (r *Report) tally() {
	r.Summary = Summary{
		Rules:      map[Status]int{Pinned: 0, Unpinned: 0, Excused: 0, Untried: 0},
		Weakenings: map[Fate]int{Noticed: 0, Survived: 0, Waived: 0, Refused: 0},
	}

	for i := range r.Rules {
		rule := &r.Rules[i]
		rule.Status = rule.statusByFates()
		rule.Pinned = rule.Status == Pinned

		r.Summary.Rules[rule.Status]++
		for _, weakening := range rule.Weakenings {
			r.Summary.Weakenings[weakening.Fate]++
		}
	}

	if pinned := r.Summary.Rules[Pinned]; pinned > 0 {
		r.Summary.Percent = 100 * float64(pinned) / float64(pinned+r.Summary.Rules[Unpinned])
	}
}
