package hunt_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/inprocess"
)

// loomSchema marks with <name> where a side can add to a field's schema.
const loomSchema = `{openAPIV3Schema: {type: object, required: [spec], <root> properties: {
  status: {type: object, properties: {phase: {type: string, enum: [Idle, Weaving]}, rows: {type: integer}}},
  spec: {type: object, required: [width], properties: {
    width: {<width> type: integer}, height: {<height> type: integer}, locked: {type: boolean},
    motto: {<motto> type: string, maxLength: 200}, pause: {<pause> type: string, maxLength: 40}, wool: {<wool> type: string, maxLength: 40},
    weave: {type: string, enum: [plain, twill, satin]},
    drive: {type: object, properties: {speed: {<speed> type: integer}}},
    tags: {<tags> type: object, maxProperties: 8, additionalProperties: {type: string, maxLength: 40}},
    threads: {<threads> type: array, maxItems: 8, items: {type: object, required: [colour], properties: {
      colour: {type: string, maxLength: 20}, plies: {type: integer}}}}}}}}}`

const loomSeed = `{"apiVersion":"mill.example.com/v1","kind":"Loom","metadata":{"name":"east"},"spec":{"width":4}}`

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
	// judge is a webhook. It returns a refusal, or nothing.
	judge func(loom) string
}

type loom struct {
	Metadata struct{ Name string }
	Spec     struct {
		Width, Height      int64
		Motto, Pause, Wool string
	}
}

func crdRule(rule string) string {
	return fmt.Sprintf("x-kubernetes-validations: [{rule: %q, message: is not allowed}]", rule)
}

func (s side) target(name string) spec.Target {
	schema := loomSchema
	for _, field := range strings.Fields("root width height motto pause wool speed tags threads") {
		added := s.schema[field]
		if added != "" {
			added += ","
		}
		schema = strings.Replace(schema, "<"+field+">", added, 1)
	}
	documents := []string{fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: looms.mill.example.com},
  spec: {group: mill.example.com, scope: Namespaced, names: {kind: Loom, plural: looms}, versions: [
    {name: v1, served: true, storage: true, subresources: {status: {}}, schema: %[1]s},
    {name: v2, served: true, storage: false, subresources: {status: {}}, schema: %[1]s}]}}`, schema), s.more}
	rules := "[{apiGroups: [mill.example.com], " + cmp.Or(s.match, `apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [looms]`) + "}]"
	admission := func(kind, body string) {
		documents = append(documents, "{apiVersion: admissionregistration.k8s.io/v1, kind: "+kind+", metadata: {name: looms}, "+body+"}")
	}
	target := spec.Target{Name: name}
	if s.rule != "" {
		admission("ValidatingAdmissionPolicy", fmt.Sprintf(`spec: {matchConstraints: {matchPolicy: Exact, resourceRules: %s},
  validations: [{expression: %q, message: the loom is refused}], %s}`,
			rules, strings.NewReplacer("$s", "object.spec", "$o", "oldObject.spec").Replace(s.rule), s.policy))
		admission("ValidatingAdmissionPolicyBinding", "spec: {policyName: looms, "+cmp.Or(s.binding, deny)+"}")
	}
	if s.mutation != "" {
		admission("MutatingAdmissionPolicy", fmt.Sprintf(`spec: {matchConstraints: {resourceRules: %s}, reinvocationPolicy: Never,
  mutations: [{patchType: JSONPatch, jsonPatch: {expression: %q}}]}`, rules, strings.ReplaceAll(s.mutation, "$s", "object.spec")))
		admission("MutatingAdmissionPolicyBinding", "spec: {policyName: looms}")
	}
	if s.judge != nil {
		admission("ValidatingWebhookConfiguration", `webhooks: [{name: looms.mill.example.com, admissionReviewVersions: [v1], sideEffects: None,
  clientConfig: {service: {namespace: mill, name: looms}}, rules: `+rules+"}]")
		target.Webhook = &spec.Webhook{Handler: serve(s.judge)}
	}
	target.Manifests = []spec.Manifest{{Data: []byte(strings.Join(documents, "\n---\n"))}}
	return target
}

const deny = "validationActions: [Deny]"

func serve(judge func(loom) string) http.HandlerFunc {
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
		w.Header().Set("Content-Type", "application/json")
		// The caller reports an answer that it did not get.
		_, _ = fmt.Fprintf(w, `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":%q,"allowed":%t,"status":{"message":%s}}}`,
			review.Request.UID, refusal == "", quote(refusal))
	}
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}

func refuseIf(bad bool, format string, args ...any) string {
	if bad {
		return fmt.Sprintf(format, args...)
	}
	return ""
}

func seed(name, body string) spec.Case {
	return spec.Case{Name: name, Request: spec.Request{Object: json.RawMessage(strings.Replace(loomSeed, `{"width":4}`, body, 1))}}
}

func looms(before, after side) *spec.Suite {
	return &spec.Suite{Cases: []spec.Case{seed("plain", `{"width":4}`)}, Targets: []spec.Target{before.target("before"), after.target("after")}}
}

func run(t *testing.T, suite *spec.Suite, tries int) *hunt.Report {
	t.Helper()
	report, err := hunt.Run(t.Context(), suite, inprocess.Engine{}, hunt.Options{Seed: 1, Tries: tries})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// requests returns each finding's request, on a line of its own.
func requests(report *hunt.Report) string {
	var lines []string
	for _, finding := range report.Findings {
		lines = append(lines, casefile.RequestLine(finding.Base, finding.Request))
	}
	return strings.Join(lines, "\n")
}
