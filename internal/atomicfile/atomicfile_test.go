//go:build unix

package atomicfile_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/unhook/unhook/internal/atomicfile"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestMakesMissingFolders(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a", "b", "report.xml")
	must(t, atomicfile.Write(path, []byte("new")))
	wantContent(t, path, "new")
}

func TestKeepsTheLinkAndTheMode(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	must(t, os.WriteFile(file, []byte("old and longer"), 0o600), os.Chmod(file, 0o662), os.Symlink("file", link))

	must(t, atomicfile.Write(link, []byte("new")))

	wantContent(t, file, "new")
	info, err := os.Stat(file)
	_, linkErr := os.Readlink(link)
	must(t, err, linkErr)
	if info.Mode().Perm() != 0o662 {
		t.Errorf("the mode became %v", info.Mode())
	}
}

func TestAddsToAStreamThatIsAFile(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	_, err = log.WriteString("so far, ")
	must(t, err)

	must(t, atomicfile.Write(fmt.Sprintf("/dev/fd/%d", log.Fd()), []byte("and more")), log.Close())

	wantContent(t, log.Name(), "so far, and more")
}

func TestAFullDiskLosesNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "cases.yaml")
	var limit syscall.Rlimit
	must(t, os.WriteFile(path, []byte("old"), 0o644), syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))

	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := atomicfile.Write(path, make([]byte, 2<<20))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	if want := path + " was not written: file too large"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	wantContent(t, path, "old")
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}
