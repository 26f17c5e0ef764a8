package plane

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unhook/unhook/internal/admit"
)

var clusterRoles = ResourceOf(rbacv1.SchemeGroupVersion, "clusterroles", "ClusterRole")

// aggregateRoles does the work of the controller that fills in aggregated ClusterRoles.
// Without it admin, edit and view allow nothing.
func (p *Plane) aggregateRoles(ctx context.Context) error {
	list, err := p.client(clusterRoles, "").List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}

	var roles []*rbacv1.ClusterRole
	for _, item := range list.Items {
		role, err := fromUnstructured[rbacv1.ClusterRole](&item, nil)
		if err != nil {
			return err
		}
		roles = append(roles, role)
	}

	for _, role := range roles {
		rules := rulesOf(role, roles, map[string]bool{})
		if reflect.DeepEqual(rules, role.Rules) {
			continue
		}

		role.Rules, role.ResourceVersion = rules, ""
		raw, _ := json.Marshal(role) // API types always marshal
		if _, _, err := p.Put(ctx, admit.Object{Resource: clusterRoles, Name: role.Name, JSON: raw}); err != nil {
			return err
		}
	}
	return nil
}

// rulesOf returns a role's own rules or, if it is aggregated, those of the roles that it selects and that are not seen.
func rulesOf(role *rbacv1.ClusterRole, all []*rbacv1.ClusterRole, seen map[string]bool) (rules []rbacv1.PolicyRule) {
	seen[role.Name] = true
	if role.AggregationRule == nil {
		return role.Rules
	}

	for _, other := range all {
		selectsOther := func(written metav1.LabelSelector) bool {
			selector, err := metav1.LabelSelectorAsSelector(&written)
			return err == nil && selector.Matches(labels.Set(other.Labels))
		}
		if !seen[other.Name] && slices.ContainsFunc(role.AggregationRule.ClusterRoleSelectors, selectsOther) {
			rules = append(rules, rulesOf(other, all, seen)...)
		}
	}
	return rules
}
