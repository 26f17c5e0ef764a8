package assets

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/unhook/unhook/internal/cachedir"
	"github.com/unhook/unhook/internal/proc"
)

const platform = runtime.GOOS + "-" + runtime.GOARCH

// fetcher puts the programs in dir, which is empty. It may leave anything in the folder above.
type fetcher func(ctx context.Context, dir, kubernetes string) error

// sources are tried in order.
var sources = []struct {
	name  string
	fetch fetcher
}{
	{"conda-forge", fromConda},
	{"envtest's download", fromIndex},
}

// fromCache returns a folder such as unhook/servers/1.34-linux-amd64 in the user's cache, which it fills if need be.
func fromCache(ctx context.Context, kubernetes string, log io.Writer) (Binaries, error) {
	cache, err := cachedir.Make("servers")
	if err != nil {
		return Binaries{}, err
	}

	dir := filepath.Join(cache, kubernetes+"-"+platform)
	if found, err := inspect(ctx, dir); err == nil {
		return found, nil
	}

	unlock, err := cachedir.Lock(ctx, dir+".lock")
	if err != nil {
		return Binaries{}, err
	}
	defer unlock()

	// Whoever held the lock may have fetched them.
	if found, err := inspect(ctx, dir); err == nil {
		return found, nil
	}

	if log != nil {
		_, _ = fmt.Fprintf(log, "unhook: fetching kube-apiserver and etcd for Kubernetes %s\n", kubernetes)
	}

	var errs []error
	for _, source := range sources {
		err := fetchInto(ctx, dir, kubernetes, source.fetch)
		if err == nil {
			return inspect(ctx, dir)
		}
		errs = append(errs, fmt.Errorf("  %s: %w", source.name, err))
	}
	return Binaries{}, errors.Join(errs...)
}

// fetchInto renames a checked folder into place, so that dir is never seen half full.
func fetchInto(ctx context.Context, dir, kubernetes string, fetch fetcher) error {
	scratch, err := proc.NewScratch(filepath.Dir(dir))
	if err != nil {
		return err
	}
	defer func() { _ = scratch.Close() }() // what is left there harms no later run

	fetched := filepath.Join(scratch.Dir, "fetched")
	if err := os.Mkdir(fetched, 0o755); err != nil {
		return err
	}
	if err := fetch(ctx, fetched, kubernetes); err != nil {
		return err
	}

	found, err := inspect(ctx, fetched)
	if err != nil {
		return err
	}
	if !satisfies(found.Version, kubernetes) {
		return fmt.Errorf("it gave Kubernetes %s", found.Version)
	}

	return errors.Join(os.RemoveAll(dir), os.Rename(fetched, dir))
}

func fromConda(ctx context.Context, dir, kubernetes string) error {
	if _, err := exec.LookPath("micromamba"); err != nil {
		return errors.New("micromamba is not on PATH")
	}

	ctx, cancel := context.WithTimeoutCause(ctx, condaTimeout, fmt.Errorf("it ran for more than %s", condaTimeout))
	defer cancel()

	prefix := filepath.Join(filepath.Dir(dir), "conda")
	create := exec.Command("micromamba", "create", "--quiet", "--yes", "--no-deps", "--always-copy", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge", "kubernetes-server="+kubernetes, "etcd")
	if _, err := proc.Output(ctx, create, 16<<20); err != nil {
		return err
	}

	for _, program := range programs {
		if err := os.Rename(filepath.Join(prefix, "bin", program), filepath.Join(dir, program)); err != nil {
			return err
		}
	}
	return nil
}
