// Package cachedir has unhook's folders in the user's cache, and the locks by which
// several runs share them.
package cachedir

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Make returns one of unhook's folders in the user's cache, and creates it if it is missing.
func Make(name string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}

	dir := filepath.Join(cache, "unhook", name)
	return dir, os.MkdirAll(dir, 0o755)
}

// Lock waits until no other process or goroutine holds the file at path, and takes
// it. The system releases it if this process dies.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	const retryDelay = 50 * time.Millisecond

	// Some network file systems lock only a file that is open for writing.
	lock := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o644))
	if _, err := lock.TryLockContext(ctx, retryDelay); err != nil {
		return nil, err
	}

	return func() { _ = lock.Unlock() }, nil
}
