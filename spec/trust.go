package spec

import (
	"errors"
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
)

// Trust says why the target's answers do not count, or returns nil if they do.
// A webhook that is never called accepts everything, and so would agree with a
// candidate that has no rules. The answers count unless:
//
//   - The target did not start, or did not stop cleanly.
//   - Its manifests are not what ran: a registration has no webhook behind it, or
//     the server dropped the CEL rules.
//   - It replays the recording of a target that it cannot stand for.
//   - Every case ran, and something went unreached: any one webhook or policy of
//     the baseline, all of one kind in a candidate, or the target's CRD rules.
//   - Only some cases ran, and the target accepted a request that an unreached
//     webhook or policy may have been meant for.
//
// What the suite lists as out of scope need not be reached. A request that got
// no answer is an error in its own result, and casts no doubt on the others.
func (t TargetReport) Trust() error {
	return errors.Join(lists.Map(t.Doubts, func(doubt Finding) error { return doubt.errorf("%s", doubt.Message) })...)
}

// Trust is [TargetReport.Trust] for the named target.
func (r *Report) Trust(target string) error {
	ran, ok := r.Target(target)
	if !ok {
		return fmt.Errorf("the report has no target %s", target)
	}

	// A report that was read from JSON has kept its doubts only as findings.
	if ran.Doubts == nil {
		ran.Doubts = lists.Filter(r.Findings, func(f Finding) bool { return f.Target == target && f.isDoubt() })
	}
	return ran.Trust()
}

func (f Finding) isDoubt() bool {
	if f.Kind == FindingOtherRecording {
		return !f.Status.Holds()
	}
	return slices.Contains([]FindingKind{FindingBroken, FindingUnreached, FindingDangling, FindingDropped}, f.Kind)
}

// doubts is the rule that [TargetReport.Trust] describes.
func (r *runner) doubts(ran TargetReport, everyCase bool) []Finding {
	doubts := lists.Filter(slices.Concat(ran.Findings, r.otherRecording()), Finding.isDoubt)

	for _, err := range r.failures() {
		doubts = append(doubts, Finding{
			Kind: FindingBroken, Position: r.target.Position, Status: StatusError, Message: err.Error(),
		})
	}

	// A recording makes no calls. Its answers counted when it was made.
	if !r.isReplay() {
		doubts = append(doubts, r.unreached(ran, everyCase)...)
	}

	for i := range doubts {
		doubts[i].Target = ran.Name
	}
	return doubts
}

// otherRecording finds a target that replays the answers of one with another name. That may be
// a webhook's recording under a new name, or a candidate's, which would agree with itself.
func (r *runner) otherRecording() []Finding {
	recorded, ok := r.server.(*replayer)
	if !ok || recorded.target == r.target.Name {
		return nil
	}

	finding := caveat(FindingOtherRecording, r.target.Name, r.target.Position,
		"%s holds the answers of %s, not of %s; record that target, or give this one the recorded name",
		recorded.path, recorded.target, r.target.Name)

	hadWebhook := slices.ContainsFunc(r.setup.Enforcers, func(e Enforcer) bool { return e.Kind.isWebhook() })
	if !hadWebhook || slices.Contains(r.suite.targetNames(), recorded.target) {
		finding.Status = StatusError
	}
	return []Finding{finding}
}

// unreached returns a finding for what had to be reached and was not.
func (r *runner) unreached(ran TargetReport, everyCase bool) []Finding {
	inScope := lists.Filter(ran.Enforcers, func(enforcer Enforcer) bool { return !r.suite.exempts(enforcer) })
	missed := lists.Filter(inScope, func(enforcer Enforcer) bool { return r.misses(ran, enforcer, everyCase) })

	var findings []Finding
	add := func(at Position, what, advice string) {
		findings = append(findings, Finding{
			Kind: FindingUnreached, Position: at, Status: StatusError,
			Message: fmt.Sprintf("no case reached %s, so the run proves nothing about it; %s", what, advice),
		})
	}

	// If a whole family went unreached, the cause is likely one, and is told once.
	for _, family := range []struct {
		name string
		has  func(EnforcerKind) bool
	}{{"webhook", EnforcerKind.isWebhook}, {"policies", EnforcerKind.isPolicy}} {
		ofFamily := lists.Filter(missed, func(enforcer Enforcer) bool { return family.has(enforcer.Kind) })
		if ofFamily != nil && !ran.called(func(count CallCount) bool { return family.has(count.Kind) }) {
			add(r.target.Position, fmt.Sprintf("the %s of %s", family.name, ran.Name),
				"check its rules, selectors and bindings, and that some case passes the schema")
			continue
		}

		for _, enforcer := range ofFamily {
			const advice = "check its rules, selectors and bindings, add a case, or list it under outOfScope"
			add(enforcer.Position, fmt.Sprintf("%s %s of %s", enforcer.Kind, enforcer.Name, ran.Name),
				wording.Join("; ", advice, registeredFor(enforcer)))
		}
	}

	hasRules := slices.ContainsFunc(inScope, func(enforcer Enforcer) bool { return enforcer.Kind == CRDRules })
	if everyCase && hasRules && findings == nil && !r.tally.anyReachedRules() {
		add(r.target.Position, "the CEL rules of "+ran.Name, "add a case that passes the schema")
	}

	return findings
}

func registeredFor(enforcer Enforcer) string {
	if len(enforcer.Scopes) == 0 {
		return ""
	}
	return "it is registered for " + scopeList(enforcer.Scopes)
}

// misses reports whether a webhook or policy had to be reached, and was not.
func (r *runner) misses(ran TargetReport, enforcer Enforcer, everyCase bool) bool {
	if enforcer.Kind == CRDRules || r.tally.reached(enforcer) {
		return false
	}

	isBaseline := ran.Name == r.suite.Targets[0].Name && !r.suite.BaselineLeftOut
	noneOfItsKind := !ran.called(func(count CallCount) bool { return count.Kind == enforcer.Kind })

	if everyCase {
		// A candidate's unreached policy loses no rule that the cases would not show.
		// A webhook that runs alone is being recorded, to be the baseline of later runs.
		return isBaseline || noneOfItsKind || (enforcer.Kind.isWebhook() && len(r.suite.Targets) == 1)
	}

	return slices.ContainsFunc(r.tally.acceptances(), func(request acceptance) bool {
		// A rejection that the baseline has lost may be this one's, whatever it is registered for.
		return enforcer.mayBeMeantFor(request) || (isBaseline && noneOfItsKind && request.unexpected)
	})
}

// mayBeMeantFor reports whether the enforcer might have judged a request, were
// its registration or its selectors right.
func (e Enforcer) mayBeMeantFor(request acceptance) bool {
	if len(e.Kinds) > 0 && !slices.Contains(e.Kinds, request.kind) {
		return false
	}
	if len(e.Scopes) == 0 || (request.unexpected && !e.Kind.mutates()) {
		return true
	}

	return slices.ContainsFunc(e.Scopes, func(scope Scope) bool {
		_, subresource := scope.Split()
		return scope.Operation == request.operation && (subresource == "*" || subresource == request.subresource)
	})
}

func (e Enforcer) owns(count CallCount) bool { return count.Kind == e.Kind && count.Name == e.Name }

// called reports whether any of the counts that pick accepts has a call.
func (t TargetReport) called(pick func(CallCount) bool) bool {
	return slices.ContainsFunc(t.Calls, func(count CallCount) bool { return count.Calls > 0 && pick(count) })
}

// Unreached reports whether the target has webhooks or policies of some kind, such as
// validating webhooks, of which none was called. [TargetReport.Trust] is more exact.
func (t TargetReport) Unreached() bool {
	return t.Engine != replayEngine && slices.ContainsFunc(t.Enforcers, func(enforcer Enforcer) bool {
		return enforcer.Kind != CRDRules && !t.called(func(count CallCount) bool { return count.Kind == enforcer.Kind })
	})
}

func (s *Suite) exempts(enforcer Enforcer) bool {
	return slices.ContainsFunc(s.OutOfScope, func(exemption Exemption) bool { return exemption.names(enforcer) })
}
