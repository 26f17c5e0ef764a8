package matrix

import (
	"errors"
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

var errOtherSuite = errors.New("is not of this suite")

func isPresent(target spec.TargetReport) bool {
	return !errors.Is(target.Err, spec.ErrNotServed) && !errors.Is(target.Err, spec.ErrRefused)
}

// withoutAbsent judges the cases again, as if the suite had only the targets that
// this version can run. No target's failure is lost by it.
func withoutAbsent(suite *spec.Suite, whole *spec.Report) (*spec.Report, error) {
	report := *whole
	report.Targets = lists.Filter(whole.Targets, isPresent)
	if len(report.Targets) == len(whole.Targets) {
		return whole, nil
	}

	names := lists.Map(report.Targets, func(ran spec.TargetReport) string { return ran.Name })
	isKept := func(finding spec.Finding) bool {
		return !finding.IsOfAccount() && (finding.Target == "" || slices.Contains(names, finding.Target))
	}

	// A rejection is matched by all the candidates together, so only a version that runs them all has an account.
	report.Account = spec.Account{}
	report.Cases, report.Findings = nil, lists.Filter(whole.Findings, isKept)
	if whole.NotShown != nil {
		report.NotShown = append([]spec.Finding{}, lists.Filter(whole.NotShown, isKept)...)
	}
	if len(names) == 0 {
		return &report, nil
	}

	present, err := suite.Select(names...)
	if err != nil {
		return nil, err
	}

	// Every run lists every gap, so that an index means the same on each version.
	present.Gaps = suite.Gaps
	kubernetes := liveVersion(present, report.Targets)

	for i, before := range whole.Cases {
		outcomes := map[string]spec.Outcome{}
		for _, name := range names {
			outcomes[name] = before.Outcomes[name]
		}
		after := present.Judge(suite.Cases[i], outcomes, kubernetes)

		losesFailure := func(name string) bool { return after.StatusOf(name).Holds() && !before.StatusOf(name).Holds() }
		failsAlone := func(name string) bool { return failsUncompared(suite, after, name) }

		switch {
		case slices.ContainsFunc(names, losesFailure):
			return nil, errOtherSuite
		case isPresent(whole.Targets[0]) || slices.ContainsFunc(names, failsAlone):
			report.Cases = append(report.Cases, after)
		}
	}

	return &report, nil
}

// liveVersion returns the version by which [spec.Run] chose among the gaps.
func liveVersion(suite *spec.Suite, targets []spec.TargetReport) string {
	var kubernetes string
	for i, ran := range targets {
		if ran.Kubernetes != "" && (kubernetes == "" || suite.Targets[i].Recording == "") {
			kubernetes = ran.Kubernetes
		}
	}
	return kubernetes
}

// failsUncompared reports whether a target fails a case whatever the absent baseline would
// have said. A gap might have excused it, had there been a difference to match.
func failsUncompared(suite *spec.Suite, result spec.Result, target string) bool {
	mayExcuse := func(gap spec.Gap) bool { return gap.Target == target && gap.Kind != spec.KindCrash }
	return result.StatusOf(target) == spec.StatusFail && !slices.ContainsFunc(suite.Gaps, mayExcuse)
}
