package envtest

import (
	"context"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/internal/admit"
)

// grant lets the case's user make its one request. It grants nothing else, so
// that a policy which asks the authorizer gets the answer that the case set up.
func (s *stage) grant(ctx context.Context, call admit.Call) error {
	if call.User == nil {
		return nil
	}

	rule := rbacv1.PolicyRule{
		Verbs:     call.Verbs(),
		APIGroups: []string{call.Object.Resource.Group},
		Resources: []string{call.Object.Resource.Scope(call.Operation, call.Subresource).Resource},
	}
	for _, object := range plane.Permission(call.Object.Namespace, "unhook-requester", call.User.Name, rule) {
		if _, err := s.Store(ctx, object); err != nil {
			return err
		}
	}
	return nil
}
