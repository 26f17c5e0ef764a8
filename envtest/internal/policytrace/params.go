package policytrace

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/internal/admit"
)

const paramPrefix = "unhook.param."

// What [Tracer.AwaitParam] takes in place of a resourceVersion.
const (
	Gone       = ""
	AnyVersion = "any"
)

// paramProbe is a policy that is bound to every object of a kind, and tells the
// resourceVersion of the one that a probe names. There is one of each kind of
// policy, since the two kinds keep caches of their own.
type paramProbe struct {
	name     string
	kind     schema.GroupKind
	mutating bool
}

func (t *Tracer) installParamProbes(ctx context.Context, kinds []schema.GroupVersionKind) error {
	for i, kind := range kinds {
		if _, err := t.plane.Resolve(ctx, t.custom, kind); err != nil {
			continue // the policy that names the kind fails each request that it matches, and says why
		}
		if err := t.installParamProbe(ctx, paramPrefix+strconv.Itoa(i), kind); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tracer) installParamProbe(ctx context.Context, name string, kind schema.GroupVersionKind) error {
	const resourceVersion = "string(params.metadata.resourceVersion)"
	paramKind := &admissionv1.ParamKind{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}
	named := admissionv1.MatchCondition{Name: "named", Expression: "params.metadata.name == object.spec.holderIdentity"}
	toAll := binding{name: name, actions: warn, paramRef: &admissionv1.ParamRef{
		Selector: &metav1.LabelSelector{}, ParameterNotFoundAction: new(admissionv1.AllowAction),
	}}

	t.paramProbes = append(t.paramProbes, paramProbe{name: name, kind: kind.GroupKind()})
	err := t.createValidating(ctx, name, admissionv1.ValidatingAdmissionPolicySpec{
		ParamKind:        paramKind,
		MatchConstraints: probesOf(plane.Leases),
		MatchConditions:  []admissionv1.MatchCondition{named},
		Validations:      []admissionv1.Validation{{Expression: "false", MessageExpression: resourceVersion}},
	}, toAll)
	if err != nil || t.versions.Mutating == "" {
		return err
	}

	t.paramProbes = append(t.paramProbes, paramProbe{name: name, kind: kind.GroupKind(), mutating: true})
	policy := labelling(name, resourceVersion, plane.Leases)
	policy.ParamKind, policy.MatchConditions = paramKind, append(policy.MatchConditions, named)
	return t.createMutating(ctx, name, policy, toAll)
}

// AwaitParam returns once the policies see an object at a resourceVersion. It
// returns at once if no policy takes the object's kind for parameters.
func (t *Tracer) AwaitParam(ctx context.Context, object admit.Object, resourceVersion string) error {
	namespace := cmp.Or(object.Namespace, metav1.NamespaceDefault)
	isWanted := func(seen string) bool {
		return seen == resourceVersion || (resourceVersion == AnyVersion && seen != Gone)
	}

	for _, probe := range t.paramProbes {
		if probe.kind != object.Resource.GVK().GroupKind() {
			continue
		}

		err := plane.Await(ctx, "sight of "+object.Resource.Kind+" "+object.Name, func() (bool, error) {
			response, err := t.plane.Probe(ctx, namespace, object.Name)
			seen, ran := probe.read(response)
			return ran && isWanted(seen), err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// read returns the resourceVersion that a response shows, or Gone. That means nothing unless the policy ran.
func (p paramProbe) read(response admit.Response) (resourceVersion string, ran bool) {
	if p.mutating {
		var lease metav1.PartialObjectMetadata
		if !response.OK() || json.Unmarshal(response.Body, &lease) != nil {
			return Gone, false
		}
		return lease.Labels[p.name], true
	}

	for _, warning := range response.Warnings {
		if _, said, found := strings.Cut(warning, "binding '"+p.name+"': "); found {
			return said, true
		}
	}
	return Gone, validatorsRan(response)
}
