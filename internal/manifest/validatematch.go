package manifest

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/internal/lists"
)

// MaxConditions is how many match conditions a server allows a webhook or a policy.
const MaxConditions = 64

func (c *checker) selector(path *field.Path, selector *metav1.LabelSelector) {
	c.add(metavalidation.ValidateLabelSelector(selector, metavalidation.LabelSelectorValidationOptions{}, path)...)
}

func (c *checker) conditions(path *field.Path, conditions []admissionv1.MatchCondition) {
	c.atMost(path, len(conditions), MaxConditions)

	names := lists.Map(conditions, func(condition admissionv1.MatchCondition) string { return condition.Name })
	unique(c, path, names, "name")
	for i, name := range names {
		if len(validation.IsQualifiedName(name)) > 0 {
			c.add(field.Invalid(path.Index(i).Child("name"), name, "must be a qualified name, such as has-spec"))
		}
	}
}

func (c *checker) rule(path *field.Path, rule admissionv1.RuleWithOperations) {
	var operations []string
	for i, operation := range rule.Operations {
		oneOf(c, path.Child("operations").Index(i), string(operation), "*", "CREATE", "UPDATE", "DELETE", "CONNECT")
		operations = append(operations, string(operation))
	}

	c.namesOrWildcard(path.Child("operations"), operations)
	c.namesOrWildcard(path.Child("apiGroups"), rule.APIGroups)
	c.namesOrWildcard(path.Child("apiVersions"), rule.APIVersions)
	if i := slices.Index(rule.APIVersions, ""); i >= 0 {
		c.add(field.Required(path.Child("apiVersions").Index(i), ""))
	}

	c.resources(path.Child("resources"), rule.Resources)
	oneOf(c, path.Child("scope"), *rule.Scope,
		admissionv1.AllScopes, admissionv1.ClusterScope, admissionv1.NamespacedScope)
}

func (c *checker) namesOrWildcard(path *field.Path, list []string) {
	c.require(path, len(list) > 0)
	if len(list) > 1 && slices.Contains(list, "*") {
		c.add(field.Invalid(path, list, "* must stand alone"))
	}
}

// resources refuses what a wildcard beside it covers. The server looks only at
// some such pairs, so it takes ["pods", "*"] and refuses ["*", "pods"].
func (c *checker) resources(path *field.Path, resources []string) {
	c.require(path, len(resources) > 0 && !slices.Contains(resources, ""))
	refuse := func(resource, wildcard string) {
		c.add(field.Invalid(path, resource, wildcard+" covers it already; remove one of the two"))
	}

	if len(resources) > 1 && slices.Contains(resources, "*/*") {
		c.add(field.Invalid(path, resources, "*/* must stand alone"))
	}

	lastWhole := "*"
	for i, resource := range resources {
		plural, subresource, isSubresource := strings.Cut(resource, "/")
		if !isSubresource {
			lastWhole = resource
			continue
		}

		for _, wildcard := range []string{plural + "/*", "*/" + subresource} {
			if slices.Contains(resources[:i], wildcard) {
				refuse(resource, wildcard)
			}
		}
	}

	if lastWhole != "*" && slices.Contains(resources, "*") {
		refuse(lastWhole, "*")
	}
}

func (c *checker) match(path *field.Path, match *admissionv1.MatchResources) {
	if match == nil {
		return
	}

	oneOf(c, path.Child("matchPolicy"), *match.MatchPolicy, admissionv1.Exact, admissionv1.Equivalent)
	c.selector(path.Child("namespaceSelector"), match.NamespaceSelector)
	c.selector(path.Child("objectSelector"), match.ObjectSelector)

	for i, rule := range match.ResourceRules {
		c.namedRule(path.Child("resourceRules").Index(i), rule)
	}
	for i, rule := range match.ExcludeResourceRules {
		c.namedRule(path.Child("excludeResourceRules").Index(i), rule)
	}
}

func (c *checker) namedRule(path *field.Path, rule admissionv1.NamedRuleWithOperations) {
	c.rule(path, rule.RuleWithOperations)

	unique(c, path.Child("resourceNames"), rule.ResourceNames)
	for i, name := range rule.ResourceNames {
		c.invalid(path.Child("resourceNames").Index(i), name, content.IsPathSegmentName(name))
	}
}

// mutable refuses what a mutating policy, or its binding, cannot match.
func (c *checker) mutable(path *field.Path, match *admissionv1.MatchResources) {
	if match == nil {
		return
	}

	for i, rule := range match.ResourceRules {
		if slices.Contains(rule.Operations, admissionv1.Delete) {
			at := path.Child("resourceRules").Index(i).Child("operations")
			c.add(field.Forbidden(at, "a DELETE cannot be mutated"))
		}
	}
}
