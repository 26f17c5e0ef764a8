package envtest

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/envtest/internal/assets"
	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/matrix"
	"github.com/unhook/unhook/spec/report"
)

const (
	onConfigMaps = `matchConstraints: {objectSelector: {matchLabels: {a: b}},
  resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]}`
	manifestOf = `{apiVersion: admissionregistration.k8s.io/v1, kind: %s, metadata: {name: p}, spec: {%s}}`

	labelledConfigMap = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a","labels":{"a":"b"}}}`
)

// A user has only the report's words to go by, so this reads them, and does as they say on a server of its own.
func TestAServerEnforcesAPolicyWithTheFlagsAndTheVersionThatTheMatrixGives(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)

	binaries, err := assets.Find(t.Context(), "", nil)
	g.Expect(err).NotTo(HaveOccurred())

	// The newest kind of policy is the one that needs flags. Either leaves its mark on the answer.
	kind, policy, binding := "MutatingAdmissionPolicy", `reinvocationPolicy: Never, mutations: [{patchType: JSONPatch,
  jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/data', value: {'a': 'enforced'}}]"}}]`, ""
	if binaries.Version.Minor() < 32 {
		kind, policy, binding = "ValidatingAdmissionPolicy",
			`validations: [{expression: "false", message: enforced}]`, "validationActions: [Warn]"
	}
	manifests := []string{
		fmt.Sprintf(manifestOf, kind, onConfigMaps+", "+policy),
		fmt.Sprintf(manifestOf, kind+"Binding", "policyName: p, "+binding),
	}

	advice := adviceOn(t, binaries.Version.String(), manifests)
	after := func(words string) []string {
		if found := regexp.MustCompile(words + `(\S*[^.\s])`).FindStringSubmatch(advice); found != nil {
			return found[1:]
		}
		return nil
	}
	running, err := plane.Start(t.Context(), binaries,
		plane.Options{FeatureGates: after("--feature-gates="), RuntimeConfig: after("--runtime-config=")})
	g.Expect(err).NotTo(HaveOccurred())
	defer func() { g.Expect(running.Stop()).To(Succeed()) }()

	for _, text := range manifests {
		written, err := yaml.YAMLToJSON([]byte(text))
		g.Expect(err).NotTo(HaveOccurred())
		object := jsonval.Object(written)

		for _, apiVersion := range after("rewritten with ") {
			g.Expect((&server{plane: running}).create(t.Context(), written)).To(HaveField("Code", http.StatusNotFound))
			object["apiVersion"] = apiVersion
		}

		head := jsonval.HeadOf(jsonval.Encode(object))
		_, version, _ := strings.Cut(head.APIVersion, "/")
		g.Expect(plane.Create(t.Context(), running, admissionResource(head.Kind, version), &object)).NotTo(BeNil())
	}

	configMaps := plane.ResourceOf(corev1.SchemeGroupVersion, "configmaps", "ConfigMap")
	g.Expect(plane.Await(t.Context(), "the policy's mark", func() (bool, error) {
		response, err := running.Send(t.Context(), admit.Call{Operation: spec.Create, Object: admit.Object{
			Resource: configMaps, Namespace: "default", JSON: []byte(labelledConfigMap),
		}})
		return response.OK() && strings.Contains(fmt.Sprint(string(response.Body), response.Warnings), "enforced"), err
	})).To(Succeed())
}

// adviceOn returns the matrix of one target on one version, as text.
func adviceOn(t *testing.T, kubernetes string, manifests []string) string {
	g := NewWithT(t)

	written := spec.Manifest{Path: "policy.yaml", Data: []byte(strings.Join(manifests, "\n---\n"))}
	request := spec.Request{Object: []byte(labelledConfigMap)}
	suite := &spec.Suite{
		Targets: []spec.Target{{Name: "policy", Manifests: []spec.Manifest{written}}},
		Cases:   []spec.Case{{Name: "a map", Expect: spec.Accepted, Request: request}},
	}

	table, err := matrix.Check(t.Context(), suite, []string{kubernetes}, func(string) spec.Engine { return Engine{} })
	g.Expect(err).NotTo(HaveOccurred())

	var text strings.Builder
	g.Expect(report.WriteMatrix(&text, report.Text, table, report.Options{})).To(Succeed())
	g.Expect(table.Status()).To(Equal(spec.StatusPass), text.String())

	t.Log(text.String())
	return text.String()
}
