package envtest_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/internal/builtin"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
)

const podRegistration = `
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: pods}
webhooks:
  - name: pods.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {namespace: default, name: pods}}
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods, pods/status]}]
`

// patchAsTold is a webhook that warns of each volume, and applies the JSON Patch in a Pod's annotation.
func patchAsTold(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	var pod struct {
		Metadata struct{ Annotations struct{ Patch string } }
		Spec     struct{ Volumes []struct{ Name string } }
	}
	if json.NewDecoder(r.Body).Decode(&review) != nil || json.Unmarshal(review.Request.Object.Raw, &pod) != nil {
		http.Error(w, "no review of a Pod", http.StatusBadRequest)
		return
	}

	response := &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
	for _, volume := range pod.Spec.Volumes {
		response.Warnings = append(response.Warnings, "it has "+volume.Name)
	}
	if patch := pod.Metadata.Annotations.Patch; patch != "" {
		response.Patch, response.PatchType = []byte(patch), new(admissionv1.PatchTypeJSONPatch)
	}
	_ = json.NewEncoder(w).Encode(admissionv1.AdmissionReview{TypeMeta: review.TypeMeta, Response: response})
}

// cluster is a running target whose webhook is patchAsTold.
type cluster struct{ spec.Server }

func TestBuiltInKinds(t *testing.T) {
	t.Parallel()

	for _, kubernetes := range []string{"1.23", "1.25", "1.34"} {
		t.Run(kubernetes, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)

			server, err := envtest.Engine{Kubernetes: kubernetes}.Start(t.Context(), spec.Target{
				Name: "webhook", Manifests: []spec.Manifest{{Path: "pods.yaml", Data: []byte(podRegistration)}},
				Webhook: &spec.Webhook{Handler: http.HandlerFunc(patchAsTold)},
			})
			g.Expect(err).NotTo(HaveOccurred())
			defer func() { g.Expect(server.Close()).To(Succeed()) }()

			c := cluster{server}
			t.Run("a Service has the same address and port everywhere", c.testService)
			t.Run("a new Pod gets a token", c.testToken)
			t.Run("an update keeps the token", c.testPodUpdate)
			t.Run("a Pod of an earlier recording is brought up to date", c.testUpgrade)
			t.Run("what a plugin reads is there for one case", c.testPlugins)
			t.Run("a default ServiceAccount can be the subject", c.testAccountUnderTest)
			t.Run("the built-in roles have their rules", c.testAggregatedRoles)
			if kubernetes == "1.34" {
				t.Run("only the server's clock is masked", c.testClock)
			}
		})
	}
}

func object(format string, arguments ...any) json.RawMessage {
	raw, err := yaml.YAMLToJSON(fmt.Appendf(nil, format, arguments...))
	if err != nil {
		panic(err)
	}
	return raw
}

// pod returns one with more members in its metadata and its spec.
func pod(metadata, spec string) json.RawMessage {
	return object(`{apiVersion: v1, kind: Pod, metadata: {name: a, %s}, spec: {containers: [{name: a, image: a}], %s}}`,
		metadata, spec)
}

// stored makes a request that must be accepted, and returns a field of the result as JSON.
func (c cluster) stored(t *testing.T, field string, request spec.Request) string {
	t.Helper()

	outcome := c.Ask(t.Context(), request)
	NewWithT(t).Expect(outcome.Verdict).To(Equal(spec.Accepted), outcome.Message)
	return string(jsonval.Encode(jsonval.Get(jsonval.Object(outcome.Stored), jsonval.ParsePath(field))))
}

func create(object json.RawMessage, given ...json.RawMessage) spec.Request {
	return spec.Request{Object: object, Given: given}
}

const tokenVolume = `"kube-api-access-xxxxx"`

func (c cluster) testService(t *testing.T) {
	g := NewWithT(t)
	const service = `{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {type: NodePort, ports: [{port: 80}]}}`
	request := create(object(service, "a"), object(service, "b"))

	g.Expect(c.stored(t, "spec.clusterIP", create(object(service, "a")))).To(Equal(`"10.0.0.0"`))
	g.Expect(c.stored(t, "spec.clusterIP", request)).To(Equal(`"10.0.0.0"`))
	g.Expect(c.stored(t, "spec.ports[0].nodePort", request)).To(Equal("32769"))
}

func (c cluster) testToken(t *testing.T) {
	g := NewWithT(t)

	outcome := c.Ask(t.Context(), create(pod("", "")))
	g.Expect(outcome.Warnings).To(ConsistOf("it has kube-api-access-xxxxx"))

	givenNamespace := object(`{apiVersion: v1, kind: Namespace, metadata: {name: given}}`)
	for _, request := range []spec.Request{
		create(pod("namespace: missing", "")),
		create(pod("namespace: kube-system", "")),
		create(pod("namespace: given", ""), givenNamespace),
		create(pod("namespace: given", "")),
		create(pod("", "serviceAccountName: missing")),
	} {
		g.Expect(c.stored(t, "spec.containers[0].volumeMounts[0].name", request)).To(Equal(tokenVolume))
	}

	const rename = `annotations: {patch: '[{"op": "add", "path": "/spec/serviceAccountName", "value": "other"}]'}`
	g.Expect(c.Ask(t.Context(), create(pod(rename, ""))).Message).To(HaveSuffix("to the case's `given`"))

	named := create(pod("", "volumes: [{name: kube-api-access-b7z2q, emptyDir: {}}]"))
	g.Expect(c.stored(t, "spec.containers[0].volumeMounts[0].name", named)).To(Equal(`"kube-api-access-b7z2q"`))
}

func (c cluster) testPodUpdate(t *testing.T) {
	g := NewWithT(t)
	const volumes = "volumes: [{name: own, emptyDir: {}}]"

	relabel := spec.Request{OldObject: pod("", volumes), Object: pod("labels: {a: b}", volumes)}
	g.Expect(c.stored(t, "spec.volumes[1].name", relabel)).To(Equal(tokenVolume))

	relabel.Legacy = true
	g.Expect(c.stored(t, "spec.volumes[1]", relabel)).To(BeEmpty())

	rehome := spec.Request{OldObject: pod("", "serviceAccountName: own"), Object: pod("", "")}
	g.Expect(c.Ask(t.Context(), rehome).Verdict).To(Equal(spec.Rejected))
}

// A Pod that asks for no token is what a server without the plugin gave, but for its account.
func (c cluster) testUpgrade(t *testing.T) {
	g := NewWithT(t)
	const volumes = "volumes: [{name: own, emptyDir: {}}]"
	const inject = `annotations: {patch: '[
  {"op": "add", "path": "/spec/volumes/-", "value": {"name": "logs", "emptyDir": {}}},
  {"op": "add", "path": "/spec/containers/-", "value":
    {"name": "b", "image": "b", "volumeMounts": [{"name": "logs", "mountPath": "/logs"}]}}]'}`

	tokenless := c.Ask(t.Context(), create(pod(inject, volumes+", automountServiceAccountToken: false")))
	earlier, err := jsonval.Merge(tokenless.Stored,
		object(`{spec: {automountServiceAccountToken: null, serviceAccountName: null, serviceAccount: null}}`))
	g.Expect(err).NotTo(HaveOccurred())

	sent := pod(inject, volumes)
	g.Expect(builtin.Upgrade(earlier, sent, nil, false)).To(MatchJSON(c.Ask(t.Context(), create(sent)).Stored))
}

func (c cluster) testPlugins(t *testing.T) {
	g := NewWithT(t)

	for _, test := range []struct{ given, field, with, without string }{
		{
			`{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}, automountServiceAccountToken: false}`,
			"spec.volumes[0].name", "", tokenVolume,
		},
		{
			`{apiVersion: v1, kind: LimitRange, metadata: {name: a},
  spec: {limits: [{type: Container, max: {cpu: 2}}]}}`,
			"spec.containers[0].resources.limits.cpu", `"2"`, "",
		},
		{
			`{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a},
  value: 7, globalDefault: true}`,
			"spec.priority", "7", "0",
		},
	} {
		for range 5 {
			g.Expect(c.stored(t, test.field, create(pod("", ""), object("%s", test.given)))).To(Equal(test.with))
			g.Expect(c.stored(t, test.field, create(pod("", "")))).To(Equal(test.without))
		}
	}
}

func (c cluster) testAccountUnderTest(t *testing.T) {
	g := NewWithT(t)
	account := object(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}`)

	g.Expect(c.stored(t, "metadata.name", create(account))).To(Equal(`"default"`))
	g.Expect(c.stored(t, "metadata.name", spec.Request{OldObject: account, Object: account})).To(Equal(`"default"`))
	g.Expect(c.stored(t, "spec.serviceAccountName", create(pod("", "")))).To(Equal(`"default"`))

	token := spec.Request{Operation: spec.Create, Subresource: "token", OldObject: account}
	g.Expect(c.stored(t, "spec.audiences", token)).To(Equal(`["https://kubernetes.default.svc.cluster.local"]`))
}

func (c cluster) testAggregatedRoles(t *testing.T) {
	g := NewWithT(t)

	const binding = `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %s}, subjects: [{kind: User, name: ada}]}`
	const review = `{apiVersion: authorization.k8s.io/v1, kind: SubjectAccessReview,
  spec: {user: ada, resourceAttributes: {namespace: default, verb: %s, resource: %s}}}`
	extension := object(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole,
  metadata: {name: a, labels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}},
  rules: [{apiGroups: [""], resources: [kilns], verbs: [get]}]}`)

	may := func(role, verb, resource string, given ...json.RawMessage) string {
		given = append(given, object(binding, role))
		return c.stored(t, "status.allowed", create(object(review, verb, resource), given...))
	}
	g.Expect(may("admin", "get", "pods")).To(Equal("true"))
	g.Expect(may("view", "delete", "pods")).To(Equal("false"))
	g.Expect(may("admin", "get", "kilns", extension)).To(Equal("true"))
	g.Expect(may("admin", "get", "kilns")).To(Equal("false"))
}

func (c cluster) testClock(t *testing.T) {
	g := NewWithT(t)
	const field, gate = "status.conditions[0].lastTransitionTime", "schedulingGates: [{name: wait}]"

	g.Expect(c.stored(t, field, create(pod("", gate)))).To(Equal(`"<now>"`))
	g.Expect(c.stored(t, field, spec.Request{OldObject: pod("", gate), Object: pod("", gate)})).To(Equal(`"<now>"`))

	volume := object(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: a},
  spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /a}}}`)
	g.Expect(c.stored(t, "status.lastPhaseTransitionTime", create(volume))).To(Equal(`"<now>"`))

	api := object(`{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.example.com},
  spec: {group: example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1}}`)
	g.Expect(c.stored(t, field, create(api))).To(Equal(`"<now>"`))

	// Neither the case's time nor a webhook's is the server's.
	status := func(metadata string) spec.Request {
		next, err := jsonval.Merge(pod(metadata, ""), object(
			`{status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2024-05-06T07:08:09Z"}]}}`))
		g.Expect(err).NotTo(HaveOccurred())
		return spec.Request{Subresource: "status", OldObject: pod("", ""), Object: next}
	}
	const backdate = `annotations: {patch: '[{"op": "replace", ` +
		`"path": "/status/conditions/0/lastTransitionTime", "value": "\u0032021-01-01T00:00:00Z"}]'}`

	g.Expect(c.stored(t, field, status(""))).To(Equal(`"2024-05-06T07:08:09Z"`))
	g.Expect(c.stored(t, field, status(backdate))).To(Equal(`"2021-01-01T00:00:00Z"`))
}
