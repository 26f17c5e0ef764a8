package envtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/envtest/internal/gateway"
	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// This file holds a request to the rule that an answer which may be stale is an error.

// maxTries is how often one call is made.
const maxTries = 9

var (
	errNotRunning = errors.New("the webhook is not running")
	errUnsteady   = errors.New("the webhook's answer keeps changing; if its cache is slow, raise cacheLag")
)

// programState is what one request has met with in the webhook's program.
type programState struct {
	// trouble is why the program's answer does not count.
	trouble error
	// restarted says that the process is younger than the stage's last write.
	restarted bool
	// withheld is the old object, once a cache has failed to load it.
	withheld admit.Object
	// unread is the old object, if the program answered from what it read before that was stored.
	unread admit.Object
}

// readyProgram sees to it that the program holds nothing of an earlier request.
func (s *stage) readyProgram(ctx context.Context) error {
	switch {
	case s.program == nil:
	case s.alone:
		s.trouble = s.program.reset(ctx)
	case s.program.spoilt:
		s.trouble = errNotRunning
	}
	return s.trouble
}

// leaveProgram follows the clearing of the stage, whose deletions can crash or stall a program too.
func (s *stage) leaveProgram(ctx context.Context, outcome spec.Outcome) {
	if s.program == nil {
		return
	}
	if s.trouble == nil && outcome.Answered() && len(outcome.Calls) > 0 {
		s.program.exits.Store(0)
	}
	if !s.alone {
		return
	}

	if !s.program.spoilt {
		_, err := s.program.awaitCaches(ctx)
		if _, exited := errors.AsType[exitError](err); exited {
			s.trouble = cmp.Or(s.trouble, err)
		}
		s.program.spoilt = err != nil
	}
	if ctx.Err() == nil {
		_ = s.program.reset(ctx) // the next request is told
	}
}

// blameProgram returns the outcome, less an answer that the program's trouble puts in doubt.
func (s *stage) blameProgram(outcome spec.Outcome) spec.Outcome {
	_, exited := errors.AsType[exitError](s.trouble)

	switch {
	case s.trouble == nil && s.unread.Name != "":
		return retried(outcome, explainUnread(s.unread))
	case s.trouble == nil:
		if s.withheld.Name == "" {
			return outcome
		}
		return retried(outcome, fmt.Sprintf("the webhook's cache of %s cannot load the old object, "+
			"so the webhook was restarted without it in that cache", s.withheld.Resource.GroupResource()))
	case exited && outcome.Fault == spec.FaultWebhook:
		return outcome // it names the webhook that was called
	default:
		return spec.Outcome{Verdict: spec.Errored, Fault: spec.FaultWebhook, Message: s.trouble.Error()}
	}
}

// retried marks an answer as that of a second try.
func retried(outcome spec.Outcome, reason string) spec.Outcome {
	if outcome.Answered() {
		outcome.Retried, outcome.RetryReason = true, reason
	}
	return outcome
}

// awaitProgram returns once the program's caches hold what is stored, and says when they last
// changed. A cache that does not follow its watch is filled by a restart.
func (s *stage) awaitProgram(ctx context.Context) (time.Time, error) {
	for {
		changed, err := s.program.awaitCaches(ctx)
		if err == nil {
			return changed, nil
		}

		if s.alone {
			s.program.spoilt = true
			err = s.mend(ctx, err)
		}
		if err != nil {
			s.trouble = err
			return changed, err
		}
	}
}

// mend restarts the program if that may end a trouble, and else returns the trouble.
func (s *stage) mend(ctx context.Context, trouble error) error {
	behind, isBehind := errors.AsType[*gateway.Behind](trouble)
	if !isBehind {
		return trouble
	}

	// No cache in a cluster holds an object that it cannot decode, and the request carries this one anyway.
	// What must be proved is that the cache holds all the others.
	if behind.Stalled || s.restarted {
		old, found := s.oldObjectIn(behind.Resource)
		if !found || s.withheld.Name != "" {
			return explainBehind(trouble, "one of those objects, under the case's `given` or in the target's manifests")
		}
		s.withheld = old
	}

	s.restarted = true
	return s.program.restart(ctx, s.withheld)
}

// oldObjectIn returns the request's old object if it is stored among a resource, and no other there has its name.
func (s *stage) oldObjectIn(resource schema.GroupResource) (admit.Object, bool) {
	old := jsonval.HeadOf(s.request.OldObject)
	hasItsName := func(object admit.Object) bool {
		isOfItsKind := object.Resource.GroupResource() == resource && object.Resource.Kind == old.Kind
		return isOfItsKind && object.Name == old.Name
	}

	stored := lists.Filter(s.overwritten, hasItsName)
	if len(stored) == 0 {
		return admit.Object{}, false
	}

	last := stored[len(stored)-1]
	isAnother := func(object admit.Object) bool { return hasItsName(object) && object.Namespace != last.Namespace }
	return last, !slices.ContainsFunc(slices.Concat(stored, s.siblings), isAnother)
}

// explainBehind adds the mend to the error of a cache that a restart does not fill.
func explainBehind(err error, suspect string) error {
	if _, isBehind := errors.AsType[*gateway.Behind](err); !isBehind {
		return err
	}
	return fmt.Errorf("%w; most likely the program cannot decode %s: mend or remove it. "+
		"If the program is only slow, raise cacheLag", err, suspect)
}

// sendUntilSteady makes the call under test between two proofs that the caches are current. It takes an answer
// only when it is given twice if a cache began or caught up meanwhile, or if the case has siblings: a program
// may copy what it has acknowledged to a store of its own, and nothing shows when it has.
func (s *stage) sendUntilSteady(ctx context.Context, call admit.Call, hasSiblings bool) spec.Outcome {
	before, err := s.awaitProgram(ctx)
	if err != nil {
		return admit.Errored(err)
	}

	var last spec.Outcome
	for range maxTries {
		process, sent := s.program.backend, time.Now()
		outcome := s.answer(ctx, call)

		repeat, err := s.checkSnapshots(ctx, sent)
		if err != nil {
			return outcome // blameProgram has the last word
		}

		after, err := s.awaitProgram(ctx)
		mayChange := !after.Equal(before) || (hasSiblings && s.gateway.IsUsed()) || s.unread.Name != ""

		switch {
		case err != nil:
			return outcome
		case repeat || s.program.backend != process:
			last = spec.Outcome{}
		case !outcome.Answered() || !mayChange || isSameAnswer(outcome, last):
			return outcome
		default:
			last, hasSiblings = outcome, true
			time.Sleep(s.gateway.CacheLag)
		}
		before = after
	}
	return admit.Errored(errUnsteady)
}

// isSameAnswer passes over the way to an answer, which differs where a program remembers its work.
func isSameAnswer(a, b spec.Outcome) bool {
	a.Trail, b.Trail = nil, nil
	return reflect.DeepEqual(a, b)
}
