package envtest

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
)

func role(kind, namespace, name string, body any) admit.Object {
	fields := map[string]any{"apiVersion": rbacv1.SchemeGroupVersion.String(), "kind": kind, "metadata": metav1.ObjectMeta{Namespace: namespace, Name: name}}
	if roleKind, binds := strings.CutSuffix(kind, "Binding"); binds {
		fields["subjects"], fields["roleRef"] = body, rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: roleKind, Name: name}
	} else {
		fields["rules"] = body
	}
	raw, _ := json.Marshal(fields) // API types always marshal
	resource := manifest.Resource{GroupVersionResource: rbacv1.SchemeGroupVersion.WithResource(strings.ToLower(kind) + "s"), Kind: kind}
	return admit.Object{Resource: resource, Namespace: namespace, Name: name, JSON: raw}
}

// permission returns a role and its binding. With no namespace they are the cluster's.
func permission(namespace, name, user string, rule rbacv1.PolicyRule) []admit.Object {
	kind := "Role"
	if namespace == "" {
		kind = "ClusterRole"
	}
	return []admit.Object{
		role(kind, namespace, name, []rbacv1.PolicyRule{rule}),
		role(kind+"Binding", namespace, name, []rbacv1.Subject{{Kind: rbacv1.UserKind, APIGroup: rbacv1.GroupName, Name: user}}),
	}
}

// grant lets the case's user make its one request. It grants nothing else, so
// that a policy which asks the authorizer gets the answer that the case set up.
func (s *stage) grant(ctx context.Context, call admit.Call) error {
	rule := rbacv1.PolicyRule{
		Verbs: []string{strings.ToLower(string(call.Operation))}, APIGroups: []string{call.Object.Resource.Group},
		Resources: []string{call.Object.Resource.Scope(call.Operation, call.Subresource).Resource},
	}
	for _, object := range permission(call.Object.Namespace, "unhook-requester", call.User.Name, rule) {
		if _, err := s.Store(ctx, object); err != nil {
			return err
		}
	}
	return nil
}

// awaitRoles returns once the authorizer knows a beacon of each kind of role and binding.
func (s *server) awaitRoles(ctx context.Context) error {
	for _, namespace := range []string{"", beaconName} {
		s.roleBeacons++
		mark := beaconName + "-" + strconv.Itoa(s.roleBeacons)
		for _, object := range permission(namespace, beaconName, mark, rbacv1.PolicyRule{Verbs: []string{mark}, APIGroups: []string{""}, Resources: []string{mark}}) {
			if _, _, err := s.write(ctx, object, object.JSON); err != nil {
				return err
			}
		}
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User: mark, ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: namespace, Verb: mark, Resource: mark},
		}}
		err := s.await(ctx, "sight of a role", func() (bool, error) {
			answer, err := exchange(ctx, s.plane, http.MethodPost, "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
			return err == nil && answer.Status.Allowed, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
