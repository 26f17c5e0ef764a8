package gateway

import (
	"context"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/unhook/unhook/envtest/internal/plane"
)

// No limit here makes an answer count. They say when to give a cache up, and CacheLag is added to each.
const (
	// resumeTimeout is how long a cache may take to acknowledge a write.
	resumeTimeout = 5 * time.Second
	// loadTimeout is how long it may take from its list to its watch.
	loadTimeout = 2 * time.Second
	// startupTimeout is how long a new program may go on calling before it is taken to have started.
	startupTimeout = 2 * time.Second
)

// keptWrites are for a cache that opens its first watch some time after its list.
const keptWrites = 64

// Behind is the error for a cache that is not known to be current.
type Behind struct {
	Resource schema.GroupResource
	// Stalled says that it was sent all that there is, and could not load it. A restart would not help.
	Stalled bool
}

func (b *Behind) Error() string {
	return "the webhook's cache of " + b.Resource.String() + " is not current, so its answer may be stale"
}

func (g *Gateway) noteWrite(w plane.Write) {
	g.mutex.Lock()
	defer g.mutex.Unlock()

	if g.isLagStated && g.read.Has(w.Object.Resource.GroupResource()) {
		g.changed = time.Now()
	}

	g.writes = append(g.writes, w)
	for of, taken := range g.snapshots {
		taken.note(of, w)
	}
}

// lastRevision is that of unhook's last write. The mutex must be held.
func (g *Gateway) lastRevision() int64 {
	if len(g.writes) == 0 {
		return 0
	}
	return g.writes[len(g.writes)-1].Revision
}

// AwaitStartup gives a program that has begun to serve the time to start its caches, and to make its first writes.
func (g *Gateway) AwaitStartup(ctx context.Context) {
	isQuiet := func(context.Context) (bool, error) {
		g.mutex.Lock()
		defer g.mutex.Unlock()
		return time.Since(g.lastCall) >= g.CacheLag && g.hasReloaded(), nil
	}

	// A cache that starts later is still seen, so a program that is never quiet is no error.
	_ = wait.PollUntilContextTimeout(ctx, defaultCacheLag, startupTimeout+g.CacheLag, false, isQuiet)
}

// AwaitCaches returns once every cache has acknowledged every write that concerns it, and has had
// CacheLag to act on it. It returns when the caches last changed, or a [*Behind], or the error of check.
func (g *Gateway) AwaitCaches(ctx context.Context, check func() error) (changed time.Time, err error) {
	var began time.Time

	err = wait.PollUntilContextCancel(ctx, time.Millisecond, true, func(ctx context.Context) (done bool, err error) {
		if err := check(); err != nil {
			return false, err
		}

		g.assignWrites(ctx)
		if began.IsZero() {
			began = time.Now()
		}

		g.mutex.Lock()
		defer g.mutex.Unlock()
		changed = g.changed
		return g.review(began)
	})
	return changed, err
}

// review ends each watch that has been sent what it must acknowledge, and reports
// whether a wait that began at some time is over. The mutex must be held.
func (g *Gateway) review(began time.Time) (done bool, err error) {
	var behind *cache
	for _, c := range g.caches {
		if !c.isBehind() {
			continue
		}
		behind = c

		if c.watch != nil && len(c.watch.unsent) == 0 && c.watch.sent >= c.wanted {
			c.watch.cancel()
		}
		if !c.listed.IsZero() && time.Since(c.listed) > loadTimeout+g.CacheLag {
			return false, &Behind{Resource: c.resource.GroupResource(), Stalled: true}
		}
	}

	// A program that never resumes a watch is restarted for each write, and need not be waited for as well.
	timeout := resumeTimeout + g.CacheLag
	if g.fellSilent && !g.resumes && behind != nil && behind.listed.IsZero() {
		timeout = g.CacheLag
	}
	timedOut := time.Since(began) > timeout

	switch {
	case behind == nil:
		return time.Since(g.changed) >= g.CacheLag || time.Since(began) > 2*timeout, nil
	case timedOut:
		g.fellSilent = true
		return false, &Behind{Resource: behind.resource.GroupResource()}
	default:
		return false, nil
	}
}

// assignWrites finds the last write that each cache must acknowledge.
func (g *Gateway) assignWrites(ctx context.Context) {
	g.mutex.Lock()
	caches, writes, withheld := slices.Clone(g.caches), g.writes, g.withheld
	g.writes = g.writes[max(len(g.writes)-keptWrites, 0):]
	g.mutex.Unlock()

	if len(writes) == 0 {
		return
	}

	for _, c := range caches {
		g.mutex.Lock()
		checked := c.checked
		g.mutex.Unlock()

		var wanted int64
		for _, w := range slices.Backward(writes) {
			if w.Revision <= checked {
				break
			}

			isWithheld := w.Object.Name == withheld.Name && c.covers(withheld)
			if !isWithheld && g.concerns(ctx, c.subject, w) {
				wanted = w.Revision
				break
			}
		}

		g.mutex.Lock()
		c.wanted = max(c.wanted, wanted)
		if c.checked == checked {
			c.checked = max(checked, writes[len(writes)-1].Revision)
		}
		g.mutex.Unlock()
	}
}

// concerns reports whether a watch of a subject is sent an event for a write: whether
// its selectors take the object as it was, or as it became. Only the server knows every field selector.
func (g *Gateway) concerns(ctx context.Context, of subject, w plane.Write) bool {
	if !of.covers(w.Object) {
		return false
	}
	if of.labelSelector == "" && of.fieldSelector == "" {
		return true
	}

	named := fields.OneTermEqualSelector(metav1.ObjectNameField, w.Object.Name)
	return slices.ContainsFunc([]int64{w.Revision, w.Revision - 1}, func(revision int64) bool {
		selected, err := g.plane.Versions(ctx, of.resource, w.Object.Namespace, metav1.ListOptions{
			LabelSelector: of.labelSelector, FieldSelector: withTerm(of.fieldSelector, named),
			ResourceVersion: strconv.FormatInt(revision, 10), ResourceVersionMatch: metav1.ResourceVersionMatchExact,
		})
		return len(selected) > 0 || err != nil // in doubt, the cache must prove itself
	})
}
