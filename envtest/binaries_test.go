package envtest_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
)

// script stands for a kube-apiserver that is only asked for its version.
func script(version string) string { return "#!/bin/sh\necho Kubernetes v" + version + "\n" }

// archive returns a release as envtest packs it.
func archive(t *testing.T, version string, programs ...string) []byte {
	g := NewWithT(t)

	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	files := tar.NewWriter(zipped)
	for _, name := range programs {
		header := &tar.Header{Name: "controller-tools/envtest/" + name, Mode: 0o755, Size: int64(len(script(version)))}
		g.Expect(files.WriteHeader(header)).To(Succeed())
		g.Expect(files.Write([]byte(script(version)))).Error().NotTo(HaveOccurred())
	}

	g.Expect(files.Close()).To(Succeed())
	g.Expect(zipped.Close()).To(Succeed())
	return packed.Bytes()
}

// index is a local stand-in for envtest's index of releases.
type index struct {
	// archives are by version.
	archives map[string][]byte
	// send answers a download.
	send      func(w http.ResponseWriter, r *http.Request, archive []byte)
	downloads atomic.Int32
}

// onlyIndex serves the versions from an index, and empties every other source.
func onlyIndex(t *testing.T, versions ...string) *index {
	i := &index{
		archives: map[string][]byte{},
		send:     func(w http.ResponseWriter, _ *http.Request, archive []byte) { _, _ = w.Write(archive) },
	}
	for _, version := range versions {
		i.archives[version] = archive(t, version, "kube-apiserver", "etcd", "kubectl")
	}

	server := httptest.NewServer(i)
	t.Cleanup(server.Close)
	t.Cleanup(server.CloseClientConnections)

	t.Setenv("UNHOOK_ENVTEST_INDEX", server.URL)
	t.Setenv("KUBEBUILDER_ASSETS", "")
	for _, key := range []string{"XDG_CACHE_HOME", "HOME", "PATH"} {
		t.Setenv(key, t.TempDir())
	}
	return i
}

func (i *index) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if version, ok := strings.CutPrefix(r.URL.Path, "/archive/"); ok {
		i.downloads.Add(1)
		i.send(w, r, i.archives[version])
		return
	}

	_, _ = fmt.Fprintln(w, "releases:")
	for version, archive := range i.archives {
		_, _ = fmt.Fprintf(w, "  v%[1]s: {envtest-v%[1]s-%s-%s.tar.gz: {hash: '%x', selfLink: '%s'}}\n",
			version, runtime.GOOS, runtime.GOARCH, sha512.Sum512(archive), "http://"+r.Host+"/archive/"+version)
	}
}

// setAssets points KUBEBUILDER_ASSETS at a folder of scripts.
func setAssets(t *testing.T, version string) string {
	dir := t.TempDir()
	for _, name := range []string{"kube-apiserver", "etcd"} {
		NewWithT(t).Expect(os.WriteFile(filepath.Join(dir, name), []byte(script(version)), 0o755)).To(Succeed())
	}

	t.Setenv("KUBEBUILDER_ASSETS", dir)
	return dir
}

// cached lists what is in the cache of servers, locks aside.
func cached(t *testing.T) []string {
	g := NewWithT(t)
	cache, err := os.UserCacheDir()
	g.Expect(err).NotTo(HaveOccurred())
	entries, err := os.ReadDir(filepath.Join(cache, "unhook", "servers"))
	g.Expect(err).NotTo(HaveOccurred())

	var names []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".lock" {
			names = append(names, entry.Name())
		}
	}
	return names
}

func TestBinariesAreDownloadedOnce(t *testing.T) {
	g, index := NewWithT(t), onlyIndex(t, "1.31.2")

	dirs, errs := make([]string, 4), make([]error, 4)
	var group sync.WaitGroup
	for i := range dirs {
		group.Go(func() { dirs[i], errs[i] = envtest.Binaries(t.Context(), "1.31") })
	}
	group.Wait()

	g.Expect(errs).To(HaveEach(Succeed()))
	g.Expect(dirs).To(HaveEach(dirs[0]))
	g.Expect(filepath.Join(dirs[0], "etcd")).To(BeARegularFile())
	g.Expect(index.downloads.Load()).To(BeEquivalentTo(1))
	g.Expect(cached(t)).To(ConsistOf(filepath.Base(dirs[0])))
}

func TestTheNewestStableReleaseIsDownloaded(t *testing.T) {
	g := NewWithT(t)
	onlyIndex(t, "1.3.1", "1.31.2", "1.31.10", "1.31.11-rc.0", "1.32.0")

	for asked, want := range map[string]string{"1.31": "1.31.10", "v1.31.2": "1.31.2", "1.3": "1.3.1"} {
		dir, err := envtest.Binaries(t.Context(), asked)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(os.ReadFile(filepath.Join(dir, "kube-apiserver"))).To(BeEquivalentTo(script(want)))
	}
}

func TestAssetsComeFirstUnlessOfAnotherVersion(t *testing.T) {
	g, index := NewWithT(t), onlyIndex(t, "1.31.2")
	dir := setAssets(t, "1.3.1")

	g.Expect(envtest.Binaries(t.Context(), "")).To(Equal(dir))
	g.Expect(envtest.Binaries(t.Context(), "1.3")).To(Equal(dir))
	g.Expect(index.downloads.Load()).To(BeZero())

	g.Expect(envtest.Binaries(t.Context(), "1.31")).NotTo(Equal(dir))
}

func TestABadDownloadSaysWhatToDoAndIsNotKept(t *testing.T) {
	for want, spoil := range map[string]func(*testing.T, *index){
		"checksum mismatch": func(_ *testing.T, i *index) {
			i.send = func(w http.ResponseWriter, _ *http.Request, archive []byte) { _, _ = w.Write(archive[1:]) }
		},
		"404 Not Found": func(_ *testing.T, i *index) {
			i.send = func(w http.ResponseWriter, r *http.Request, _ []byte) { http.NotFound(w, r) }
		},
		"has no release of Kubernetes 1.31": func(_ *testing.T, i *index) {
			i.archives = map[string][]byte{"1.30.0": nil}
		},
		"holds no etcd": func(t *testing.T, i *index) {
			i.archives["1.31.2"] = archive(t, "1.31.2", "kube-apiserver")
		},
		"it gave Kubernetes 1.30.0": func(t *testing.T, i *index) {
			i.archives["1.31.2"] = archive(t, "1.30.0", "kube-apiserver", "etcd")
		},
	} {
		t.Run(want, func(t *testing.T) {
			g := NewWithT(t)
			spoil(t, onlyIndex(t, "1.31.2"))

			_, err := envtest.Binaries(t.Context(), "1.31")

			g.Expect(err).To(MatchError(MatchRegexp(`(?s)Set KUBEBUILDER_ASSETS.*micromamba is not on PATH.*` + want)))
			g.Expect(cached(t)).To(BeEmpty())
		})
	}
}

func TestACancelEndsTheDownload(t *testing.T) {
	g, index := NewWithT(t), onlyIndex(t, "1.31.2")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()

	hungUp := make(chan struct{})
	index.send = func(w http.ResponseWriter, r *http.Request, archive []byte) {
		_, _ = w.Write(archive[:len(archive)/2])
		_ = http.NewResponseController(w).Flush()
		cancel()

		<-r.Context().Done()
		close(hungUp)
	}

	_, err := envtest.Binaries(ctx, "1.31")

	g.Expect(err).To(MatchError(context.Canceled))
	g.Eventually(hungUp, "30s").Should(BeClosed())
	g.Expect(cached(t)).To(BeEmpty())
}

func TestBadSettingsAreNamed(t *testing.T) {
	g := NewWithT(t)
	onlyIndex(t)

	_, err := envtest.Binaries(t.Context(), "../1.31")
	g.Expect(err).To(MatchError(ContainSubstring("no version of Kubernetes")))

	t.Setenv("KUBEBUILDER_ASSETS", t.TempDir())
	_, err = envtest.Binaries(t.Context(), "")
	g.Expect(err).To(MatchError(MatchRegexp(`^KUBEBUILDER_ASSETS: .* holds no kube-apiserver`)))
}

func TestAFetchIsLoggedOnce(t *testing.T) {
	g := NewWithT(t)
	onlyIndex(t, "1.25.3")

	// The version lacks policies, so no server is started.
	var log strings.Builder
	engine := envtest.Engine{Kubernetes: "1.25", Log: &log}
	policy := spec.Manifest{Path: "policy.yaml", Data: []byte(fixture.Files()["policy.yaml"])}
	for range 2 {
		_, err := engine.Start(t.Context(), spec.Target{Manifests: []spec.Manifest{policy}})
		g.Expect(err).To(And(MatchError(spec.ErrNotServed), MatchError(HavePrefix("policy.yaml:1: "))))
	}

	g.Expect(log.String()).To(Equal("unhook: fetching kube-apiserver and etcd for Kubernetes 1.25\n"))
}
