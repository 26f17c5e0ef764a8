package spec

import "slices"

// Finding is something that a run shows beside its cases.
type Finding struct {
	Kind   FindingKind `json:"kind"`
	Target string      `json:"target,omitempty"`
	Position
	// Status is what the finding does to the run. StatusPass is advice.
	Status Status `json:"status"`
	// Message says what was found and what to do.
	Message string `json:"message"`
	// APIVersion is, for [FindingTranslated], the version in which the manifest would have to be written.
	APIVersion string `json:"apiVersion,omitempty"`
}

// IsOfAccount reports whether a finding rests on the report's [Account], or says why that is empty.
func (f Finding) IsOfAccount() bool {
	return slices.Contains([]FindingKind{
		FindingUnseenSource, FindingRejections, FindingUnlisted, FindingDefaults, FindingBelowMinimum,
	}, f.Kind)
}

// FindingKind is what a finding is about.
type FindingKind string

// The kinds of finding.
const (
	// FindingBroken is a target that did not start, or did not stop cleanly.
	FindingBroken FindingKind = "broken"
	// FindingUnreached is a webhook, a policy or a target's CRD rules that no case reached.
	FindingUnreached FindingKind = "unreached"
	// FindingStaleGap is a gap that matches nothing.
	FindingStaleGap FindingKind = "stale-gap"
	// FindingDangling is a registration with no webhook behind it.
	FindingDangling FindingKind = "dangling-registration"
	// FindingDropped is a CRD whose CEL rules the server silently drops.
	FindingDropped FindingKind = "rules-dropped"
	// FindingUnknownField is a field of a CRD that the server would drop.
	FindingUnknownField FindingKind = "unknown-field"
	// FindingUnbound is a policy with no binding, or a binding with no policy.
	FindingUnbound FindingKind = "unbound-policy"
	// FindingUnexercised is a registered scope that no case reached.
	FindingUnexercised FindingKind = "unexercised"
	// FindingIdle is a mutating webhook that was called and never changed anything.
	FindingIdle FindingKind = "idle-mutation"
	// FindingUncovered is a scope of the baseline in which a candidate enforces nothing.
	FindingUncovered FindingKind = "uncovered"
	// FindingBroadGap is a gap that would excuse any difference of its kind.
	FindingBroadGap FindingKind = "broad-gap"
	// FindingNeverObjected is a validating webhook that was called, and never refused or warned.
	FindingNeverObjected FindingKind = "never-objected"
	// FindingRetried is a request that was answered only when it was sent again.
	FindingRetried FindingKind = "retried"
	// FindingOutOfScope is something that the suite does not test, or an exemption that matches nothing.
	FindingOutOfScope FindingKind = "out-of-scope"
	// FindingRefusedObject is a custom resource among the manifests that the server refuses, so no webhook reads it.
	FindingRefusedObject FindingKind = "refused-object"
	// FindingTranslated is a manifest that was installed at another apiVersion than its own.
	FindingTranslated FindingKind = "translated-version"
	// FindingStrayFile names the files in a folder of manifests that hold nothing to install.
	FindingStrayFile FindingKind = "stray-file"
	// FindingOtherRecording is a recording that was made of a target with another name.
	FindingOtherRecording FindingKind = "other-recording"
	// FindingAmbiguousGap is a gap whose case name matches in several files.
	FindingAmbiguousGap FindingKind = "ambiguous-gap"
	// FindingBroadWaiver is a waiver that would excuse any weakening.
	FindingBroadWaiver FindingKind = "broad-waiver"
	// FindingUpgrade is an obstacle to replacing a CRD of the baseline with a candidate's.
	FindingUpgrade FindingKind = "upgrade"
	// FindingStrippedConversion is a conversion webhook that [Target.StripConversion] dropped.
	FindingStrippedConversion FindingKind = "stripped-conversion"
	// FindingStaleWaiver is a waiver that excuses nothing.
	FindingStaleWaiver FindingKind = "stale-waiver"
	// FindingBelowMinimum says that too few rejections are accounted for; see [Suite.MinAccounted].
	FindingBelowMinimum FindingKind = "below-minimum"
)

// The kinds of finding that only [Report.NotShown] has.
const (
	// FindingPartial is a run that left out cases or targets, or lacks answers.
	FindingPartial FindingKind = "partial"
	// FindingVerdictsOnly says that the cases' other expectations were not checked; see [Suite.VerdictsOnly].
	FindingVerdictsOnly FindingKind = "verdicts-only"
	// FindingUnrelated is a case that two targets rejected for reasons that seem unrelated.
	FindingUnrelated FindingKind = "unrelated-rejection"
	// FindingInvalidBase is a base that a target rejects, for a cause that its cases inherit.
	FindingInvalidBase FindingKind = "invalid-base"
	// FindingBaselineCEL says that the baseline's own CRD rules answered in place of its webhook.
	FindingBaselineCEL FindingKind = "baseline-cel"
	// FindingAuditAnnotations names the audit annotations that only the baseline gives.
	FindingAuditAnnotations FindingKind = "audit-annotations"
	// FindingSelector is a selector or a match condition that one target has, and that no case fell outside of.
	FindingSelector FindingKind = "untried-selector"
	// FindingCandidateWebhook says that a candidate agrees with the baseline by a webhook of its own.
	FindingCandidateWebhook FindingKind = "candidate-webhook"
	// FindingOldObject is an old object that two targets stored differently, where no case shows that.
	FindingOldObject FindingKind = "old-object"
	// FindingRulesNotRun names CRDs and CEL rules that a candidate lacks, or that no target runs.
	FindingRulesNotRun FindingKind = "rules-not-run"
	// FindingDryRun is a webhook that was told that its requests are dry runs.
	FindingDryRun FindingKind = "dry-run"
	// FindingMethod says that updates were sent whole, where a patch would have sent other objects.
	FindingMethod FindingKind = "method"
	// FindingUnseenSource says that a webhook's code was not seen, so that its rejections are not listed.
	FindingUnseenSource FindingKind = "unseen-source"
	// FindingRejections counts the rejections that are unreached, masked or waived.
	FindingRejections FindingKind = "open-rejections"
	// FindingUnlisted is a rule of the webhook that the list of rejections lacks, as one in a library is.
	FindingUnlisted FindingKind = "unlisted-rejection"
	// FindingDefaults counts the branches of a mutating webhook that no case took.
	FindingDefaults FindingKind = "uncompared-defaults"
	// FindingUntried names the fields of a kind that a hunt never set, or never updated.
	FindingUntried FindingKind = "untried-fields"
	// FindingExcused says what gaps or waivers excused.
	FindingExcused FindingKind = "excused"
)
