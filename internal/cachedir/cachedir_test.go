package cachedir_test

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/unhook/unhook/internal/cachedir"
)

func TestALockHasOneHolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	unlock, err := cachedir.Lock(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}

	impatient, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := cachedir.Lock(impatient, path); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("while the lock is held, got %v", err)
	}

	unlock()
	unlock, err = cachedir.Lock(t.Context(), path)
	if err != nil {
		t.Fatalf("once the lock is free, got %v", err)
	}
	unlock()
}
