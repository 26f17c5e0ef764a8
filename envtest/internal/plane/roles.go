package plane

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/admit"
)

// ownPrefix starts the names of unhook's own roles, which are never aggregated.
const ownPrefix = "unhook-"

var accessReviews = ResourceOf(authorizationv1.SchemeGroupVersion, "subjectaccessreviews", "SubjectAccessReview")

// Permission returns a role with one rule, and its binding to a user. With no namespace they are the cluster's.
func Permission(namespace, name, user string, rule rbacv1.PolicyRule) []admit.Object {
	roleKind := "Role"
	if namespace == "" {
		roleKind = "ClusterRole"
	}
	typeOf := func(kind string) metav1.TypeMeta {
		return metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: kind}
	}

	// The cluster's kinds have the same fields as these two.
	metadata := metav1.ObjectMeta{Namespace: namespace, Name: name}
	role := rbacv1.Role{TypeMeta: typeOf(roleKind), ObjectMeta: metadata, Rules: []rbacv1.PolicyRule{rule}}
	binding := rbacv1.RoleBinding{
		TypeMeta: typeOf(roleKind + "Binding"), ObjectMeta: metadata,
		RoleRef:  rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: roleKind, Name: name},
		Subjects: []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: user}},
	}

	return []admit.Object{rbacObject(role.Kind, metadata, role), rbacObject(binding.Kind, metadata, binding)}
}

func rbacObject[T rbacv1.Role | rbacv1.RoleBinding](kind string, metadata metav1.ObjectMeta, value T) admit.Object {
	raw, _ := json.Marshal(value) // API types always marshal
	return admit.Object{
		Resource:  ResourceOf(rbacv1.SchemeGroupVersion, strings.ToLower(kind)+"s", kind),
		Namespace: metadata.Namespace, Name: metadata.Name, JSON: raw,
	}
}

// awaitRoles waits for all four of the authorizer's caches: of the cluster's
// roles and bindings, and of the namespaces'. It first brings the aggregated roles up to date.
func (p *Plane) awaitRoles(ctx context.Context) error {
	if !p.aggregated.Load() {
		if err := p.aggregateRoles(ctx); err != nil {
			return err
		}
		p.aggregated.Store(true)
	}

	if err := p.awaitRolesIn(ctx, ""); err != nil {
		return err
	}
	return p.awaitRolesIn(ctx, markerName)
}

// awaitRolesIn grants a made-up user a made-up verb, and waits until the authorizer allows it.
func (p *Plane) awaitRolesIn(ctx context.Context, namespace string) error {
	mark := fmt.Sprintf("%s-%d", markerName, p.marks.Add(1))

	rule := rbacv1.PolicyRule{Verbs: []string{mark}, APIGroups: []string{""}, Resources: []string{mark}}
	for _, object := range Permission(namespace, markerName, mark, rule) {
		if _, _, err := p.Put(ctx, object); err != nil {
			return err
		}
	}

	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:               mark,
		ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: namespace, Verb: mark, Resource: mark},
	}}
	return Await(ctx, "sight of a role", func() (bool, error) {
		reviewed, err := Create(ctx, p, accessReviews, review)
		return err == nil && reviewed.Status.Allowed, err
	})
}
