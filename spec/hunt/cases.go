package hunt

import (
	"context"
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

// WriteCases saves the findings in a new case file. Each case expects the
// baseline's answer, and so fails until its fault is fixed. One that cannot hold
// on the baseline, since that panics or crashes, is written as a comment.
//
// No file is ever overwritten. It is an error if there are no findings, or if the
// baseline's answers do not count; see [spec.TargetReport.Trust].
func (r *Report) WriteCases(path string) error {
	// Each of a round trip's gaps needs a case of its own, or it would be stale.
	var findings []Finding
	for _, finding := range r.Findings {
		if finding.told.members == nil {
			findings = append(findings, finding)
		}
		findings = append(findings, finding.told.members...)
	}

	return r.write(path, lists.Map(findings, r.caseOf))
}

// WriteMatches is as [Report.WriteCases], for [Report.Matches]. Those cases pass, and
// let a run of the corpus account for the rejections that only the hunt had reached.
func (r *Report) WriteMatches(path string) error {
	cases := lists.Map(r.Matches, r.caseOf)
	for i := range cases {
		cases[i].MustHold = true
	}
	return r.write(path, cases)
}

func (r *Report) write(path string, cases []casefile.Case) error {
	if len(r.Targets) > 0 {
		if err := r.Targets[0].Trust(); err != nil {
			return fmt.Errorf("%s was not written, since the answers of %s cannot be trusted:\n%w",
				path, r.Targets[0].Name, err)
		}
	}

	return casefile.Write(path, cases)
}

func (r *Report) caseOf(finding Finding) casefile.Case {
	c := casefile.Case{
		Name:    finding.Name,
		Note:    fmt.Sprintf("Found by unhook hunt --seed %d.", r.Seed),
		Base:    finding.Base,
		Request: finding.Request,
		Outcome: finding.Outcomes[r.Targets[0].Name],
	}
	if r.suite != nil {
		c.Peers = casefile.PeersOf(r.suite, spec.Case{Name: c.Name, Request: c.Request}, finding.Outcomes, r.Targets)
	}
	if finding.again.Answered() {
		c.Outcome = whatRepeats(finding.Request, c.Outcome, finding.again)
	}
	if !c.Outcome.Answered() {
		c.Guess = r.firstVerdict(finding)
	}

	// With one target, its own faults are all that is sought.
	if obstacle := r.obstacleTo(finding); obstacle != "" {
		c.Note, c.Aside = c.Note+" "+obstacle, len(r.Targets) > 1 || !c.Outcome.Answered()
	}
	return c
}

// obstacleTo says why a finding's case would not run, or not hold on the baseline. Mostly nothing does.
func (r *Report) obstacleTo(finding Finding) string {
	switch baseline := finding.Outcomes[r.Targets[0].Name]; {
	case !baseline.Answered():
		return "The baseline gave no answer, so check what this case expects."
	case baseline.Crashed:
		return "An expression crashes in the baseline."
	case baseline.DependsOnOrder != "":
		return "The baseline's answer depends on the order of its mutating policies."
	}

	for _, target := range r.Targets {
		if finding.Outcomes[target.Name].Fault == spec.FaultCase {
			return "The request cannot be made of " + target.Name + "."
		}
	}
	return ""
}

// firstVerdict returns that of the first target to answer, or a rejection if none did.
func (r *Report) firstVerdict(finding Finding) spec.Verdict {
	for _, target := range r.Targets {
		if outcome := finding.Outcomes[target.Name]; outcome.Answered() {
			return outcome.Verdict
		}
	}
	return spec.Rejected
}

// askAgain returns the baseline's second answer to each finding's request, where that is safe to ask.
// It shows what in a message or a stored object is not the same each time, and so is no part of a case or a gap.
func (s *search) askAgain(ctx context.Context, groups []triage.Group) []spec.Outcome {
	again := make([]triage.Witness, len(groups))
	parallel.Each(len(groups), func(i int) {
		if first := groups[i][0]; first.Complete() && s.mayAsk(ctx) {
			again[i] = s.targets.ask(ctx, first.Probe)
		}
	})

	outcomes := make([]spec.Outcome, len(groups))
	for i, w := range again {
		groups[i].HearAgain(w)
		outcomes[i] = w.Result.Outcomes[s.targets.names[0]]
	}
	return outcomes
}

// whatRepeats returns an outcome less what a second answer had otherwise, such as a counter in a message.
func whatRepeats(request spec.Request, first, second spec.Outcome) spec.Outcome {
	common := func(text string, others []string) string {
		return wording.Longest(lists.Map(others, func(other string) string {
			return wording.Longest(wording.Common([]string{text}, other))
		}))
	}

	if first.Verdict != second.Verdict {
		return first
	}

	first.Warnings = lists.Map(first.Warnings, func(warning string) string { return common(warning, second.Warnings) })
	first.Errors = lists.Map(first.Errors, func(cause spec.Cause) spec.Cause {
		if !slices.Contains(second.Errors, cause) {
			atField := lists.Filter(second.Errors, func(other spec.Cause) bool { return other.Field == cause.Field })
			cause.Message = common(cause.Message, lists.Map(atField, func(c spec.Cause) string { return c.Message }))
		}
		return cause
	})

	// A case says nothing of a value that is stored as it was sent.
	if stored := jsonval.Object(first.Stored); stored != nil {
		for _, change := range jsonval.Diff(first.Stored, second.Stored, request.Object) {
			path := jsonval.ParsePath(change.Path)
			stored = jsonval.Set(stored, path, jsonval.Get(jsonval.Object(request.Object), path))
		}
		first.Stored = jsonval.Encode(stored)
	}
	return first
}
