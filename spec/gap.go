package spec

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/unhook/unhook/internal/fieldpath"
)

// Gap is a difference that is known, explained and allowed. It excuses its own
// target and kind, and never an error. Each further field narrows it.
type Gap struct {
	Position
	Target string `json:"target"`
	Kind   Kind   `json:"kind"`
	// Cases are names, in which * stands for any text.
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

func (g Gap) appliesTo(c Case, kubernetes string) bool {
	named := func(pattern string) bool { return fieldpath.Glob(pattern, c.Name) }
	return (len(g.Cases) == 0 || slices.ContainsFunc(g.Cases, named)) && (!g.Legacy || c.Request.Legacy) && g.activeOn(kubernetes)
}

func (g Gap) covers(direction Direction, cause Cause) bool {
	return (g.Only == "" || g.Only == direction) && fieldpath.Within(cause.Field, g.Field) && cause.says(g.Message)
}

// coversWarning looks for the field in the text, since a warning has no other.
func (g Gap) coversWarning(warning string) bool {
	for part := range strings.SplitSeq(g.Field, "[*]") {
		if !strings.Contains(warning, part) {
			return false
		}
	}
	return strings.Contains(warning, g.Message)
}

func (g Gap) activeOn(kubernetes string) bool {
	active, _ := inRange(g.Kubernetes, kubernetes) // the range was checked with the suite
	return active
}

var versionTerm = regexp.MustCompile(`^[\s,]*(<=|>=|<|>|=|)\s*v?(1\.\d+)(?:\s*-\s*v?(1\.\d+))?(?:[\s,]+|$)`)

// inRange reports whether the minor version of kubernetes meets every term. An
// unknown version meets none.
func inRange(terms, kubernetes string) (bool, error) {
	have, err := version.ParseMajorMinor(kubernetes)
	meets := terms == "" || err == nil
	for rest := terms; rest != ""; {
		term := versionTerm.FindStringSubmatch(rest)
		if term == nil || (term[1] != "" && term[3] != "") {
			return false, fmt.Errorf(`kubernetes cannot be %q; write a range of minor versions, such as "<1.30" or ">=1.30 <1.33"`, terms)
		}
		rest = rest[len(term[0]):]
		if !meets {
			continue
		}
		order, _ := have.Compare(term[2]) // the pattern admits only versions
		if term[3] != "" {
			toLast, _ := have.Compare(term[3])
			meets = order >= 0 && toLast <= 0
			continue
		}
		meets = (order < 0 && strings.Contains(term[1], "<")) || (order > 0 && strings.Contains(term[1], ">")) ||
			(order == 0 && term[1] != "<" && term[1] != ">")
	}
	return meets, nil
}
