package manifest_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

func TestWhatIsKeptAsData(t *testing.T) {
	vat := object("dye.example.com/v1", "Vat", "indigo")
	role := object("rbac.authorization.k8s.io/v1", "Role", "dyer")
	withHandler := targetOf(crd, registration, vat)
	withHandler.Webhook = &spec.Webhook{Handler: http.NotFoundHandler()}

	for name, test := range map[string]struct {
		target                  spec.Target
		data, siblings, skipped []string
	}{
		"namespaces come first": {
			target: targetOf(configMap("a"), object("v1", "Namespace", "z"), object("v1", "Secret", "b")),
			data:   []string{"Namespace z", "ConfigMap a", "Secret b"},
		},
		"a repeat is dropped": {target: targetOf(configMap("a"), configMap("a")), data: []string{"ConfigMap a"}},
		"a workload, though it is malformed": {
			target:  targetOf(object("apps/v1", "Deployment", "d", "spec: {a: 1, a: 2}")),
			skipped: []string{"Deployment d"},
		},
		"a Service that names another host": {
			target: targetOf(object("v1", "Service", "a"), object("v1", "Service", "b", "spec: {externalName: b}")),
			data:   []string{"Service a"}, skipped: []string{"Service b"},
		},
		"a parameter": {
			target: targetOf(crd, withSpec(policy, "paramKind: {apiVersion: dye.example.com/v1, kind: Vat}"), vat),
			data:   []string{"Vat indigo"},
		},
		"a sibling that a webhook's command can read": {
			target: targetOf(crd, registration, vat), siblings: []string{"Vat indigo"},
		},
		"a sibling that a handler cannot read": {target: withHandler, skipped: []string{"Vat indigo"}},
		"a sibling that no policy can read":    {target: targetOf(crd, policy, vat), skipped: []string{"Vat indigo"}},
		"a custom resource with no CRD":        {target: targetOf(registration, vat), skipped: []string{"Vat indigo"}},
		"a role that nothing asks about":       {target: targetOf(policy, role), skipped: []string{"Role dyer"}},
		"a role for the authorizer": {
			target: targetOf(edit(policy, "true", "authorizer != null"), role), data: []string{"Role dyer"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			bundle := load(t, test.target)
			wantList(t, names(bundle.Data), test.data)
			wantList(t, names(bundle.Siblings), test.siblings)
			wantList(t, bundle.Skipped, test.skipped)
		})
	}
}

func TestMistakesBetweenManifests(t *testing.T) {
	unregistered := targetOf(crd)
	unregistered.Webhook = &spec.Webhook{Handler: http.NotFoundHandler()}

	for name, test := range map[string]struct {
		target spec.Target
		want   string
	}{
		"two policies of one name": {
			targetOf(policy, edit(policy, "true", "false")),
			"all.yaml:8: ValidatingAdmissionPolicy depth is also at all.yaml:1, and differs",
		},
		"two parameters of one name": {
			targetOf(configMap("a"), object("v1", "ConfigMap", "a", "data: {b: c}")),
			"ConfigMap a is also at all.yaml:1",
		},
		"a repeated key in data":  {targetOf(object("v1", "Secret", "a", "data: {b: c, b: d}")), `duplicate key "b"`},
		"an unregistered webhook": {unregistered, "the webhook would never be called"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := manifest.Load(t.Context(), test.target)
			wantError(t, err, test.want)
		})
	}
}

func TestFindings(t *testing.T) {
	converting := withSpec(crd, "conversion: {strategy: Webhook}")

	for name, test := range map[string]struct {
		documents []string
		// want is how each finding starts.
		want []string
	}{
		"bound policies": {documents: []string{policy, binding, mutatingPolicy, mutatingBinding}},
		"a policy with no binding": {
			[]string{policy},
			[]string{"pass unbound-policy all.yaml:1: ValidatingAdmissionPolicy depth has no binding"},
		},
		"a binding of the other kind of policy": {
			[]string{edit(mutatingBinding, "policyName: tint", "policyName: depth"), policy, binding},
			[]string{`pass unbound-policy all.yaml:1: MutatingAdmissionPolicyBinding tint binds "depth", which is not`},
		},
		"an unknown field in a CRD": {
			[]string{withSpec(crd, "colour: red")},
			[]string{"pass unknown-field all.yaml:1: CustomResourceDefinition vats.dye.example.com has an"},
		},
		"a registration with no webhook": {[]string{registration}, []string{"fail dangling-registration all.yaml:1"}},
		"an empty registration": {
			documents: []string{object("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "a")},
		},
		"a conversion that one version never needs": {documents: []string{converting}},
		"a conversion with no webhook": {
			[]string{converting + "    - {name: v2}\n"}, []string{"fail dangling-registration all.yaml:1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			target := targetOf(test.documents...)
			target.Webhook = nil
			bundle := load(t, target)

			got := describe(bundle.Findings)
			if !slices.EqualFunc(got, test.want, strings.HasPrefix) {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if hooks := bundle.Hooks(); len(hooks) > 0 {
				t.Errorf("%s is registered, with no webhook behind it", hooks[0].Name)
			}
		})
	}
}

func TestWhatAServerWouldRefuse(t *testing.T) {
	const hook = "webhooks[vats.dye.example.com]."

	for name, test := range map[string]struct{ manifest, want string }{
		"a misspelt key":    {edit(policy, "validations", "validation"), `unknown field "spec.validation"`},
		"a value's type":    {edit(binding, "[Deny]", "Deny"), "cannot unmarshal string"},
		"a name":            {edit(policy, "name: depth", "name: Depth"), `metadata.name: Invalid value: "Depth"`},
		"a label":           {edit(policy, "name: depth", "name: depth, labels: {a: b c}"), "metadata.labels: Invalid"},
		"an annotation":     {edit(binding, "name: depth", "name: d, annotations: {a b: c}"), "metadata.annotations"},
		"a webhook's name":  {edit(registration, "name: vats.dye.example.com", "name: vats"), "three segments"},
		"two addresses":     {edit(registration, "{service", "{url: u, service"), hook + "clientConfig: Required"},
		"a review version":  {edit(registration, "Versions: [v1]", "Versions: [v2]"), hook + "admissionReviewVersions"},
		"no sideEffects":    {edit(registration, "sideEffects: None", ""), hook + "sideEffects: Required"},
		"some sideEffects":  {edit(registration, "None", "Some"), hook + "sideEffects: Unsupported"},
		"a long timeout":    {withHookField("timeoutSeconds: 31"), hook + "timeoutSeconds: Invalid"},
		"a failurePolicy":   {withHookField("failurePolicy: fail"), hook + "failurePolicy: Unsupported"},
		"a matchPolicy":     {withHookField("matchPolicy: Near"), hook + "matchPolicy: Unsupported"},
		"a selector":        {withHookField("objectSelector: {matchLabels: {a: b c}}"), hook + "objectSelector"},
		"a condition name":  {withHookField("matchConditions: [{name: a b}]"), "matchConditions[0].name: Invalid"},
		"a condition twice": {withSpec(policy, "matchConditions: [{name: a}, {name: a}]"), "[1].name: Duplicate"},
		"an operation":      {edit(registration, "CREATE", "PATCH"), hook + "rules[0].operations[0]: Unsupported"},
		"a star and more":   {edit(policy, "[v1]", `[v1, "*"]`), "* must stand alone"},
		"no group":          {edit(policy, "[dye.example.com]", "[]"), "resourceRules[0].apiGroups: Required"},
		"no resource":       {edit(policy, "[vats]", `[""]`), "resourceRules[0].resources: Required"},
		"a scope":           {edit(policy, "[vats]", "[vats], scope: All"), "resourceRules[0].scope: Unsupported"},
		"no rule":           {edit(policy, vatRule, ""), "spec.matchConstraints.resourceRules: Required"},
		"half a paramKind":  {withSpec(policy, "paramKind: {kind: Vat}"), "spec.paramKind: Required"},
		"a variable's name": {withSpec(policy, "variables: [{name: a-b}]"), "must be a CEL identifier"},
		"a reserved word":   {withSpec(mutatingPolicy, "variables: [{name: loop}]"), "reserved word"},
		"no validation":     {edit(policy, `{expression: "true"}`, ""), "spec.validations: Required"},
		"a long message":    {edit(policy, `"true"`, `"true", message: "a\nb"`), "must be one line"},
		"a reason":          {edit(policy, `"true"`, `"true", reason: Bad`), "validations[0].reason: Unsupported"},
		"no reinvocation":   {edit(mutatingPolicy, "reinvocationPolicy: Never", ""), "reinvocationPolicy: Unsupported"},
		"the wrong patch":   {edit(mutatingPolicy, "JSONPatch", "ApplyConfiguration"), "spec.mutations[0]: Required"},
		"a mutated DELETE":  {edit(mutatingPolicy, "CREATE", "DELETE"), "a DELETE cannot be mutated"},
		"no policyName":     {edit(mutatingBinding, "policyName: tint", "{}"), "spec.policyName: Required"},
		"no action":         {edit(binding, "[Deny]", "[]"), "spec.validationActions: Required"},
		"an action twice":   {edit(binding, "Deny", "Deny, Deny"), "spec.validationActions[1]: Duplicate"},
		"Deny and Warn":     {edit(binding, "Deny", "Deny, Warn"), "do not go together"},
		"an empty paramRef": {withSpec(binding, "paramRef: {}"), "either name or selector"},
		"half a paramRef":   {withSpec(binding, "paramRef: {name: a}"), "parameterNotFoundAction: Required"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := manifest.Load(t.Context(), targetOf(test.manifest))
			wantError(t, err, test.want)
			wantError(t, err, "all.yaml:1: ")

			if _, ok := errors.AsType[*manifest.Refusal](err); !ok || !errors.Is(err, spec.ErrRefused) {
				t.Errorf("%v is no refusal", err)
			}
		})
	}
}

func TestDefaults(t *testing.T) {
	exported := edit(policy, "name: depth", `name: depth, resourceVersion: "7", uid: u`)
	alpha := inVersion("v1alpha1", withSpec(binding, "paramRef: {name: a}"))
	bundle := load(t, targetOf(crd, registration, exported, alpha))

	hook, stored := bundle.ValidatingWebhooks[0].Value.Webhooks[0], bundle.Policies[0].Value
	wantList(t, []string{
		bundle.CRDs[0].Value.Spec.Names.ListKind,
		fmt.Sprintln(*hook.FailurePolicy, *hook.MatchPolicy, *hook.TimeoutSeconds, *hook.Rules[0].Scope),
		fmt.Sprintln(*stored.Spec.FailurePolicy, *stored.Spec.MatchConstraints.MatchPolicy),
		stored.ResourceVersion + string(stored.UID),
		string(*bundle.Bindings[0].Value.Spec.ParamRef.ParameterNotFoundAction),
	}, []string{"VatList", "Fail Equivalent 10 *\n", "Fail Equivalent\n", "", "Deny"})
}

func TestWhatExpressionsAndSelectorsRead(t *testing.T) {
	const selector = "namespaceSelector: {matchLabels: {a: b}}"

	for name, test := range map[string]struct {
		manifest               string
		namespaces, authorizer bool
	}{
		"a plain policy":       {manifest: policy},
		"an empty selector":    {manifest: withHookField("namespaceSelector: {}")},
		"a webhook's selector": {manifest: withHookField(selector), namespaces: true},
		"a policy's selector": {
			manifest: edit(policy, "{resourceRules", "{"+selector+", resourceRules"), namespaces: true,
		},
		"a binding's selector": {
			manifest: withSpec(mutatingBinding, "matchResources: {"+selector+"}"), namespaces: true,
		},
		"a message": {
			manifest: edit(policy, `"true"`, `"true", messageExpression: namespaceObject.kind`), namespaces: true,
		},
		"a variable": {manifest: withSpec(policy, "variables: [{name: a, expression: authorizer}]"), authorizer: true},
		"a mutation": {
			manifest:   edit(mutatingPolicy, `"[]"`, `"[authorizer, namespaceObject]"`),
			namespaces: true, authorizer: true,
		},
		"a webhook's condition": {
			manifest: withHookField("matchConditions: [{name: a, expression: authorizer != null}]"), authorizer: true,
		},
		"the words in text":   {manifest: edit(policy, "true", "'authorizer' != 'namespaceObject' // authorizer")},
		"the words as fields": {manifest: edit(policy, "true", "object. authorizer == object.namespaceObject")},
	} {
		t.Run(name, func(t *testing.T) {
			bundle := load(t, targetOf(test.manifest))
			if got := bundle.ReadsNamespaces(); got != test.namespaces {
				t.Errorf("ReadsNamespaces is %v", got)
			}
			if got := bundle.UsesAuthorizer() != nil; got != test.authorizer {
				t.Errorf("UsesAuthorizer is %v", got)
			}
		})
	}
}
