package hunt_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/inprocess"
)

// loomSchema marks with <name> where a side can add to a field's schema.
const loomSchema = `{openAPIV3Schema: {type: object, required: [spec], <root> properties: {
  status: {type: object, properties: {phase: {type: string, enum: [Idle, Weaving]}, rows: {type: integer}}},
  spec: {type: object, required: [width], properties: {
    width: {<width> type: integer},
    height: {<height> type: integer},
    locked: {type: boolean},
    motto: {type: string, maxLength: 200},
    pause: {<pause> type: string, maxLength: 40},
    wool: {<wool> type: string, maxLength: 40},
    weave: {type: string, enum: [plain, twill, satin]},
    drive: {type: object, properties: {speed: {<speed> type: integer}}},
    tags: {type: object, maxProperties: 8, additionalProperties: {type: string, maxLength: 40}},
    threads: {type: array, maxItems: 8, items: {type: object, required: [colour], properties: {
      colour: {type: string, maxLength: 20}, plies: {type: integer}}}}}}}}}`

const loomCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: looms.mill.example.com},
  spec: {group: mill.example.com, scope: Namespaced, names: {kind: Loom, plural: looms}, versions: [
    {name: v1, served: true, storage: true, subresources: {status: {}}, schema: %[1]s},
    {name: v2, served: true, storage: false, subresources: {status: {}}, schema: %[1]s}]}}`

// side is one target's way of judging looms.
type side struct {
	// schema adds to the fields that it names.
	schema map[string]string
	// rule is a policy's expression, in which $s is the spec and $o the old one.
	rule string
	// match replaces the operations and resources, and policy and binding add to their specs.
	match, policy, binding string
	// mutation is a list of JSON patches, in CEL.
	mutation string
	// more holds further manifests.
	more string
	// judge is a webhook. It returns a refusal, or nothing. webhook adds to its registration.
	judge   func(loom) string
	webhook string
}

type loom struct {
	Metadata struct{ Name string }
	Spec     struct {
		Width, Height      int64
		Motto, Pause, Wool string
	}
}

const (
	deny   = "validationActions: [Deny]"
	narrow = "$s.width <= 50"
)

// on returns a side's match.
func on(operations, resources string) string {
	return `apiVersions: ["*"], operations: [` + operations + "], resources: [" + resources + "]"
}

// in returns a side that has only an addition to one field's schema.
func in(field, schema string) side { return side{schema: map[string]string{field: schema}} }

func crdRule(rule string) string {
	return fmt.Sprintf("x-kubernetes-validations: [{rule: %q, message: is not allowed}]", rule)
}

func (s side) target(name string) spec.Target {
	target := spec.Target{Name: name}
	documents := []string{s.crd(), s.more}

	if s.rule != "" {
		documents = append(documents, s.validatingPolicy()...)
	}
	if s.mutation != "" {
		documents = append(documents, s.mutatingPolicy()...)
	}
	if s.judge != nil {
		documents = append(documents, s.registration("ValidatingWebhookConfiguration"))
		target.Webhook = &spec.Webhook{Handler: serve(s.judge)}
	}

	target.Manifests = []spec.Manifest{{Data: []byte(strings.Join(documents, "\n---\n"))}}
	return target
}

var schemaMark = regexp.MustCompile(`<\w+>`)

func (s side) crd() string {
	return fmt.Sprintf(loomCRD, schemaMark.ReplaceAllStringFunc(loomSchema, func(mark string) string {
		if added, has := s.schema[strings.Trim(mark, "<>")]; has {
			return added + ","
		}
		return ""
	}))
}

func (s side) resourceRules() string {
	return "[{apiGroups: [mill.example.com], " + cmp.Or(s.match, on("CREATE, UPDATE", "looms")) + "}]"
}

func admission(kind, format string, args ...any) string {
	const head = "{apiVersion: admissionregistration.k8s.io/v1, kind: %s, metadata: {name: looms}, %s}"
	return fmt.Sprintf(head, kind, fmt.Sprintf(format, args...))
}

var expand = strings.NewReplacer("$s", "object.spec", "$o", "oldObject.spec").Replace

func (s side) validatingPolicy() []string {
	const body = `spec: {matchConstraints: {matchPolicy: Exact, resourceRules: %s},
  validations: [{expression: %q, message: the loom is refused}], %s}`

	return []string{
		admission("ValidatingAdmissionPolicy", body, s.resourceRules(), expand(s.rule), s.policy),
		admission("ValidatingAdmissionPolicyBinding", "spec: {policyName: looms, %s}", cmp.Or(s.binding, deny)),
	}
}

func (s side) mutatingPolicy() []string {
	const body = `spec: {matchConstraints: {resourceRules: %s}, reinvocationPolicy: Never,
  mutations: [{patchType: JSONPatch, jsonPatch: {expression: %q}}]}`

	return []string{
		admission("MutatingAdmissionPolicy", body, s.resourceRules(), expand(s.mutation)),
		admission("MutatingAdmissionPolicyBinding", "spec: {policyName: looms}"),
	}
}

func (s side) registration(kind string) string {
	const body = `webhooks: [{name: looms.mill.example.com, admissionReviewVersions: [v1], sideEffects: None,
  clientConfig: {service: {namespace: mill, name: looms}}, rules: %s, %s}]`

	return admission(kind, body, s.resourceRules(), s.webhook)
}

func serve(judge func(loom) string) http.HandlerFunc {
	const answer = `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
  "response": {"uid": %q, "allowed": %t, "status": {"message": %s}}}`

	return func(w http.ResponseWriter, r *http.Request) {
		var review struct {
			Request struct {
				UID    string
				Object loom
			}
		}
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}

		refusal := judge(review.Request.Object)

		// The caller reports an answer that it did not get.
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, answer, review.Request.UID, refusal == "", jsonval.Encode(refusal))
	}
}

func refuseIf(bad bool, format string, args ...any) string {
	if bad {
		return fmt.Sprintf(format, args...)
	}
	return ""
}

// creating returns a case that creates a loom with a spec.
func creating(name, body string) spec.Case {
	const object = `{"apiVersion":"mill.example.com/v1","kind":"Loom","metadata":{"name":"east"},"spec":%s}`
	return spec.Case{Name: name, Request: spec.Request{Object: fmt.Appendf(nil, object, body)}}
}

func looms(before, after side) *spec.Suite {
	return &spec.Suite{
		Cases:   []spec.Case{creating("plain", `{"width":4}`)},
		Targets: []spec.Target{before.target("before"), after.target("after")},
	}
}

func run(t *testing.T, suite *spec.Suite, tries int) *hunt.Report {
	t.Helper()
	return runOn(t, inprocess.Engine{}, suite, tries)
}

func runOn(t *testing.T, engine spec.Engine, suite *spec.Suite, tries int) *hunt.Report {
	t.Helper()

	report, err := hunt.Run(t.Context(), suite, engine, hunt.Options{Seed: 1, Tries: tries})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// requests returns each finding's request, on one line.
func requests(findings []hunt.Finding) []string {
	return lists.Map(findings, func(f hunt.Finding) string { return casefile.RequestLine(f.Base, f.Request) })
}

func anyContains(texts []string, part string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, part) })
}
