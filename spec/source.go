package spec

import (
	"fmt"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
)

// readsSource reports whether the rejections in a target's source are to be listed.
// A candidate's are not: they have no baseline to be lost from.
func (s *Suite) readsSource(target Target) bool {
	isBaseline := target.Name == s.Targets[0].Name && !s.BaselineLeftOut
	return isBaseline && target.Webhook != nil && (s.ReadSource || s.MinAccounted > 0)
}

// withSource returns a target as an engine is to get it: with patterns only if it is to read them.
func (s *Suite) withSource(target Target) Target {
	if target.Webhook == nil {
		return target
	}

	webhook := *target.Webhook
	switch {
	case !s.readsSource(target):
		webhook.Source = nil
	case webhook.Source == nil:
		webhook.Source = []string{gosource.MainModule}
	}

	target.Webhook = &webhook
	return target
}

// belowMinimum is the gate of [Suite.MinAccounted]. What it cannot measure is an error, and never a pass.
func (s *Suite) belowMinimum(account Account, everyCase bool) []Finding {
	if s.MinAccounted == 0 {
		return nil
	}

	total := len(account.Rejections)
	accounted := len(lists.Filter(account.Rejections, func(r Rejection) bool { return r.Status.Accounted() }))

	finding := Finding{Kind: FindingBelowMinimum, Position: Position{File: s.File}, Status: StatusError}
	const cannot = "the minimum of rejections cannot be checked, since "

	switch {
	case !everyCase:
		finding.Message = cannot + "only some cases ran; run them all"
	case s.BaselineLeftOut || len(s.Targets) == 1:
		finding.Message = cannot + "no two targets were compared; run the baseline and a candidate"
	case total == 0:
		finding.Message = cannot + "none is listed; it takes a baseline whose webhook is a `go run` command"
	case 100*float64(accounted) < s.MinAccounted*float64(total):
		finding.Status = StatusFail
		finding.Message = fmt.Sprintf("%d of %s are matched, excused or waived, which is below the minimum of %v%%; "+
			"port those that are lost, and give the others a case or a waiver",
			accounted, wording.Count(total, "rejection"), s.MinAccounted)
	default:
		return nil
	}

	return []Finding{finding}
}
