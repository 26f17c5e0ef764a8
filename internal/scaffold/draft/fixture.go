package draft

import (
	"regexp"
	"slices"
	"strings"
)

// fixtureFolders hold what a project tests, shows or develops with, and does not ship.
var fixtureFolders = strings.Fields(`testing testdata e2etest fixture fixtures hack tools scripts dev-env devenv
	example examples sample samples demo demos doc docs documentation site website
	vendor third_party third-party thirdparty node_modules`)

// testFolder matches such names as test, e2e-upgrade and integration_tests.
var testFolder = regexp.MustCompile(`^(tests?|e2e)([-_]|$)|[-_](tests?|e2e)$`)

// FixtureFolder returns the outermost folder in a path that holds nothing that is shipped, or "".
func FixtureFolder(path string) string {
	names := strings.Split(path, "/")
	for i, name := range names {
		name = strings.ToLower(name)
		isFile := strings.Contains(name, ".")

		if slices.Contains(fixtureFolders, name) || (testFolder.MatchString(name) && !isFile) {
			return strings.Join(names[:i+1], "/")
		}
	}
	return ""
}
