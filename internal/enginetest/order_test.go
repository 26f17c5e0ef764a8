package enginetest_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/spec"
)

const (
	spools = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: spools.weaving.example.com},
  spec: {group: weaving.example.com, scope: Namespaced, names: {kind: Spool, plural: spools},
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
      spec: {type: object, additionalProperties: {type: string}}}}}}]}}`

	// matchTrial takes a resource, and the label of the objects to match.
	matchTrial = `{objectSelector: {matchExpressions: [{key: %[2]s, operator: Exists}]},
  resourceRules: [{apiGroups: ["*"], apiVersions: [v1], operations: [CREATE], resources: [%[1]s]}]}`

	noOrphans = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy,
  metadata: {name: orphans},
  spec: {matchConstraints: %s, validations: [{expression: "object.spec.copy != 'none'"}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: orphans},
  spec: {policyName: orphans, validationActions: [Deny]}}`

	stamper = `{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration,
  metadata: {name: stamp},
  webhooks: [{name: stamp.weaving.example.com, admissionReviewVersions: [v1], sideEffects: None,
    clientConfig: {url: "https://hook.invalid"}, objectSelector: {matchLabels: {stamped: ""}},
    rules: [{apiGroups: ["*"], apiVersions: [v1], operations: [CREATE], resources: [spools]}]}]}`
)

// setter is a mutating policy that sets one field of the objects that have its name for a label.
type setter struct {
	name, path, value string
	// resource is spools if it is empty.
	resource string
	// more has further members of the policy's spec, and bindings those of each binding's.
	more     string
	bindings []string
}

func (s setter) String() string {
	if s.resource == "" {
		s.resource = "spools"
	}
	if !strings.Contains(s.more, "reinvocationPolicy") {
		s.more += "reinvocationPolicy: Never,"
	}
	if s.bindings == nil {
		s.bindings = []string{""}
	}

	const head = "{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicy"
	text := fmt.Sprintf(head+`, metadata: {name: %s}, spec: {%s matchConstraints: %s, mutations: [{
  patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '%s', value: %s}]"}}]}}`,
		s.name, s.more, fmt.Sprintf(matchTrial, s.resource, s.name), s.path, s.value)

	for i, more := range s.bindings {
		text += fmt.Sprintf("\n---\n"+head+"Binding, metadata: {name: %s-%d}, spec: {policyName: %[1]s, %[3]s}}",
			s.name, i, more)
	}
	return text
}

func dye(name, colour string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: default,
  labels: {colour: %[2]s, dye: ""}}, data: {colour: %[2]s}}`, name, colour)
}

// stamp gives each request another number, as a webhook that writes the time would.
func stamp() http.HandlerFunc {
	var calls atomic.Int64

	return func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}

		review.Response = &admissionv1.AdmissionResponse{
			UID: review.Request.UID, Allowed: true, PatchType: new(admissionv1.PatchTypeJSONPatch),
			Patch: fmt.Appendf(nil, `[{"op": "add", "path": "/spec/a-stamp", "value": "%d"}]`, calls.Add(1)),
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(review) // the server tells of a failure
	}
}

func targetOf(documents ...any) spec.Target {
	var text string
	for _, document := range documents {
		text += fmt.Sprint(document, "\n---\n")
	}
	return spec.Target{Name: "t", Manifests: []spec.Manifest{{Path: "all.yaml", Data: []byte(text)}}}
}

// labelled returns the metadata of an object that the named policies match.
func labelled(policies string) string {
	return `"metadata": {"name": "a", "labels": {"` + strings.ReplaceAll(policies, " ", `": "", "`) + `": ""}}`
}

func spool(policies string) []byte {
	return []byte(`{"apiVersion": "weaving.example.com/v1", "kind": "Spool", "spec": {}, ` + labelled(policies) + `}`)
}

func TestTheOrderOfMutatingPolicies(t *testing.T) {
	const (
		orNone   = "object.spec.?ply.orValue('none')"
		withDye  = "paramKind: {apiVersion: v1, kind: ConfigMap},"
		paramRef = "paramRef: {%s, parameterNotFoundAction: Deny}"
	)
	target := targetOf(spools, stamper, fmt.Sprintf(noOrphans, fmt.Sprintf(matchTrial, "spools", "judged")),
		dye("madder", "red"), dye("kermes", "red"), dye("woad", "blue"),
		setter{name: "ply", path: "/spec/ply", value: "'two'"},
		setter{name: "twist", path: "/spec/twist", value: "'left'"},
		setter{name: "copy", path: "/spec/copy", value: orNone},
		setter{name: "again", path: "/spec/copy", value: orNone, more: "reinvocationPolicy: IfNeeded,"},
		setter{name: "strict", path: "/spec/copy", value: "object.spec.ply"},
		setter{name: "tolerant", path: "/spec/ply", value: "object.spec.ply", more: "failurePolicy: Ignore,"},
		setter{name: "when", path: "/spec/copy", value: "'yes'",
			more: "matchConditions: [{name: plied, expression: has(object.spec.ply)}],"},
		setter{name: "rare", path: "/spec/rare", value: "string(has(object.spec.twist) && !has(object.spec.ply))"},
		setter{name: "bound", path: "/spec/colour", value: "params.data.colour", more: withDye, bindings: []string{
			fmt.Sprintf(paramRef, "name: madder"), fmt.Sprintf(paramRef, "name: woad"),
		}},
		setter{name: "dyes", path: "/spec/colour", value: "params.data.colour", more: withDye,
			bindings: []string{fmt.Sprintf(paramRef, "selector: {matchLabels: {dye: ''}}")}},
		setter{name: "reds", path: "/spec/colour", value: "params.data.colour", more: withDye,
			bindings: []string{fmt.Sprintf(paramRef, "selector: {matchLabels: {colour: red}}")}},
	)

	rows := []struct{ name, policies, want string }{
		{"one policy", "copy", ""},
		{"two that commute", "ply twist", ""},
		{"two that reinvocation brings to one result", "ply again", ""},
		{"parameters that agree", "reds", ""},
		{"a crash in every order", "twist strict", ""},
		{"an ignored crash in every order", "twist tolerant", ""},
		{"a rejection in every order", "twist copy judged", ""},
		{"a webhook that never answers alike", "ply twist stamped", ""},
		{
			"a stored field", "ply copy",
			`in the order [copy, ply], spec.copy is "none"; in the order [ply, copy], spec.copy is "two"`,
		},
		{"a stored field, beside that webhook", "ply copy stamped", `spec.copy is "two"`},
		{"a match condition", "ply when", "[when, ply], spec.copy is absent"},
		{"the verdict", "ply copy judged", "[copy, ply], the request is rejected; in the order [ply, copy], the re"},
		{"a crash", "ply strict", "[strict, ply], the request is rejected after a crash"},
		{"an ignored crash", "ply tolerant", "[tolerant, ply], the request is accepted after a crash"},
		{"one order of six, and not the reverse", "ply rare twist", `[twist, rare, ply], spec.rare is "true"`},
		{"two bindings", "bound", `[bound with binding bound-1, bound with binding bound-0], spec.colour is "red"`},
		{"several parameters", "dyes", `dyes with parameter woad], spec.colour is "blue"`},
		{"too many to try every order", "ply twist copy reds", "spec.copy is"},
		{"too many, which commute", "ply twist again reds", ""},
	}

	eachEngine(t, func(t *testing.T, engine spec.Engine) {
		target := target
		target.Webhook = &spec.Webhook{Handler: stamp()}
		server := start(t, engine, target)

		for _, row := range rows {
			t.Run(row.name, func(t *testing.T) {
				wantOrder(t, server.Ask(t.Context(), spec.Request{Object: spool(row.policies)}), row.want)
			})
		}

		t.Run("an old object", func(t *testing.T) {
			update := spec.Request{OldObject: spool("ply copy"), Object: spool("none")}
			wantOrder(t, server.Ask(t.Context(), update), "as Spool a is stored beforehand, in the order [copy, ply]")
		})
	})
}

func TestTheOrderOfMutatingPoliciesOnABuiltInKind(t *testing.T) {
	t.Parallel()
	server := start(t, envtest.Engine{}, targetOf(
		setter{resource: "configmaps", name: "ply", path: "/data/ply", value: "'two'"},
		setter{resource: `"*"`, name: "copy", path: "/data/copy", value: "object.data.?ply.orValue('none')"},
	))

	object := `{"apiVersion": "v1", "kind": "ConfigMap", "data": {"a": "b"}, ` + labelled("ply copy") + `}`
	wantOrder(t, server.Ask(t.Context(), spec.Request{Object: []byte(object)}), `[ply, copy], data.copy is "two"`)
}

// wantOrder takes "" for an answer that does not depend on the order.
func wantOrder(t *testing.T, outcome spec.Outcome, want string) {
	t.Helper()
	g := NewWithT(t)

	g.Expect(outcome.Answered()).To(BeTrue(), outcome.Message)
	if want == "" {
		g.Expect(outcome.DependsOnOrder).To(BeEmpty())
	} else {
		g.Expect(outcome.DependsOnOrder).To(ContainSubstring(want))
	}
}
