package webhook

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/gosource/counters"
	"github.com/unhook/unhook/internal/gosource/scan"
	"github.com/unhook/unhook/spec"
)

// Build is what is made of a command's Go source, once for all its starts: a catalog, and a binary that counts
// its places. The zero value is ready, and the caller must close it.
type Build struct {
	source gosource.Source
	binary *counters.Binary
}

// Close removes the binary.
func (b *Build) Close() error {
	binary := b.binary
	b.binary = nil
	return binary.Close()
}

// command returns what to run in place of the webhook's own command, and its probe.
// If the source is not to be read, or cannot be, that is the command itself, with no probe.
func (b *Build) command(ctx context.Context, w *spec.Webhook, own *exec.Cmd) (*exec.Cmd, *counters.Probe, error) {
	if len(w.Source) == 0 || b.source.Unseen != "" {
		return own, nil, nil
	}

	building, cancel := context.WithTimeout(ctx, startTimeout(w))
	defer cancel()
	counting, probe, err := b.countingCommand(building, w.Source, own)

	switch {
	case err == nil:
		return counting, probe, nil
	case ctx.Err() != nil:
		return nil, nil, context.Cause(ctx)
	case errors.Is(err, scan.ErrNoPackage):
		return nil, nil, fmt.Errorf("the webhook's source: %w", err)
	case building.Err() != nil:
		err = errors.New("reading and building it took more than its startTimeout; raise that")
	}

	b.giveUp(err)
	return own, nil, nil
}

func (b *Build) countingCommand(
	ctx context.Context, patterns []string, own *exec.Cmd,
) (*exec.Cmd, *counters.Probe, error) {
	command, err := gosource.ParseCommand(own.Args, own.Dir, own.Env)
	if err != nil {
		return nil, nil, err
	}

	if b.binary == nil || !b.binary.Fits(command) {
		if err := b.build(ctx, command, patterns); err != nil {
			return nil, nil, err
		}
	}
	return b.binary.Command(command)
}

func (b *Build) build(ctx context.Context, command gosource.Command, patterns []string) error {
	program, err := counters.Find(ctx, command)
	if err != nil {
		return err
	}

	if b.source.Catalog == nil {
		if b.source.Catalog, err = readCatalog(ctx, command, patterns); err != nil {
			return err
		}
	}

	_ = b.Close() // its guard tries again
	b.binary, err = program.Build(ctx, b.source.Catalog)
	return err
}

// readCatalog words a failure without go's own output, which names temporary folders and comes in any order.
func readCatalog(ctx context.Context, command gosource.Command, patterns []string) (*gosource.Catalog, error) {
	catalog, err := scan.Read(ctx, command, patterns)
	if err == nil || errors.Is(err, scan.ErrNoPackage) {
		return catalog, err
	}

	if _, isGo := errors.AsType[*exec.ExitError](err); isGo {
		return nil, errors.New("go cannot list its packages; see what `go list -deps -export -mod=readonly` says")
	}
	reason, _, _ := strings.Cut(err.Error(), "\n")
	return nil, fmt.Errorf("unhook cannot analyze it (%.200s); build unhook with a Go as new as the program's", reason)
}

// giveUp has this start, and all later ones, run the webhook's own command.
func (b *Build) giveUp(reason error) { b.source = gosource.Source{Unseen: reason.Error()} }

// Source returns what was read of the webhook's Go source. It is zero if that was not asked for. b may be nil.
func (b *Backend) Source() gosource.Source {
	switch {
	case b == nil || len(b.settings.Source) == 0:
		return gosource.Source{}
	case b.program != nil:
		return b.program.source
	case b.handler != nil:
		return gosource.Source{Unseen: "it is a Handler, and not a `go run` command"}
	default:
		return gosource.Source{Unseen: "it is at a URL, and not a `go run` command"}
	}
}
