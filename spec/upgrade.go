package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
)

// CRD is the outline of a CustomResourceDefinition as it is written: what decides whether another may replace it.
type CRD struct {
	Position
	Name  string `json:"name"`
	Kind  string `json:"kind"`
	Scope string `json:"scope"`
	// Versions are all that it defines. Served and Stored are among them; a cluster's
	// export may list more than one that objects were stored in.
	Versions []string `json:"versions"`
	Served   []string `json:"served"`
	Stored   []string `json:"stored"`
	// Converts says that it has a conversion webhook.
	Converts bool `json:"converts,omitempty"`
	// TooLargeToApply says that it does not fit the annotation in which kubectl apply keeps a copy.
	TooLargeToApply bool `json:"tooLargeToApply,omitempty"`
}

// upgrade judges the step from the baseline's CRDs to a candidate's. Each target
// runs on a server of its own, so no case could show what is wrong with it.
func (s *Suite) upgrade(baseline, candidate TargetReport) []Finding {
	var findings []Finding
	for _, next := range candidate.CRDs {
		add := func(status Status, message string) {
			findings = append(findings, Finding{
				Kind: FindingUpgrade, Position: next.Position, Status: status, Message: next.Name + " " + message,
			})
		}

		i := slices.IndexFunc(baseline.CRDs, func(old CRD) bool { return old.Name == next.Name })
		if i < 0 {
			continue
		}
		old := baseline.CRDs[i]
		isExempt := slices.ContainsFunc(s.OutOfScope, func(e Exemption) bool { return e.CRD == next.Name })

		for _, obstacle := range next.obstaclesAfter(old) {
			if isExempt {
				add(StatusPass, obstacle.what)
			} else {
				add(StatusFail, fmt.Sprintf("%s; %s, or list the crd under outOfScope", obstacle.what, obstacle.mend))
			}
		}

		if gone := without(old.Served, next.Served); gone != nil {
			add(StatusPass, "no longer serves "+strings.Join(gone, ", ")+"; see that no client still uses that")
		}
		if next.TooLargeToApply && !old.TooLargeToApply {
			add(StatusPass, "has grown too large for kubectl apply, which copies it into an annotation of "+
				"at most 256 KiB; shorten it, or install it with kubectl apply --server-side")
		}
	}
	return findings
}

// obstacle is why an upgrade would be refused, or would corrupt what is stored.
type obstacle struct{ what, mend string }

func (c CRD) obstaclesAfter(old CRD) []obstacle {
	const refused = ", so a server refuses to update the baseline's CRD to it"
	var obstacles []obstacle
	add := func(mend, format string, args ...any) {
		obstacles = append(obstacles, obstacle{fmt.Sprintf(format, args...), mend})
	}

	if c.Scope != old.Scope {
		add("restore it", "changes its scope from %s to %s"+refused, old.Scope, c.Scope)
	}
	if c.Kind != old.Kind {
		add("restore it", "changes its kind from %s to %s"+refused, old.Kind, c.Kind)
	}
	if dropped := without(old.Stored, c.Versions); dropped != nil {
		add("keep that version until its objects are migrated",
			"drops %s, which is among status.storedVersions"+refused, strings.Join(dropped, ", "))
	}

	// With one version left there is nothing to convert to.
	if old.Converts && !c.Converts && len(old.Versions) > 1 && len(c.Versions) > 1 {
		add("keep spec.conversion and set stripConversion",
			"has lost its conversion webhook, so an object would pass between versions with only its apiVersion changed")
	}

	return obstacles
}

func without(versions, others []string) []string {
	return lists.Filter(versions, func(version string) bool { return !slices.Contains(others, version) })
}
