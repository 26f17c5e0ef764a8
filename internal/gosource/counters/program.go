package counters

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/proc"
)

// Program is the package main of a `go run` command, to which a probe can be added.
type Program struct {
	command gosource.Command
	main    listedPackage
}

// listedPackage is what `go list` says of a package.
type listedPackage struct {
	Dir, ImportPath   string
	GoFiles, CgoFiles []string
}

// takenFlags are those that the build sets itself.
var takenFlags = []string{"cover", "covermode", "coverpkg", "exec", "overlay", "toolexec"}

// Find returns a command's program, or why it cannot be built with counters. It costs far less than a build.
func Find(ctx context.Context, command gosource.Command) (*Program, error) {
	var settings struct{ GOFLAGS, GOMODCACHE string }
	if err := askGo(ctx, command, &settings, "env", "-json", "GOFLAGS", "GOMODCACHE"); err != nil {
		return nil, errors.New("`go env` fails for its command")
	}

	if name, found := takenFlag(command.Flags); found {
		return nil, fmt.Errorf("its command has -%s, which unhook needs for itself; leave that out", name)
	}
	if name, found := takenFlag(strings.Fields(settings.GOFLAGS)); found {
		return nil, fmt.Errorf("GOFLAGS has -%s, which unhook needs for itself; leave that out", name)
	}
	if slices.ContainsFunc(command.Env, setsCoverDir) {
		return nil, errors.New("its env has GOCOVERDIR, to which a build with coverage would write; leave that out")
	}

	p := &Program{command: command}
	list := []string{"list", "-find", "-json=Dir,ImportPath,GoFiles,CgoFiles"}
	if err := askGo(ctx, command, &p.main, slices.Concat(list, command.Flags, command.Program)...); err != nil {
		return nil, errors.New("`go list` does not find its program; name the one package, or its files")
	}

	// go refuses an overlay there.
	if strings.HasPrefix(p.main.Dir, filepath.Clean(settings.GOMODCACHE)+string(filepath.Separator)) {
		return nil, errors.New("its package main is in the module cache; run the program from a checkout")
	}
	return p, nil
}

func takenFlag(flags []string) (name string, found bool) {
	for _, flag := range flags {
		if name := gosource.FlagName(strings.Trim(flag, `"'`)); slices.Contains(takenFlags, name) {
			return name, true
		}
	}
	return "", false
}

func setsCoverDir(variable string) bool {
	return strings.HasPrefix(variable, "GOCOVERDIR=") && variable != "GOCOVERDIR="
}

func askGo[Answer any](ctx context.Context, command gosource.Command, answer *Answer, arguments ...string) error {
	output, err := runGo(ctx, command, arguments...)
	if err != nil {
		return err
	}
	return json.Unmarshal(output, answer)
}

func runGo(ctx context.Context, command gosource.Command, arguments ...string) ([]byte, error) {
	cmd := exec.Command(command.Go, arguments...)
	cmd.Dir, cmd.Env = command.Dir, command.Env
	return proc.Output(ctx, cmd, 16<<20)
}
