package scan

import (
	"errors"
	"fmt"
	"go/build"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
)

// choose marks the packages that the patterns match, and those through which admission may get to them.
func choose(packages []*listed, dir string, patterns []string) error {
	at := slices.IndexFunc(packages, func(p *listed) bool { return p.Name == "main" })
	if at < 0 {
		return errors.New("the program is not a main package")
	}
	main := packages[at]

	for _, pattern := range patterns {
		matches, found := matcher(pattern, dir, main), false
		for _, p := range packages {
			if !p.Standard && matches(p) {
				p.counted, found = true, true
			}
		}
		if !found {
			return fmt.Errorf("%q %w", pattern, ErrNoPackage)
		}
	}

	parsed := map[string]bool{}
	for _, p := range packages {
		leadsThere := slices.ContainsFunc(p.Imports, func(path string) bool { return parsed[path] })
		p.parsed = p.counted || leadsThere || inModuleOf(main, p)
		parsed[p.ImportPath] = p.parsed
	}
	return nil
}

func inModuleOf(main, p *listed) bool {
	if main.Module != nil {
		return p.Module != nil && p.Module.Path == main.Module.Path
	}

	// A program given as files has no module of its own, even if they lie in one.
	return p == main || p.Module != nil && p.Module.Main
}

// matcher returns the test for one pattern, as `go help packages` defines them.
func matcher(pattern, dir string, main *listed) func(*listed) bool {
	switch {
	case pattern == gosource.MainModule:
		return func(p *listed) bool { return inModuleOf(main, p) }
	case pattern == "all":
		return func(*listed) bool { return true }
	case pattern == "work":
		return func(p *listed) bool { return p == main || p.Module != nil && p.Module.Main }
	case !build.IsLocalImport(pattern) && !filepath.IsAbs(pattern):
		paths := wildcard(path.Clean(pattern))
		return func(p *listed) bool { return paths.MatchString(p.ImportPath) }
	}

	if !filepath.IsAbs(pattern) {
		pattern = filepath.Join(resolved(dir), pattern)
	}
	root, rest := filepath.Clean(pattern), ""
	for strings.Contains(root, "...") {
		root, rest = filepath.Dir(root), filepath.Join(filepath.Base(root), rest)
	}
	root = resolved(root)

	folders := wildcard(filepath.ToSlash(filepath.Join(root, rest)))
	return func(p *listed) bool {
		folder := resolved(p.Dir)
		below := filepath.ToSlash(strings.TrimPrefix(folder, root))
		return folders.MatchString(filepath.ToSlash(folder)) && !strings.Contains(below, "/vendor/")
	}
}

// wildcard compiles a pattern in which ... is any text, and x/... matches x too.
func wildcard(pattern string) *regexp.Regexp {
	expression := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\.\.\.`, `.*`)
	if parent, ok := strings.CutSuffix(expression, `/.*`); ok {
		expression = parent + `(/.*)?`
	}
	return regexp.MustCompile(`^` + expression + `$`)
}

// resolved returns the one name of a folder, however it was reached.
func resolved(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return dir
}
