// Package parallel runs a loop's turns side by side.
package parallel

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Each calls work for each index below n, and waits for them all. It runs two
// at once for each core, since much of unhook's work waits on another process.
func Each(n int, work func(i int)) { Limited(n, 2*runtime.GOMAXPROCS(0), work) }

// Limited is as [Each], with at most limit calls at once.
func Limited(n, limit int, work func(i int)) {
	var group errgroup.Group
	group.SetLimit(limit)

	for i := range n {
		group.Go(func() error {
			work(i)
			return nil
		})
	}

	_ = group.Wait() // no call returns an error
}

// UntilError is as [Limited], for work that can fail. It returns the first error,
// which also ends the context that the other calls were given.
func UntilError(ctx context.Context, n, limit int, work func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(limit)

	for i := range n {
		group.Go(func() error { return work(ctx, i) })
	}

	return group.Wait()
}
