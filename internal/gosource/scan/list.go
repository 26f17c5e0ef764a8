package scan

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/proc"
)

// listed is a package as `go list` prints it.
type listed struct {
	ImportPath, Name, Dir, Export      string
	Standard                           bool
	GoFiles, CgoFiles, CompiledGoFiles []string
	Imports                            []string
	ImportMap                          map[string]string
	Module                             *struct {
		Path, GoVersion string
		Main            bool
	}

	// counted says that its rejections are listed, and parsed that its code is followed.
	counted, parsed bool
}

const (
	listedFields = "ImportPath,Name,Dir,Export,Standard,GoFiles,CgoFiles,CompiledGoFiles,Imports,ImportMap,Module"
	outputLimit  = 256 << 20
)

// list returns the program's packages, each after those that it imports.
//
// Package go/packages would run whichever go is on our own PATH, and let it outlive us.
func list(ctx context.Context, command gosource.Command) ([]*listed, error) {
	defaults, err := runGo(ctx, command, "env", "GOFLAGS")
	if err != nil {
		return nil, err
	}

	flags := slices.Clone(command.Flags)
	if editsModule(append(strings.Fields(string(defaults)), flags...)) {
		flags = append(flags, "-mod=readonly")
	}

	arguments := []string{"list", "-deps", "-export", "-compiled", "-json=" + listedFields}
	output, err := runGo(ctx, command, slices.Concat(arguments, flags, []string{"-buildvcs=false"}, command.Program)...)
	if err != nil {
		return nil, err
	}

	var packages []*listed
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		next := &listed{}
		if err := decoder.Decode(next); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		packages = append(packages, next)
	}
	return packages, nil
}

func runGo(ctx context.Context, command gosource.Command, arguments ...string) ([]byte, error) {
	cmd := exec.Command(command.Go, arguments...)
	cmd.Dir, cmd.Env = command.Dir, command.Env

	output, err := proc.Output(ctx, cmd, outputLimit)
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", arguments[0], err)
	}
	return output, nil
}

// editsModule reports whether the flags let go write to go.mod and go.sum.
func editsModule(flags []string) bool {
	mode := ""
	for _, flag := range flags {
		if value, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "mod="); ok {
			mode = value
		}
	}
	return mode == "mod"
}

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
		p.parsed = p.counted || inModuleOf(main, p) || slices.ContainsFunc(p.Imports, func(i string) bool { return parsed[i] })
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
