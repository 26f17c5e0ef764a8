package proc

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"
)

// CacheDir returns unhook's folder in the user's cache, which it makes.
func CacheDir(name string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "unhook", name)
	return dir, os.MkdirAll(dir, 0o755)
}

// Lock waits until no other process or goroutine holds the file at path. The
// system releases it if this process dies.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o644)
	if err != nil {
		return nil, err
	}
	for {
		held, err := tryLock(file)
		if held {
			return func() { _ = file.Close() }, nil
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, errors.Join(err, file.Close())
		}
		time.Sleep(50 * time.Millisecond)
	}
}
