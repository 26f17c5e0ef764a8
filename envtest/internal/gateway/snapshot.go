package gateway

import (
	"bytes"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/internal/admit"
)

// habit is what the program does with the answer to a plain get or list. It outlasts a restart.
type habit int

const (
	// unknown is taken for keeps, until a call that is made twice tells.
	unknown habit = iota
	// onTrial is between those two calls.
	onTrial
	// keeps is for what it read for only the first of them.
	keeps
	// rereads is for what it read for both. That needs no proof.
	rereads
	// loads is for what it read as it started. It keeps that, and must read it again after a restart.
	loads
)

// snapshot is the answer to the last plain read of a subject, which the program may have kept.
type snapshot struct {
	// asked and answered are the times between which it was taken.
	asked, answered time.Time
	// missed holds the first write to each object that is no longer as it was then.
	missed map[types.NamespacedName]plane.Write
	// isOrphan says that an earlier process took it.
	isOrphan bool
}

// Missed is an object that has changed since the program read it, and that no watch tells it of.
type Missed struct {
	admit.Object
	// IsNew says that the program is known to keep what it read, and that the object did not exist then.
	IsNew bool
}

func (s *snapshot) note(of subject, w plane.Write) {
	if !of.mayTake(w.Object) {
		return
	}

	key := types.NamespacedName{Namespace: w.Object.Namespace, Name: w.Object.Name}
	first, isMissed := s.missed[key]
	switch {
	case !isMissed:
		s.missed[key] = w
	case s.precedes(first) && bytes.Equal(first.Before, w.Object.JSON):
		delete(s.missed, key)
	}
}

// precedes is false of a write that the snapshot may or may not hold.
func (s *snapshot) precedes(w plane.Write) bool { return s.answered.Before(w.Began) }

// mayTake is covers, less the objects that do not have the one name that the subject asks for.
func (s subject) mayTake(object admit.Object) bool {
	if selector, err := fields.ParseSelector(s.fieldSelector); err == nil {
		if name, isNamed := selector.RequiresExactMatch(metav1.ObjectNameField); isNamed && name != object.Name {
			return false
		}
	}
	return s.covers(object)
}

// noteRead follows a plain read that was asked for at some time, when unhook's last write had some revision.
func (g *Gateway) noteRead(of subject, asked time.Time, revision int64) {
	g.mutex.Lock()
	defer g.mutex.Unlock()

	if g.phase != Serving {
		g.habits[of] = loads
	}
	if g.habits[of] == rereads {
		return
	}

	// An answer that is under way may still come from the last snapshot.
	if last := g.snapshots[of]; last != nil && len(last.missed) > 0 && !g.watches(of) {
		g.changed = time.Now()
	}

	taken := &snapshot{asked: asked, answered: time.Now(), missed: map[types.NamespacedName]plane.Write{}}
	for _, w := range g.writes {
		if w.Revision > revision {
			taken.note(of, w)
		}
	}
	g.snapshots[of] = taken
}

// watches reports whether one cache is sent every change to what a read asks for. The mutex must be held.
func (g *Gateway) watches(of subject) bool {
	includes := func(watched, read string) bool { return watched == "" || watched == read }

	return slices.ContainsFunc(g.caches, func(c *cache) bool {
		return c.resource.GroupResource() == of.resource.GroupResource() && includes(c.namespace, of.namespace) &&
			includes(c.labelSelector, of.labelSelector) && includes(c.fieldSelector, of.fieldSelector)
	})
}

// dropSnapshots follows the end of a process. What it loaded stands until the next one has. The mutex must be held.
func (g *Gateway) dropSnapshots() {
	maps.DeleteFunc(g.habits, func(_ subject, h habit) bool { return h == onTrial })
	maps.DeleteFunc(g.snapshots, func(of subject, _ *snapshot) bool { return g.habits[of] != loads || g.watches(of) })

	for _, taken := range g.snapshots {
		taken.isOrphan = true
	}
}

// hasReloaded reports whether the process has read all that the last one loaded. The mutex must be held.
func (g *Gateway) hasReloaded() bool {
	for _, taken := range g.snapshots {
		if taken.isOrphan {
			return false
		}
	}
	return true
}

// LearnHabits follows a call that was sent at some time, with no other under way.
// It reports whether the call must be made again, to show if the program keeps what it has read.
func (g *Gateway) LearnHabits(sent time.Time) (repeat bool) {
	g.mutex.Lock()
	defer g.mutex.Unlock()

	for of, taken := range g.snapshots {
		switch habit, wasRead := g.habits[of], taken.asked.After(sent); {
		case habit == unknown && wasRead && !g.watches(of):
			g.habits[of], repeat = onTrial, true
		case habit == onTrial && wasRead:
			g.habits[of] = rereads
			delete(g.snapshots, of)
		case habit == onTrial:
			g.habits[of] = keeps
		}
	}
	return repeat
}

// Missed returns what the program may have out of date, though its caches are current.
func (g *Gateway) Missed() (missed []Missed) {
	g.mutex.Lock()
	defer g.mutex.Unlock()

	for of, taken := range g.snapshots {
		if len(taken.missed) == 0 || g.watches(of) {
			continue
		}

		isKept := g.habits[of] == keeps || g.habits[of] == loads
		for _, w := range taken.missed {
			missed = append(missed, Missed{w.Object, isKept && w.Before == nil && taken.precedes(w)})
		}
	}
	return missed
}
