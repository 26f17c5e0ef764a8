package typed

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// route is a hook whose Path is settled, with the resource that it is for.
type route struct {
	Hook
	resource manifest.Resource
	// probesStatus says that the hook is called for the status only because it may be registered for that.
	probesStatus bool
}

func (h Hook) enforcer() spec.EnforcerKind {
	if h.Mutating {
		return spec.MutatingWebhook
	}
	return spec.ValidatingWebhook
}

// register writes a registration for a route. index puts it in order, and tells two of one kind apart.
func (r *route) register(index int) (spec.Manifest, error) {
	verb, kind := "validate", "ValidatingWebhookConfiguration"
	if r.Mutating {
		verb, kind = "mutate", "MutatingWebhookConfiguration"
	}

	group, lowerKind := strings.ReplaceAll(r.Kind.Group, ".", "-"), strings.ToLower(r.Kind.Kind)
	r.Path = cmp.Or(r.Path, fmt.Sprintf("/%s-%s-%s-%s", verb, group, r.Kind.Version, lowerKind))
	r.probesStatus = r.Subresources == nil && r.resource.Status

	// A mutating webhook has these fields too.
	data, err := json.Marshal(admissionv1.ValidatingWebhookConfiguration{
		TypeMeta:   metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: kind},
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("hook-%03d", index+1)},
		Webhooks: []admissionv1.ValidatingWebhook{{
			Name:                    r.resource.GroupResource().String(),
			ClientConfig:            admissionv1.WebhookClientConfig{URL: new("https://localhost" + r.Path)},
			Rules:                   r.rules(),
			SideEffects:             new(admissionv1.SideEffectClassNone),
			AdmissionReviewVersions: []string{"v1"},
		}},
	})

	return spec.Manifest{Path: fmt.Sprintf("hook %d", index+1), Data: data}, err
}

func (r *route) rules() []admissionv1.RuleWithOperations {
	operations := r.Operations
	switch {
	case operations != nil:
	case r.Mutating:
		operations = []spec.Operation{spec.Create, spec.Update}
	default:
		operations = []spec.Operation{spec.Create, spec.Update, spec.Delete}
	}

	resources := []string{r.resource.Resource}
	for _, name := range r.Subresources {
		resources = append(resources, r.resource.Resource+"/"+name)
	}
	if r.probesStatus {
		resources = append(resources, r.resource.Resource+"/"+subresource.Status)
	}

	asRegistered := func(operation spec.Operation) admissionv1.OperationType {
		return admissionv1.OperationType(operation)
	}
	return []admissionv1.RuleWithOperations{{
		Operations: lists.Map(operations, asRegistered),
		Rule: admissionv1.Rule{
			APIGroups: []string{r.Kind.Group}, APIVersions: []string{r.Kind.Version}, Resources: resources,
		},
	}}
}

// adopt settles a route's path by the webhooks that the manifests register.
func (r *route) adopt(registered []manifest.Hook) error {
	if r.Operations != nil || r.Subresources != nil {
		return fmt.Errorf("the manifests say which requests the %s of %s gets; remove its Operations and Subresources",
			r.enforcer(), r.Kind.Kind)
	}

	paths := lists.Distinct(lists.Map(lists.Filter(registered, r.answers), webhook.PathOf))
	switch {
	case len(paths) == 0:
		return fmt.Errorf("the manifests register no %s for %s %s, so a cluster would never call that hook; "+
			"register it, or leave it out", r.enforcer(), r.Kind.GroupVersion(), r.Kind.Kind)
	case r.Path == "" && len(paths) == 1:
		r.Path = paths[0]
	case !slices.Contains(paths, r.Path):
		return fmt.Errorf("the manifests register a %s for %s at %s; set the hook's Path to the one that it serves",
			r.enforcer(), r.Kind.Kind, strings.Join(paths, " and "))
	}
	return nil
}

// answers reports whether a registered webhook is of the route's sort, and for its resource or a subresource.
func (r *route) answers(registered manifest.Hook) bool {
	has := func(patterns []string, name string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			pattern, _, _ = strings.Cut(pattern, "/")
			return pattern == "*" || pattern == name
		})
	}
	matches := func(rule admissionv1.RuleWithOperations) bool {
		return has(rule.APIGroups, r.Kind.Group) && has(rule.APIVersions, r.Kind.Version) &&
			has(rule.Resources, r.resource.Resource)
	}

	return registered.Kind == r.enforcer() && slices.ContainsFunc(registered.Rules, matches)
}
