package envtest_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
)

func script(version string) string { return "#!/bin/sh\necho Kubernetes v" + version + "\n" }

// index serves Kubernetes 1.31.2 as envtest's own index does, and empties every
// other source. It returns the count of downloads.
func index(t *testing.T, spoilHash bool) *atomic.Int32 {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	for _, name := range []string{"kube-apiserver", "etcd", "kubectl"} {
		_ = files.WriteHeader(&tar.Header{Name: "envtest/" + name, Mode: 0o755, Size: int64(len(script("1.31.2")))})
		_, _ = files.Write([]byte(script("1.31.2")))
	}
	_, _ = files.Close(), zipped.Close()
	hash := sha512.Sum512(archive.Bytes())
	if spoilHash {
		hash[0]++
	}
	downloads := &atomic.Int32{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/archive" {
			downloads.Add(1)
			_, _ = w.Write(archive.Bytes())
			return
		}
		_, _ = fmt.Fprintf(w, "releases: {v1.31.2: {envtest-v1.31.2-%s-%s.tar.gz: {hash: '%x', selfLink: 'http://%s/archive'}}}", runtime.GOOS, runtime.GOARCH, hash, r.Host)
	}))
	t.Cleanup(server.Close)
	for key, value := range map[string]string{"UNHOOK_ENVTEST_INDEX": server.URL, "KUBEBUILDER_ASSETS": "", "XDG_CACHE_HOME": t.TempDir(), "HOME": t.TempDir(), "PATH": t.TempDir()} {
		t.Setenv(key, value)
	}
	return downloads
}

func assets(t *testing.T, version string) string {
	dir := t.TempDir()
	for _, name := range []string{"kube-apiserver", "etcd"} {
		NewWithT(t).Expect(os.WriteFile(filepath.Join(dir, name), []byte(script(version)), 0o755)).To(Succeed())
	}
	t.Setenv("KUBEBUILDER_ASSETS", dir)
	return dir
}

func TestBinariesAreDownloadedOnce(t *testing.T) {
	g, downloads := NewWithT(t), index(t, false)
	dirs, errs := make([]string, 4), make([]error, 4)
	var group sync.WaitGroup
	for i := range dirs {
		group.Go(func() { dirs[i], errs[i] = envtest.Binaries(t.Context(), "1.31") })
	}
	group.Wait()
	g.Expect(errs).To(HaveEach(Succeed()))
	g.Expect(dirs).To(HaveEach(dirs[0]))
	g.Expect(filepath.Join(dirs[0], "etcd")).To(BeARegularFile())
	g.Expect(downloads.Load()).To(BeEquivalentTo(1))
	g.Expect(filepath.Glob(filepath.Join(filepath.Dir(dirs[0]), "unhook-*"))).To(BeEmpty())
}

func TestAssetsComeFirstUnlessOfAnotherVersion(t *testing.T) {
	g, downloads := NewWithT(t), index(t, false)
	dir := assets(t, "1.3.1")
	g.Expect(envtest.Binaries(t.Context(), "")).To(Equal(dir))
	g.Expect(envtest.Binaries(t.Context(), "1.3")).To(Equal(dir))
	g.Expect(downloads.Load()).To(BeZero())
	g.Expect(envtest.Binaries(t.Context(), "1.31")).NotTo(Equal(dir))
}

func TestNoBinariesSaysWhatToDo(t *testing.T) {
	g := NewWithT(t)
	index(t, true)
	g.Expect(envtest.Binaries(t.Context(), "1.31")).Error().To(MatchError(MatchRegexp(`(?s)Set KUBEBUILDER_ASSETS.*micromamba is not on PATH.*checksum mismatch`)))
	g.Expect(envtest.Binaries(t.Context(), "../1.31")).Error().To(MatchError(ContainSubstring("no version of Kubernetes")))
	t.Setenv("KUBEBUILDER_ASSETS", t.TempDir())
	g.Expect(envtest.Binaries(t.Context(), "")).Error().To(MatchError(MatchRegexp(`^KUBEBUILDER_ASSETS: .* holds no kube-apiserver`)))
}

func TestPoliciesAreNotServedByOldVersions(t *testing.T) {
	assets(t, "1.25.3")
	_, err := envtest.Engine{}.Start(t.Context(), spec.Target{Manifests: []spec.Manifest{{Path: "policy.yaml", Data: []byte(fixture.Files()["policy.yaml"])}}})
	NewWithT(t).Expect(err).To(And(MatchError(spec.ErrNotServed), MatchError(HavePrefix("policy.yaml:1: "))))
}
