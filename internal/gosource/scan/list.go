package scan

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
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
