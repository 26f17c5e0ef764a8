package envtest

import (
	"context"
	"fmt"
	"time"

	"github.com/unhook/unhook/envtest/internal/gateway"
	"github.com/unhook/unhook/internal/admit"
)

// This file does for what a program has read with no watch what caches.go does for its caches.

// checkSnapshots follows a call that was sent at some time, and reports whether it must be made again.
// A program that answered without reading what had changed is restarted.
func (s *stage) checkSnapshots(ctx context.Context, sent time.Time) (repeat bool, err error) {
	if s.alone && s.gateway.LearnHabits(sent) {
		return true, nil
	}

	s.unread = admit.Object{}
	for _, missed := range s.gateway.Missed() {
		if s.mayGoUnread(missed) {
			s.unread = missed.Object
			continue
		}

		// A request that is not alone is made again for its trouble, alone.
		s.trouble = fmt.Errorf("the webhook reads %s with no watch, and did not read them after a restart, "+
			"so its answer may be stale; if it is only slow, raise cacheLag", missed.Resource.GroupResource())
		if s.alone && !s.restarted {
			s.restarted = true
			s.trouble = s.program.restart(ctx, s.withheld)
			s.program.spoilt = s.program.spoilt || s.trouble != nil
		}
		return true, s.trouble
	}
	return false, nil
}

// mayGoUnread spares each update a restart for its old object, which the request carries anyway.
// A suite that states a cacheLag has asked for the proof.
func (s *stage) mayGoUnread(missed gateway.Missed) bool {
	old, found := s.oldObjectIn(missed.Resource.GroupResource())
	isOld := found && old.Namespace == missed.Namespace && old.Name == missed.Name
	return isOld && missed.IsNew && s.program.target.Webhook.CacheLag == 0
}

func explainUnread(old admit.Object) string {
	return fmt.Sprintf("the webhook reads %s with no watch, and answered twice without having read the old object; "+
		"to have it restarted for that, give it a cacheLag, such as 100ms", old.Resource.GroupResource())
}

// sendPreparing makes a call for an object on its way to storage, which meets the webhook too.
func (s *stage) sendPreparing(ctx context.Context, call admit.Call) (admit.Response, error) {
	for range maxTries {
		before, err := s.awaitProgram(ctx)
		if err != nil {
			return admit.Response{}, err
		}

		sent := time.Now()
		response, err := s.send(ctx, call)
		if err != nil {
			return response, err
		}

		repeat, err := s.checkSnapshots(ctx, sent)
		if err != nil {
			return response, err
		}
		if after, err := s.awaitProgram(ctx); err != nil || (!repeat && after.Equal(before)) {
			return response, err
		}
	}
	return admit.Response{}, errUnsteady
}
