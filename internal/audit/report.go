package audit

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// storedBudget bounds the bytes of stored objects in a report, and those of requests, so that
// it does not grow as the input does.
const storedBudget = 8 << 20

// output is what has been judged so far, in the order of the input.
type output struct {
	judged
	// lines has one for each object, judged or not.
	lines                   []line
	storedBytes, askedBytes int
	// bareAcceptances is shared by the results past the budget that have no more to say.
	bareAcceptances map[string]spec.Outcome
}

func (o *output) keep(j judged) {
	for i, result := range j.results {
		for _, outcome := range result.Outcomes {
			o.storedBytes += len(outcome.Stored)
		}
		if o.storedBytes > storedBudget {
			result.Outcomes = o.withoutObjects(result.Outcomes)
		}
		o.results = append(o.results, result)
		o.asked = append(o.asked, o.ifWorthKeeping(j.asked[i], result))
	}

	o.changes = append(o.changes, j.changes...)
	o.failed = append(o.failed, j.failed...)
}

// ifWorthKeeping returns a case that did not pass, while there is room, and else nil.
func (o *output) ifWorthKeeping(asked *spec.Case, result spec.Result) *spec.Case {
	if result.Status == spec.StatusPass || o.askedBytes > storedBudget {
		return nil
	}

	o.askedBytes += len(asked.Request.Object) + len(asked.Request.OldObject)
	return asked
}

// withoutObjects returns the outcomes less what a long report cannot keep.
func (o *output) withoutObjects(outcomes map[string]spec.Outcome) map[string]spec.Outcome {
	small, isBare := map[string]spec.Outcome{}, true
	for name, outcome := range outcomes {
		outcome.Stored, outcome.Calls = nil, nil
		small[name] = outcome

		hasMoreToSay := len(outcome.Warnings)+len(outcome.Errors) > 0 || outcome.Retried
		isBare = isBare && outcome.Verdict == spec.Accepted && !hasMoreToSay
	}

	if !isBare {
		return small
	}
	if o.bareAcceptances == nil {
		o.bareAcceptances = small
	}
	return o.bareAcceptances
}

// report adds the audit's own findings to the session's. whole is the suite with its recordings.
func (a *auditor) report(whole *spec.Suite) *spec.Report {
	report := a.session.Report(a.results)
	report.Asked = a.asked
	leftOut := a.leftOut(whole)

	report.Findings = slices.Concat(
		lists.Distinct(slices.Concat(a.changes, forAudit(report.Findings, report))), leftOut, a.unreadable())
	report.NotShown = append([]spec.Finding{},
		slices.Concat(leftOut, lists.Distinct(forAudit(report.NotShown, report)))...)

	return report
}

// forAudit leaves out the findings that ask for a change to the cases, since an audit has none.
func forAudit(findings []spec.Finding, report *spec.Report) []spec.Finding {
	var kept []spec.Finding
	for _, finding := range findings {
		switch finding.Kind {
		case spec.FindingUncovered, spec.FindingPartial, spec.FindingUnrelated, spec.FindingMethod,
			spec.FindingSelector, spec.FindingVerdictsOnly:
		case spec.FindingUnreached:
			kept = append(kept, aboutObjects(finding, report))
		default:
			kept = append(kept, finding)
		}
	}
	return kept
}

// aboutObjects words the advice on a target that was never called for an audit, which has no cases.
func aboutObjects(unreached spec.Finding, report *spec.Report) spec.Finding {
	target, _ := report.Target(unreached.Target)

	// An audit is no shard. With no selector to leave its objects out, the baseline's registration is at fault.
	isAtFault := func(enforcer spec.Enforcer) bool {
		isCalled := slices.ContainsFunc(target.Calls, func(count spec.CallCount) bool {
			return count.Kind == enforcer.Kind && count.Name == enforcer.Name && count.Calls > 0
		})
		return enforcer.Kind != spec.CRDRules && enforcer.Selectors == nil && !isCalled
	}
	if target.Name == report.Targets[0].Name && slices.ContainsFunc(target.Enforcers, isAtFault) {
		unreached.Status = spec.StatusError
	}

	if slices.ContainsFunc(target.Calls, func(count spec.CallCount) bool { return count.Calls > 0 }) {
		return unreached
	}

	return spec.Finding{
		Kind: unreached.Kind, Target: unreached.Target, Status: unreached.Status,
		Message: "no object reached its webhook or its policies, so they refused nothing; " +
			"check their rules, or list them under outOfScope if they are not meant for these objects",
	}
}

// leftOut says what the audit did not see.
func (a *auditor) leftOut(whole *spec.Suite) []spec.Finding {
	var findings []spec.Finding
	add := func(at spec.Position, status spec.Status, message string) {
		findings = append(findings, spec.Finding{
			Kind: FindingPassedOver, Position: at, Status: status, Message: message,
		})
	}

	// This comes first, since the text shows only the first few.
	if len(a.passedOver) > 0 {
		add(spec.Position{}, spec.StatusPass, fmt.Sprintf(
			"judged %d of %d objects; these were not judged, since no target knows their kind: %s",
			a.taken, a.read, a.otherKinds()))
	}

	for i, target := range whole.Targets {
		if target.Recording == "" {
			continue
		}

		message := target.Name + " was not asked, since a recording knows only its own cases"
		if i == 0 && len(a.suite.Targets) > 1 {
			message += "; so what the other targets store was not compared"
		}
		add(target.Position, spec.StatusPass, message)
	}

	if len(a.strays) > 0 {
		add(spec.Position{}, spec.StatusPass, "passed over files with no objects: "+strings.Join(a.strays, ", "))
	}
	if len(a.kustomizations) > 0 {
		add(spec.Position{File: a.kustomizations[0]}, spec.StatusPass, "files were judged as they are written, "+
			"with no kustomization applied; for what is installed, pipe `kustomize build` into -f -")
	}
	for _, kind := range a.passedOverKinds() {
		if a.kinds.lacksCRD(kind) {
			add(spec.Position{}, spec.StatusError, fmt.Sprintf(
				"a webhook or policy matches %s, which was not judged, since no target has its CRD; "+
					"add that to the targets' manifests, or take the kind out of the input", kind))
		}
	}

	if a.kinds.readsNamespaces {
		add(spec.Position{}, spec.StatusPass, "a rule depends on namespaces, which are taken from the targets' "+
			"manifests and never from the input; list the cluster's Namespaces there")
	}

	return findings
}

func (a *auditor) unreadable() []spec.Finding {
	mistakes := a.mistakes
	if len(mistakes) >= maxMistakes {
		mistakes = append(mistakes, errors.New("the rest of the input was not read, after so many mistakes"))
	}

	return lists.Map(mistakes, func(mistake error) spec.Finding {
		finding := spec.Finding{Kind: FindingUnreadable, Status: spec.StatusError, Message: mistake.Error()}
		if placed, ok := errors.AsType[*source.Error](mistake); ok {
			finding.Position, finding.Message = spec.Position(placed.Position), placed.Err.Error()
		}
		return finding
	})
}

func (a *auditor) nothingToJudge() error {
	found := "no objects"
	if a.read > 0 {
		found = "only " + a.otherKinds()
	}
	return fmt.Errorf("there is nothing to judge: the input holds %s, and the targets know %s", found, a.kinds)
}

// otherKinds returns such as "2 ConfigMap, 1 Deployment.apps".
func (a *auditor) otherKinds() string {
	return strings.Join(lists.Map(a.passedOverKinds(), func(kind schema.GroupKind) string {
		return fmt.Sprintf("%d %s", a.passedOver[kind], kind)
	}), ", ")
}

func (a *auditor) passedOverKinds() []schema.GroupKind {
	return slices.SortedFunc(maps.Keys(a.passedOver), func(a, b schema.GroupKind) int {
		return strings.Compare(a.String(), b.String())
	})
}
