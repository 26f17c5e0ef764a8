package spec

import (
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/wording"
)

// CRD is the outline of a CustomResourceDefinition as it is written: what decides whether another may replace it.
type CRD struct {
	Position
	Name     string       `json:"name"`
	Group    string       `json:"group"`
	Kind     string       `json:"kind"`
	Scope    string       `json:"scope"`
	Versions []CRDVersion `json:"versions"`
	// Converts says that it has a conversion webhook.
	Converts bool `json:"converts,omitempty"`
	// TooLargeToApply says that it does not fit the annotation in which kubectl apply keeps a copy.
	TooLargeToApply bool `json:"tooLargeToApply,omitempty"`
	// Rules are its CEL rules, each after its path, and Stripped those that [Target.StripCEL] took.
	Rules    []string `json:"rules,omitempty"`
	Stripped []string `json:"-"`
	// ScaleRules is a digest of the bounds and rules that a scale must meet. It is empty if there is no scale.
	ScaleRules string `json:"scaleRules,omitempty"`
}

// CRDVersion is the outline of one version of a [CRD].
type CRDVersion struct {
	Name   string `json:"name"`
	Served bool   `json:"served,omitempty"`
	// Stored is set for the storage version, and for those that a cluster's export lists as stored.
	Stored bool `json:"stored,omitempty"`
	// Subresources holds status and scale, if it has them.
	Subresources []string `json:"subresources,omitempty"`
	// Rules counts its CEL rules.
	Rules int `json:"rules,omitempty"`
	// Fields are the paths of those that its schema declares, parents first. A recording does not keep them.
	Fields []string `json:"-"`
}

// enforcer stands for the CRD's rules, whether or not it has any.
func (c CRD) enforcer() Enforcer { return Enforcer{Position: c.Position, Kind: CRDRules, Name: c.Name} }

func (c CRD) version(name string) (CRDVersion, bool) {
	for _, version := range c.Versions {
		if version.Name == name {
			return version, true
		}
	}
	return CRDVersion{}, false
}

// crdLike returns the target's CRD that has the name of another, or its kind.
func (t TargetReport) crdLike(other CRD) (CRD, bool) {
	for _, crd := range t.CRDs {
		if crd.Name == other.Name || (crd.Group == other.Group && crd.Kind == other.Kind) {
			return crd, true
		}
	}
	return CRD{}, false
}

// upgrade judges the step from the baseline's CRDs to a candidate's. Each target
// runs on a server of its own, so no case could show what is wrong with it.
func (s *Suite) upgrade(baseline, candidate TargetReport) []Finding {
	var findings []Finding
	for _, next := range candidate.CRDs {
		old, found := baseline.crdLike(next)
		if !found {
			continue
		}

		u := upgrade{old: old, next: next, isExempt: s.exempts(next.enforcer())}
		u.judgeWhole()
		u.judgeOldVersions()
		u.judgeNextVersions()
		findings = append(findings, u.findings...)
	}
	return findings
}

// upgrade is the replacement of one CRD.
type upgrade struct {
	old, next CRD
	isExempt  bool
	findings  []Finding
}

const (
	updateRefused = ", so a server refuses to update the baseline's CRD to it"
	restoreIt     = "restore it"
)

func (u *upgrade) judgeWhole() {
	old, next := u.old, u.next

	if next.Name != old.Name {
		u.fail(restoreIt, "has the kind of %s under another name, so a server keeps serving the old CRD", old.Name)
	}
	if next.Scope != old.Scope {
		u.fail(restoreIt, "changes its scope from %s to %s"+updateRefused, old.Scope, next.Scope)
	}
	if next.Kind != old.Kind {
		u.fail(restoreIt, "changes its kind from %s to %s"+updateRefused, old.Kind, next.Kind)
	}

	// With one version there is nothing to convert to.
	if old.Converts && !next.Converts && len(old.Versions) > 1 && len(next.Versions) > 1 {
		u.fail("keep spec.conversion and set stripConversion",
			"has lost its conversion webhook, so an object would change its version and nothing else")
	}

	if next.TooLargeToApply && !old.TooLargeToApply {
		u.advise("has grown too large for kubectl apply, which copies it into an annotation of at most 256 KiB; " +
			"shorten it, or install it with kubectl apply --server-side")
	}
}

func (u *upgrade) judgeOldVersions() {
	for _, old := range u.old.Versions {
		next, isKept := u.next.version(old.Name)

		switch {
		case old.Stored && !isKept:
			u.fail("keep that version until its objects are migrated",
				"drops %s, which is among status.storedVersions"+updateRefused, old.Name)
		case old.Served && !next.Served:
			u.advise("no longer serves %s; see that no client still uses that", old.Name)
		case old.Served:
			if lost := without(old.Fields, next.Fields); lost != nil {
				u.advise("no longer declares %s in %s; a server drops an unknown field from each object that it reads",
					firstOf(lost), old.Name)
			}
			for _, name := range old.Subresources {
				if !slices.Contains(next.Subresources, name) {
					u.fail(restoreIt, "has lost the %s subresource of %s, so clients would get a 404", name, old.Name)
				}
			}
		}
	}
}

// judgeNextVersions finds the ways round the rules. A webhook for one version guards them all; a CEL rule does not.
func (u *upgrade) judgeNextVersions() {
	var strictest CRDVersion
	for _, version := range u.next.Versions {
		if version.Rules > strictest.Rules {
			strictest = version
		}
	}

	for _, next := range u.next.Versions {
		if old, _ := u.old.version(next.Name); next.Served && !old.Served {
			u.advise("serves %s, which the baseline does not, so no case can compare that version", next.Name)
		}
		if next.Served && next.Rules < strictest.Rules {
			u.advise("serves %s with %s, where %s has %d; a client can avoid a rule by its choice of version",
				next.Name, wording.Count(next.Rules, "CEL rule"), strictest.Name, strictest.Rules)
		}
	}
}

func (u *upgrade) advise(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	u.findings = append(u.findings, caveat(FindingUpgrade, "", u.next.Position, "%s %s", u.next.Name, message))
}

// fail is advise for a CRD that is out of scope.
func (u *upgrade) fail(mend, format string, args ...any) {
	u.advise(format, args...)

	if last := &u.findings[len(u.findings)-1]; !u.isExempt {
		last.Status = StatusFail
		last.Message += "; " + mend + ", or list the crd under outOfScope"
	}
}
