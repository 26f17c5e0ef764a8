package assets

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"
)

// index is envtest's list of releases:
//
//	releases:
//	  v1.34.1:
//	    envtest-v1.34.1-linux-amd64.tar.gz: {hash: SHA-512, selfLink: URL}
type index struct {
	Releases map[string]map[string]archive `json:"releases"`
}

type archive struct {
	Hash string `json:"hash"`
	URL  string `json:"selfLink"`
}

// fromIndex downloads the archive that envtest's index names. controller-runtime
// does so only as a step of starting a server, and cannot be cancelled.
func fromIndex(ctx context.Context, dir, kubernetes string) error {
	address := cmp.Or(os.Getenv("UNHOOK_ENVTEST_INDEX"), envtest.DefaultBinaryAssetsIndexURL)
	text, err := download(ctx, http.DefaultClient, address)
	if err != nil {
		return err
	}

	var listed index
	if err := yaml.Unmarshal(text, &listed); err != nil {
		return fmt.Errorf("the index cannot be read: %w", err)
	}
	newest, ok := listed.newest(kubernetes)
	if !ok {
		return fmt.Errorf("the index has no release of Kubernetes %s for %s", kubernetes, platform)
	}

	packed, err := download(ctx, http.DefaultClient, newest.URL)
	if err != nil {
		return err
	}
	if hash := fmt.Sprintf("%x", sha512.Sum512(packed)); hash != newest.Hash {
		return fmt.Errorf("checksum mismatch: the archive has %s, and the index says %s", hash, newest.Hash)
	}

	return unpack(packed, dir)
}

// newest returns this platform's archive of the newest stable release that satisfies kubernetes.
func (i index) newest(kubernetes string) (archive, bool) {
	var found archive
	var newest *version.Version

	for name, archives := range i.Releases {
		release, err := version.ParseSemantic(name)
		if err != nil || release.PreRelease() != "" || !satisfies(release, kubernetes) {
			continue
		}

		candidate, ok := archives["envtest-"+name+"-"+platform+".tar.gz"]
		if ok && (newest == nil || release.GreaterThan(newest)) {
			found, newest = candidate, release
		}
	}
	return found, newest != nil
}

// unpack writes the programs to dir, from wherever they are in the archive. It takes no path from the archive.
func unpack(packed []byte, dir string) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}

	files := tar.NewReader(unzipped)
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}

		name := path.Base(header.Name)
		if header.Typeflag != tar.TypeReg || !slices.Contains(programs, name) {
			continue
		}
		if err := writeProgram(filepath.Join(dir, name), files); err != nil {
			return err
		}
	}
}

func writeProgram(name string, content io.Reader) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return err
	}

	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
