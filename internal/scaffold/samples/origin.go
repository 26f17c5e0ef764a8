package samples

import (
	"regexp"

	"github.com/unhook/unhook/internal/jsonval"
)

// Origin is the sort of place that a sample comes from. The lower it is, the likelier a webhook accepts the sample.
type Origin int

// The origins.
const (
	// Official is config/samples, where kubebuilder keeps one for each kind.
	Official Origin = iota
	// Example is any other manifest.
	Example
	// Page is a code block, and Excerpt one that marks where it leaves something out.
	Page
	Excerpt
	// Fixture belongs to a test, and may be meant to fail.
	Fixture
)

var (
	officialPath = regexp.MustCompile(`(^|/)config/([\w-]+-)?samples/`)
	fixturePath  = regexp.MustCompile(
		`(?i)(^|[/_-])(tests?|testing|testdata|e2e\w*|fixtures?|conformance)([_-][^/]*)?/|(^|/)hack/`)
	invalidPath = regexp.MustCompile(`(?i)(^|[^a-z])(invalid|(bad|negative|broken|malformed)[^a-z])`)

	// elision is a line such as "..." or "# ...".
	elision = regexp.MustCompile(`(?m)^[\s#\[(]*(\.\.\.|…)`)
)

func originOf(file string, text []byte) Origin {
	switch {
	case fixturePath.MatchString(file):
		return Fixture
	case isPage(file) && elision.Match(text):
		return Excerpt
	case isPage(file):
		return Page
	case officialPath.MatchString(file):
		return Official
	}
	return Example
}

func flawOf(file string, object jsonval.Map) string {
	if invalidPath.MatchString(file) {
		return "its path says that it is invalid"
	}

	var flaw string
	jsonval.Walk(object, func(_ string, value jsonval.Value) {
		if text, ok := value.(string); ok && flaw == "" && unfilled.MatchString(text) {
			flaw = "it has the placeholder " + text
		}
	})
	return flaw
}
