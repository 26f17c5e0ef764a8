package envtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/unhook/unhook/internal/cachedir"
	"github.com/unhook/unhook/internal/proc"
)

const defaultKubernetes = "1.34"

var programs = []string{"kube-apiserver", "etcd"}

// Binaries returns a folder that holds kube-apiserver and etcd for a version of
// Kubernetes, as [Engine] takes it. They come from the first of these that works:
//
//  1. KUBEBUILDER_ASSETS, unless it holds another version than the one named;
//  2. unhook's folder in the user's cache;
//  3. conda-forge, if micromamba is on PATH;
//  4. envtest's official download, or the index at UNHOOK_ENVTEST_INDEX.
//
// What is fetched is kept in the cache. Concurrent processes fetch it once.
func Binaries(ctx context.Context, kubernetes string) (string, error) {
	found, err := findBinaries(ctx, kubernetes)
	return found.dir, err
}

type binaries struct {
	dir     string
	version *version.Version
}

func (b binaries) is(kubernetes string) bool {
	return strings.HasPrefix(b.version.String()+".", kubernetes+".")
}

func findBinaries(ctx context.Context, kubernetes string) (binaries, error) {
	kubernetes = strings.TrimPrefix(kubernetes, "v")
	if parsed, err := version.ParseGeneric(kubernetes); kubernetes != "" && (err != nil || parsed.String() != kubernetes) {
		return binaries{}, fmt.Errorf("%q is no version of Kubernetes; write one such as 1.34", kubernetes)
	}
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		found, err := inspect(ctx, dir)
		if err != nil {
			return found, fmt.Errorf("KUBEBUILDER_ASSETS: %w; mend it, or unset it to let unhook fetch the binaries", err)
		}
		if kubernetes == "" || found.is(kubernetes) {
			return found, nil
		}
	}
	kubernetes = cmp.Or(kubernetes, defaultKubernetes)
	found, err := fromCache(ctx, kubernetes)
	if err != nil {
		return found, fmt.Errorf("there are no binaries for Kubernetes %s. Set KUBEBUILDER_ASSETS to a folder that holds kube-apiserver and etcd, "+
			"or put micromamba on PATH, or use --engine inprocess, which needs none.\n%w", kubernetes, err)
	}
	return found, nil
}

func fromCache(ctx context.Context, kubernetes string) (binaries, error) {
	cache, err := cachedir.Make("servers")
	if err != nil {
		return binaries{}, err
	}
	dir := filepath.Join(cache, kubernetes+"-"+runtime.GOOS+"-"+runtime.GOARCH)
	if found, err := inspect(ctx, dir); err == nil {
		return found, nil
	}
	unlock, err := cachedir.Lock(ctx, dir+".lock")
	if err != nil {
		return binaries{}, err
	}
	defer unlock()
	if found, err := inspect(ctx, dir); err == nil {
		return found, nil
	}
	fmt.Fprintf(os.Stderr, "unhook: fetching kube-apiserver and etcd for Kubernetes %s\n", kubernetes)
	var errs []error
	for _, from := range sources {
		if err := fetchInto(ctx, dir, kubernetes, from.fetch); err != nil {
			errs = append(errs, fmt.Errorf("  %s: %w", from.name, err))
			continue
		}
		return inspect(ctx, dir)
	}
	return binaries{}, errors.Join(errs...)
}

// fetchInto renames the folder into place, so that it is never seen half full.
func fetchInto(ctx context.Context, dir, kubernetes string, fetch fetcher) error {
	scratch, err := proc.NewScratch(filepath.Dir(dir))
	if err != nil {
		return err
	}
	defer func() { _ = scratch.Close() }()
	fetched, err := fetch(ctx, scratch.Dir, kubernetes)
	if err != nil {
		return err
	}
	ready := filepath.Join(scratch.Dir, "ready")
	errs := []error{os.Mkdir(ready, 0o755)}
	for _, program := range programs {
		errs = append(errs, os.Rename(filepath.Join(fetched, program), filepath.Join(ready, program)))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	if found, err := inspect(ctx, ready); err != nil {
		return err
	} else if !found.is(kubernetes) {
		return fmt.Errorf("it gave Kubernetes %s", found.version)
	}
	return errors.Join(os.RemoveAll(dir), os.Rename(ready, dir))
}

// versions remembers what each kube-apiserver said of itself, by path and time.
var versions sync.Map

func inspect(ctx context.Context, dir string) (binaries, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return binaries{}, err
	}
	key := dir
	for _, program := range programs {
		info, err := os.Stat(filepath.Join(dir, program))
		if err != nil {
			return binaries{}, fmt.Errorf("%s holds no %s", dir, program)
		}
		key += info.ModTime().String()
	}
	if known, ok := versions.Load(key); ok {
		return binaries{dir, known.(*version.Version)}, nil
	}
	output, err := proc.Output(ctx, exec.Command(filepath.Join(dir, programs[0]), "--version"), 1<<20)
	if err != nil {
		return binaries{}, fmt.Errorf("the kube-apiserver in %s does not run: %w", dir, err)
	}
	parsed, err := version.ParseGeneric(strings.TrimPrefix(strings.TrimSpace(string(output)), "Kubernetes "))
	if err != nil || parsed.Major() != 1 {
		return binaries{}, fmt.Errorf("the kube-apiserver in %s does not know its version (%q); build it with Kubernetes' version flags", dir, strings.TrimSpace(string(output)))
	}
	parsed = version.MajorMinor(1, parsed.Minor()).WithPatch(parsed.Patch())
	versions.Store(key, parsed)
	return binaries{dir, parsed}, nil
}
