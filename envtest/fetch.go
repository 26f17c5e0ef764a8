package envtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/unhook/unhook/internal/proc"
)

// fetcher puts the binaries somewhere in scratch, and says where.
type fetcher func(ctx context.Context, scratch, kubernetes string) (string, error)

var sources = []struct {
	name  string
	fetch fetcher
}{{"conda-forge", fromConda}, {"envtest's download", fromIndex}}

func fromConda(ctx context.Context, scratch, kubernetes string) (string, error) {
	if _, err := exec.LookPath("micromamba"); err != nil {
		return "", errors.New("micromamba is not on PATH")
	}
	prefix := filepath.Join(scratch, "conda")
	_, err := proc.Output(ctx, exec.Command("micromamba", "create", "--quiet", "--yes", "--no-deps", "--always-copy", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge", "kubernetes-server="+kubernetes, "etcd"), 16<<20)
	return filepath.Join(prefix, "bin"), err
}

// fromIndex uses envtest's own download, which checks the archive's hash.
// envtest offers it only as the first step of a start, so the start is made to
// fail at its second, before any process runs, by an argument that cannot be rendered.
func fromIndex(ctx context.Context, scratch, kubernetes string) (string, error) {
	environment := &envtest.Environment{
		UseExistingCluster: new(false), BinaryAssetsDirectory: scratch,
		DownloadBinaryAssets: true, DownloadBinaryAssetsVersion: kubernetes, DownloadBinaryAssetsIndexURL: os.Getenv("UNHOOK_ENVTEST_INDEX"),
		ControlPlane: envtest.ControlPlane{Etcd: &envtest.Etcd{DataDir: scratch, Args: []string{"{{"}}}, //nolint:staticcheck // only Args is a template
	}
	done := make(chan error, 1)
	go func() {
		_, err := environment.Start()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case err := <-done:
		if path := environment.ControlPlane.GetAPIServer().Path; path != "" {
			return filepath.Dir(path), nil
		}
		return "", fmt.Errorf("nothing was downloaded: %w", err)
	}
}
