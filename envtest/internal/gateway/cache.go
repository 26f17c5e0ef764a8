package gateway

import (
	"net/url"
	"time"
)

// cache is one of the program's informers, as its traffic shows it. Two may have one subject.
type cache struct {
	subject
	// watch is nil between two watches.
	watch *watch
	// listed is when it was sent a list, unless it has watched since.
	listed time.Time

	// position is the revision that it has acknowledged, and wanted the one that it must.
	position, wanted int64
	// checked is the revision of the last write that wanted takes into account.
	checked int64
}

func (c *cache) isBehind() bool {
	return c.position < c.wanted || !c.listed.IsZero() || (c.watch != nil && len(c.watch.unsent) > 0)
}

// idleCache returns the cache that a new list or watch may be for, or nil. The mutex must be held.
func (g *Gateway) idleCache(of subject) (idle *cache) {
	for _, c := range g.caches {
		if c.subject == of && c.watch == nil && (idle == nil || c.isBehind()) {
			idle = c
		}
	}
	return idle
}

// fillsCache tells a list that a watch must follow from a plain read. The mutex must be held.
func (g *Gateway) fillsCache(of subject, query url.Values) bool {
	if idle := g.idleCache(of); isReflectorsList(query) || (idle != nil && idle.isBehind()) {
		return true
	}

	// After a restart, what the last process watched is expected back.
	for _, c := range g.caches {
		if c.subject == of {
			return false
		}
	}
	return g.ownCaches[of]
}

func (g *Gateway) noteList(of subject, byReflector bool) {
	g.mutex.Lock()
	defer g.mutex.Unlock()

	if c := g.cacheFor(of, byReflector); c.listed.IsZero() {
		c.listed = time.Now()
	}
}

func (g *Gateway) noteWatch(w *watch) {
	g.mutex.Lock()
	defer g.mutex.Unlock()

	c := g.cacheFor(w.subject, false)
	if c.position == 0 || !c.listed.IsZero() {
		c.checked = w.from
	}
	if c.isBehind() || len(w.unsent) > 0 {
		g.changed = time.Now()
	}
	if c.position < c.wanted && c.wanted <= w.from {
		g.resumes = true
	}

	w.cache = c
	c.watch, c.listed, c.position = w, time.Time{}, w.from
}

// cacheFor returns the idle cache of a subject, or else a new one. The mutex must be held.
func (g *Gateway) cacheFor(of subject, byReflector bool) *cache {
	if idle := g.idleCache(of); idle != nil {
		return idle
	}

	c := &cache{subject: of}
	g.caches, g.changed, g.ownCaches[of] = append(g.caches, c), time.Now(), !byReflector
	return c
}
