// Package assets finds kube-apiserver and etcd for a version of Kubernetes, and
// fetches them into the user's cache if they are not on the machine.
package assets

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/unhook/unhook/internal/proc"
)

const defaultKubernetes = "1.34"

// The programs that a folder of binaries holds.
const (
	APIServer = "kube-apiserver"
	Etcd      = "etcd"
)

var programs = []string{APIServer, Etcd}

// Binaries is a folder that holds both programs.
type Binaries struct {
	Dir string
	// Version is what the kube-apiserver says of itself.
	Version *version.Version
}

// Find returns the binaries of a version such as 1.30 or 1.30.3. Empty means
// whichever KUBEBUILDER_ASSETS holds, or else the default. Before it fetches
// anything it writes a line to log, unless that is nil.
func Find(ctx context.Context, kubernetes string, log io.Writer) (Binaries, error) {
	kubernetes = strings.TrimPrefix(kubernetes, "v")
	if kubernetes != "" && !isVersion(kubernetes) {
		return Binaries{}, fmt.Errorf("%q is no version of Kubernetes; write one such as 1.34", kubernetes)
	}

	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		found, err := inspect(ctx, dir)
		if err != nil {
			return Binaries{}, fmt.Errorf(
				"KUBEBUILDER_ASSETS: %w; mend it, or unset it to let unhook fetch the binaries", err)
		}
		if kubernetes == "" || satisfies(found.Version, kubernetes) {
			return found, nil
		}
	}

	kubernetes = cmp.Or(kubernetes, defaultKubernetes)
	found, err := fromCache(ctx, kubernetes, log)
	if err != nil {
		return Binaries{}, fmt.Errorf("there are no binaries for Kubernetes %s. "+
			"Set KUBEBUILDER_ASSETS to a folder that holds kube-apiserver and etcd, "+
			"or put micromamba on PATH, or use --engine inprocess, which needs none.\n%w", kubernetes, err)
	}
	return found, nil
}

// isVersion admits only digits and dots, since a version becomes the name of a folder.
func isVersion(text string) bool {
	parsed, err := version.ParseGeneric(text)
	return err == nil && parsed.String() == text
}

// satisfies reports whether a release is the one that was asked for: 1.31.2 is a 1.31, and no 1.3.
func satisfies(release *version.Version, kubernetes string) bool {
	return strings.HasPrefix(release.String()+".", kubernetes+".")
}

// knownVersions saves running a kube-apiserver for each target only to ask its
// version. It maps a folder and the times of its programs to a *version.Version.
var knownVersions sync.Map

func inspect(ctx context.Context, dir string) (Binaries, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Binaries{}, err
	}

	key := dir
	for _, program := range programs {
		info, err := os.Stat(filepath.Join(dir, program))
		if err != nil {
			return Binaries{}, fmt.Errorf("%s holds no %s", dir, program)
		}
		key += info.ModTime().String()
	}
	if known, ok := knownVersions.Load(key); ok {
		return Binaries{Dir: dir, Version: known.(*version.Version)}, nil
	}

	release, err := askVersion(ctx, dir)
	if err != nil {
		return Binaries{}, err
	}
	knownVersions.Store(key, release)
	return Binaries{Dir: dir, Version: release}, nil
}

func askVersion(ctx context.Context, dir string) (*version.Version, error) {
	output, err := proc.Output(ctx, exec.Command(filepath.Join(dir, APIServer), "--version"), 1<<20)
	if err != nil {
		return nil, fmt.Errorf("the kube-apiserver in %s does not run: %w", dir, err)
	}

	said := strings.TrimSpace(string(output))
	parsed, err := version.ParseGeneric(strings.TrimPrefix(said, "Kubernetes "))
	if err != nil || parsed.Major() != 1 {
		return nil, fmt.Errorf(
			"the kube-apiserver in %s does not know its version (%q); build it with Kubernetes' version flags",
			dir, said)
	}
	return version.MajorMinor(1, parsed.Minor()).WithPatch(parsed.Patch()), nil
}
