package spec

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/wildcard"
)

// Gap is a difference that is known, explained and allowed. It excuses its own
// target and kind, and never an error. Each further field narrows it.
type Gap struct {
	Position
	Target string `json:"target"`
	Kind   Kind   `json:"kind"`
	// Cases are names, in which * stands for any text. They match no case that lacks a name.
	// One may start with the end of a file's path, as in "kiln/heat.yaml: too hot".
	Cases []string `json:"cases,omitempty"`
	// Field is this path or one beneath it; [*] stands for any index.
	Field string `json:"field,omitempty"`
	// Message is a substring of the error, warning or crash.
	Message string `json:"message,omitempty"`
	// Only is Missing, Extra or empty.
	Only Direction `json:"only,omitempty"`
	// Legacy limits the gap to requests on a legacy old object.
	Legacy bool `json:"legacy,omitempty"`
	// Kubernetes is a range of minor versions, such as ">=1.30 <1.33".
	Kubernetes string `json:"kubernetes,omitempty"`
	Reason     string `json:"reason"`
}

// Excuses reports whether a gap would allow a difference in the case, if cause
// were its only one. Of the difference it reads Target, Kind and Direction. For a
// warning, the cause's Message is the text. kubernetes is as for [Suite.Judge].
func (s *Suite) Excuses(c Case, difference Difference, cause Cause, kubernetes string) bool {
	return len(s.gapsCovering(c, difference, cause, kubernetes)) > 0
}

// gapsCovering returns the indexes of the gaps behind [Suite.Excuses].
func (s *Suite) gapsCovering(c Case, difference Difference, cause Cause, kubernetes string) []int {
	var indexes []int
	for i, gap := range s.Gaps {
		if gap.covers(difference, cause) && gap.appliesTo(c) && gap.activeOn(kubernetes) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (g Gap) appliesTo(c Case) bool {
	return (len(g.Cases) == 0 || slices.ContainsFunc(g.Cases, c.id().matches)) && (!g.Legacy || c.Request.Legacy)
}

// matches reports whether an entry of a gap's Cases stands for the case.
func (id caseID) matches(entry string) bool {
	if id.name == "" {
		return false
	}

	file, name := splitCaseEntry(entry)
	isInFile := file != "" && wildcard.Match("*/"+file, "/"+filepath.ToSlash(id.File))

	return wildcard.Match(entry, id.name) || (isInFile && wildcard.Match(name, id.name))
}

// splitCaseEntry returns no file for an entry that is only a name.
func splitCaseEntry(entry string) (file, name string) {
	if file, name, found := strings.Cut(entry, ": "); found && source.IsData(file) {
		return file, name
	}
	return "", entry
}

func (g Gap) covers(difference Difference, cause Cause) bool {
	if g.Target != difference.Target || g.Kind != difference.Kind || (g.Only != "" && g.Only != difference.Direction) {
		return false
	}
	if g.Kind == KindVerdict && len(g.Cases) == 0 && g.Field == "" && cause.Field != "" {
		return false // a message alone is for a refusal that names no field
	}
	if g.Kind != KindWarnings {
		return jsonval.Within(cause.Field, g.Field) && cause.says(g.Message)
	}

	// A warning has no field, so the gap's is sought in its text.
	for part := range strings.SplitSeq(g.Field, "[*]") {
		if !strings.Contains(cause.Message, part) {
			return false
		}
	}
	return strings.Contains(cause.Message, g.Message)
}

// hasNarrowingKeys holds a verdict gap to more than the others, since it excuses a whole lost rule.
func (g Gap) hasNarrowingKeys() bool {
	if g.Kind == KindVerdict {
		return len(g.Cases) > 0 || g.Message != ""
	}
	return len(g.Cases) > 0 || g.Field != "" || g.Message != "" || g.Legacy
}

// isBroad reports whether none of the gap's keys leaves anything out, as with cases: ["*"] or field: ".".
func (s *Suite) isBroad(g Gap) bool {
	matchesAnyCase := func(entry string) bool {
		file, name := splitCaseEntry(entry)
		file = strings.TrimSuffix(file, filepath.Ext(file))
		isLeftOut := func(c Case) bool { return !c.id().matches(entry) }

		return (name != "" && strings.Trim(file+name, "*/ ") == "") ||
			(strings.Contains(entry, "*") && !s.Partial && len(s.Cases) > 1 && !slices.ContainsFunc(s.Cases, isLeftOut))
	}

	anyCase := len(g.Cases) == 0 || slices.ContainsFunc(g.Cases, matchesAnyCase)
	field := strings.Trim(g.Field, ".[*] ")
	anyField := field == "" || (field == "spec" && g.Kind == KindVerdict)
	anyMessage := len(strings.TrimSpace(g.Message)) <= 1

	return anyCase && anyField && anyMessage && !g.Legacy
}

// activeOn reports whether the gap holds on a version. A range never includes an unknown version.
func (g Gap) activeOn(kubernetes string) bool {
	if g.Kubernetes == "" {
		return true
	}

	versions, rangeErr := parseRange(g.Kubernetes)
	version, versionErr := semver.NewVersion(minorVersion.FindString(kubernetes))
	return rangeErr == nil && versionErr == nil && versions.Check(version)
}

var (
	minorVersion = regexp.MustCompile(`\d+\.\d+`)
	// rangeTerm is a span such as 1.30-1.33, or a version with an optional comparison.
	rangeTerm = regexp.MustCompile(`(?:v?(1\.\d+)\s*-\s*v?(1\.\d+)|(<=|>=|<|>|=|)\s*v?(1\.\d+))(?:[\s,]+|$)`)
)

// parseRange respells a range for package semver, which would take 1.30-1.33 for a prerelease.
func parseRange(text string) (*semver.Constraints, error) {
	var terms []string
	for _, term := range rangeTerm.FindAllStringSubmatch(text, -1) {
		first, last, comparison, version := term[1], term[2], term[3], term[4]
		if first != "" {
			terms = append(terms, ">="+first, "<="+last)
		} else {
			terms = append(terms, comparison+version)
		}
	}

	versions, err := semver.NewConstraint(strings.Join(terms, ", "))
	leftOver := strings.Trim(rangeTerm.ReplaceAllString(text, ""), ", \t\r\n")
	if err != nil || leftOver != "" {
		return nil, fmt.Errorf(
			`kubernetes cannot be %q; write a range of minor versions, such as "<1.30" or ">=1.30 <1.33"`, text)
	}

	return versions, nil
}
