package enginetest_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

// These tests are of what a real server runs, and the in-process engine must refuse.

const (
	heatRule   = `"object.spec.?heat.orValue(0) <= 1300"`
	mayInspect = `"authorizer.group('pottery.example.com').resource('kilns').namespace('default')` +
		`.check('inspect').allowed()"`
)

// core returns an object of the core group, with the members in body.
func core(kind, body string) json.RawMessage {
	return []byte(`{"apiVersion":"v1","kind":"` + kind + `",` + body + `}`)
}

var configMap = core("ConfigMap", `"metadata":{"name":"a"},"data":{"k":"v"}`)

// start runs a target until the test ends.
func start(t *testing.T, engine spec.Engine, target spec.Target) spec.Server {
	t.Helper()
	g := NewWithT(t)

	server, err := engine.Start(t.Context(), target)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(server.Close()).To(Succeed()) })
	return server
}

func TestTargetsThatNeedARealServer(t *testing.T) {
	t.Parallel()

	for want, target := range map[string]spec.Target{
		"the authorizer": {Manifests: withPolicy(t, heatRule, mayInspect)},
		"built-in kind Node": {
			Manifests: withPolicy(t, "spec:\n", "spec:\n  paramKind: {apiVersion: v1, kind: Node}\n"),
		},
		"conversion webhooks": {Manifests: []spec.Manifest{
			edited(t, "crd.yaml", "  scope:", "  conversion: {strategy: Webhook}\n  scope:"),
		}},
		"$(KUBECONFIG)": {
			Manifests: []spec.Manifest{edited(t, "crd.yaml"), edited(t, "webhook.yaml")},
			Webhook:   &spec.Webhook{Command: []string{"true", "$(KUBECONFIG)"}},
		},
	} {
		t.Run(want, func(t *testing.T) {
			_, err := inprocess.Engine{}.Start(t.Context(), target)
			NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring(want), ContainSubstring("--engine envtest"))))
		})
	}
}

func TestRequestsThatNeedARealServer(t *testing.T) {
	t.Parallel()

	t.Run("a built-in kind", func(t *testing.T) {
		// The target starts, since the word alone, in a text, is no use of the authorizer.
		server := start(t, inprocess.Engine{}, spec.Target{Manifests: withPolicy(t, heatRule, `"'authorizer' != ''"`)})

		NewWithT(t).Expect(server.Ask(t.Context(), spec.Request{Object: configMap})).To(And(
			HaveField("Verdict", spec.Errored),
			HaveField("Message", ContainSubstring("built-in kinds, such as ConfigMap"))))
	})

	t.Run("a given built-in kind that a webhook may change", func(t *testing.T) {
		onAll := edited(t, "webhook.yaml",
			"Validating", "Mutating", "[pottery.example.com]", `["*"]`, "[kilns]", `["*"]`)
		server := start(t, inprocess.Engine{}, spec.Target{
			Manifests: []spec.Manifest{edited(t, "crd.yaml"), onAll},
			Webhook:   &spec.Webhook{Handler: fixture.Webhook(1300)},
		})

		NewWithT(t).Expect(server.Ask(t.Context(), spec.Request{Given: []json.RawMessage{configMap}})).To(And(
			HaveField("Verdict", spec.Errored),
			HaveField("Message", ContainSubstring("may change a given ConfigMap"))))
	})
}

func TestWhatOnlyARealServerRuns(t *testing.T) {
	t.Parallel()
	server := start(t, envtest.Engine{}, spec.Target{Manifests: withPolicy(t, heatRule, mayInspect)})
	accepted := HaveField("Verdict", spec.Accepted)

	t.Run("a given role counts, and then does not", func(t *testing.T) {
		const rbac = `"apiVersion":"rbac.authorization.k8s.io/v1","metadata":{"name":"r"}`
		g := NewWithT(t)
		request := spec.Request{User: &spec.User{Name: "ann"}, Object: []byte(
			`{"apiVersion":"pottery.example.com/v1","kind":"Kiln","metadata":{"name":"a"},"spec":{"fuel":"gas"}}`)}

		permitted := request
		permitted.Given = []json.RawMessage{
			[]byte(`{` + rbac + `,"kind":"Role",
				"rules":[{"apiGroups":["pottery.example.com"],"resources":["kilns"],"verbs":["inspect"]}]}`),
			[]byte(`{` + rbac + `,"kind":"RoleBinding",
				"roleRef":{"kind":"Role","name":"r"},"subjects":[{"kind":"User","name":"ann"}]}`),
		}

		for range 3 {
			g.Expect(server.Ask(t.Context(), permitted)).To(accepted)
			g.Expect(server.Ask(t.Context(), request)).To(HaveField("Layer", spec.LayerPolicy))
		}
	})

	t.Run("a namespace that was made for one case can be created by the next", func(t *testing.T) {
		inYard := spec.Request{Object: core("ConfigMap", `"metadata":{"name":"a","namespace":"yard"}`)}
		yard := spec.Request{Object: core("Namespace", `"metadata":{"name":"yard"}`)}

		for _, request := range []spec.Request{inYard, yard, inYard} {
			NewWithT(t).Expect(server.Ask(t.Context(), request)).To(accepted)
		}
	})

	t.Run("a given Service has another cluster's address", func(t *testing.T) {
		service := core("Service", `"metadata":{"name":"s"},"spec":{"clusterIP":"192.0.2.1","ports":[{"port":80}]}`)
		request := spec.Request{Object: configMap, Given: []json.RawMessage{service}}

		NewWithT(t).Expect(server.Ask(t.Context(), request)).To(accepted)
	})

	t.Run("a given object that the server's own plugin forbids is stored", func(t *testing.T) {
		g := NewWithT(t)
		strict := core("Namespace",
			`"metadata":{"name":"vault","labels":{"pod-security.kubernetes.io/enforce":"restricted"}}`)
		pod := core("Pod",
			`"metadata":{"name":"p","namespace":"vault"},"spec":{"containers":[{"name":"c","image":"i"}]}`)

		forbidden := server.Ask(t.Context(), spec.Request{Object: pod, Given: []json.RawMessage{strict}})
		g.Expect(forbidden.Message).To(ContainSubstring("violates PodSecurity"))

		given := spec.Request{Object: configMap, Given: []json.RawMessage{pod, strict}}
		g.Expect(server.Ask(t.Context(), given)).To(accepted)
	})

	t.Run("a built-in kind is updated, and then is gone", func(t *testing.T) {
		g := NewWithT(t)
		update := spec.Request{
			OldObject: core("ConfigMap", `"metadata":{"name":"a"},"immutable":true,"data":{"k":"v"}`),
			Object:    core("ConfigMap", `"metadata":{"name":"a"},"immutable":true,"data":{"k":"w"}`),
		}

		g.Expect(server.Ask(t.Context(), update)).To(HaveField("Layer", spec.LayerSchema))
		g.Expect(server.Ask(t.Context(), spec.Request{Object: configMap})).To(accepted)
	})

	t.Run("an unknown kind is the case's fault", func(t *testing.T) {
		for _, apiVersion := range []string{"v1", "apps", "apps/v9", "a/b/c"} {
			object := []byte(`{"apiVersion":"` + apiVersion + `","kind":"Oven","metadata":{"name":"a"}}`)

			NewWithT(t).Expect(server.Ask(t.Context(), spec.Request{Object: object})).To(And(
				HaveField("Fault", spec.FaultCase), HaveField("Message", ContainSubstring("does not serve"))))
		}
	})
}

func TestALegacyObjectNeedsANameThatARequestCanAddress(t *testing.T) {
	t.Parallel()
	server := start(t, inprocess.Engine{}, spec.Target{Manifests: []spec.Manifest{edited(t, "crd.yaml")}})

	for _, name := range []string{"north/a", "north/status", ".."} {
		kiln := []byte(`{"apiVersion":"pottery.example.com/v1","kind":"Kiln","metadata":{"name":"` + name + `"}}`)

		NewWithT(t).Expect(server.Ask(t.Context(), spec.Request{OldObject: kiln, Object: kiln, Legacy: true})).To(And(
			HaveField("Fault", spec.FaultCase),
			HaveField("Message", ContainSubstring("no stored object can be named"))))
	}
}
