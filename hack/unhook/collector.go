package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

const (
	// heapGrowth is the percentage by which a small heap may grow between collections.
	heapGrowth = 400
	// softLimit is the memory that the command keeps within while what it holds leaves room.
	softLimit = 380 << 20
	// huntLimit is that of a hunt, which holds a tree of every field and makes garbage for minutes.
	huntLimit = 1 << 30
)

// isHunting says which of the limits holds.
var isHunting atomic.Bool

// tuneGarbageCollector trades memory for time, unless the user has chosen. A
// request makes much garbage and keeps little.
func tuneGarbageCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(heapGrowth)
		followHeap()
	}
}

// followHeap sets the memory limit, now and after every collection. A fixed limit
// would have the collector run without pause once the live heap came near it.
func followHeap() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)

	limit := int64(softLimit)
	if isHunting.Load() {
		limit = huntLimit
	}
	debug.SetMemoryLimit(max(limit, 2*int64(live[0].Value.Uint64())))

	// The next collection finds this unreachable. It holds a pointer, so that it shares its memory with nothing.
	runtime.AddCleanup(new(*byte), func(struct{}) { followHeap() }, struct{}{})
}
