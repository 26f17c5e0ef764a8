package counters

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/proc"
)

// probeFile is the name under which the probe joins package main. toolexec.sh knows it too.
const probeFile = "zz_unhook_probe.go"

var (
	//go:embed probe.go.txt
	probeSource []byte
	//go:embed toolexec.sh
	toolexecScript []byte
	//go:embed keep.sh
	keepScript []byte
)

var (
	errNoFolder = errors.New("no temporary folder can be written to for its build; set TMPDIR")
	errNoBuild  = errors.New("it does not build with coverage; see what `go build -cover -covermode=atomic` says")
)

// Binary is a program that has been built with counters.
type Binary struct {
	catalog *gosource.Catalog
	scratch *proc.Scratch
	flags   []string

	path string
	// env is what `go run` adds to a program's environment.
	env []string
}

// Build builds the program with counters in the packages that the catalog names. The caller must close the binary.
func (p *Program) Build(ctx context.Context, catalog *gosource.Catalog) (*Binary, error) {
	scratch, err := proc.NewScratch("")
	if err != nil {
		return nil, errNoFolder
	}

	b := &Binary{catalog: catalog, scratch: scratch, flags: p.command.Flags}
	if err := b.build(ctx, p); err != nil {
		_ = b.Close() // its guard tries again
		return nil, err
	}
	return b, nil
}

// build uses `go run`, which keeps executables in the build cache where `go build` would link anew.
// The cache goes by the probe's content, so the name of the folder does not matter to it.
func (b *Binary) build(ctx context.Context, p *Program) error {
	overlay, _ := json.Marshal(map[string]map[string]string{ // strings always marshal
		"Replace": {filepath.Join(p.main.Dir, probeFile): b.file(probeFile)},
	})
	files := map[string][]byte{
		probeFile: probeSource, "overlay.json": overlay, "toolexec.sh": toolexecScript, "keep.sh": keepScript,
	}
	for name, content := range files {
		if err := os.WriteFile(b.file(name), content, 0o600); err != nil {
			return errNoFolder
		}
	}

	flags := []string{
		"-covermode=atomic", "-coverpkg=" + strings.Join(p.covered(b.catalog), ","),
		"-overlay=" + b.file("overlay.json"), "-toolexec=" + b.script("toolexec.sh"), "-exec=" + b.script("keep.sh"),
	}
	arguments := slices.Concat([]string{"run"}, p.command.Flags, flags, p.withProbe())
	if _, err := runGo(ctx, p.command, arguments...); err != nil {
		return errNoBuild
	}
	return b.adopt(p)
}

// adopt takes what keep.sh has left, and names the executable as `go run` does.
func (b *Binary) adopt(p *Program) error {
	kept, err := os.ReadFile(b.file("kept"))
	if err != nil {
		return errNoBuild
	}
	words := strings.Split(strings.TrimSuffix(string(kept), "\x00"), "\x00")

	name := words[0]
	if p.isFiles() {
		name = strings.TrimSuffix(slices.Concat(p.main.GoFiles, p.main.CgoFiles)[0], ".go") // and never the probe's
	}
	b.path, b.env = b.file(filepath.Join("exe", name)), words[1:]

	if os.Mkdir(b.file("exe"), 0o700) != nil || os.Rename(b.file("program"), b.path) != nil {
		return errNoFolder
	}
	return nil
}

func (b *Binary) file(name string) string { return filepath.Join(b.scratch.Dir, name) }

// script returns the command that runs a script, in go's own quoting, which has no escapes.
func (b *Binary) script(name string) string {
	quote := `'`
	if strings.Contains(b.scratch.Dir, quote) {
		quote = `"`
	}
	return "/bin/sh " + quote + b.file(name) + quote
}

// covered returns the packages that get counters. Go hands none over unless main is among them.
func (p *Program) covered(catalog *gosource.Catalog) []string {
	packages := append(catalog.Packages(), p.main.ImportPath)

	slices.Sort(packages)
	return slices.Compact(packages)
}

func (p *Program) isFiles() bool { return strings.HasSuffix(p.command.Program[0], ".go") }

// withProbe returns the words that name the program. A list of files must spell their folder in one way.
func (p *Program) withProbe() []string {
	if !p.isFiles() {
		return p.command.Program
	}

	folder, _ := filepath.Split(p.command.Program[0])
	return append(slices.Clone(p.command.Program), folder+probeFile)
}

// Fits reports whether a command would build the same binary. Its flags may hold a port, which changes at each start.
func (b *Binary) Fits(command gosource.Command) bool { return slices.Equal(b.flags, command.Flags) }

// Command returns the process that `go run` would start for a command, and its probe. The caller must close the probe.
func (b *Binary) Command(command gosource.Command) (*exec.Cmd, *Probe, error) {
	probe, err := newProbe(b.catalog)
	if err != nil {
		return nil, nil, err
	}

	cmd := exec.Command(b.path, command.Arguments...)
	cmd.Dir, cmd.Env, cmd.ExtraFiles = command.Dir, slices.Concat(command.Env, b.env), probe.extraFiles()
	return cmd, probe, nil
}

// Close removes the binary. b may be nil.
func (b *Binary) Close() error {
	if b == nil {
		return nil
	}
	return b.scratch.Close()
}
