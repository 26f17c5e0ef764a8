package enginetest_test

import (
	"encoding/json"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

// edited returns one of the fixture's files, with each pair of texts exchanged.
func edited(t *testing.T, name string, pairs ...string) spec.Manifest {
	text := fixture.Files()[name]
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if !strings.Contains(text, pairs[0]) {
			t.Fatalf("%s lacks %q", name, pairs[0])
		}
		text = strings.Replace(text, pairs[0], pairs[1], 1)
	}
	return spec.Manifest{Path: name, Data: []byte(text)}
}

func TestWhatTheServerRefuses(t *testing.T) {
	crd := edited(t, "crd.yaml")
	eachEngine(t, func(t *testing.T, engine spec.Engine) {
		for want, manifests := range map[string][]spec.Manifest{
			`(?s)^crd.yaml:1: .*estimated rule cost exceeds budget`: {edited(t, "crd.yaml", "{type: integer, default: 3}",
				`{type: array, items: {type: string}, x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a == b))"}]}`)},
			`(?s)^policy.yaml:\d+: .*undeclared reference to 'objekt'.*`:    {crd, edited(t, "policy.yaml", "object.spec.?heat", "objekt.spec.?heat")},
			`^policy.yaml:1: .*unknown field "spec.validation"`:             {crd, edited(t, "policy.yaml", "validations:", "validation:")},
			`^policy.yaml:13: .*validationActions.*Unsupported value: "No"`: {crd, edited(t, "policy.yaml", "[Deny]", `["No"]`)},
		} {
			_, err := engine.Start(t.Context(), spec.Target{Name: "t", Manifests: manifests})
			NewWithT(t).Expect(err).To(And(MatchError(spec.ErrRefused), MatchError(MatchRegexp(want))))
		}
	})
}

func TestAWebhookAtAURL(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine spec.Engine) {
		g, server := NewWithT(t), httptest.NewTLSServer(fixture.Webhook(1300))
		defer server.Close()
		authority := filepath.Join(t.TempDir(), "ca.pem")
		g.Expect(os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600)).To(Succeed())
		suite, err := spec.Load("../fixture/project")
		g.Expect(err).NotTo(HaveOccurred())
		suite.Targets = suite.Targets[:1]
		suite.Targets[0].Webhook = &spec.Webhook{URL: server.URL, CAFile: authority}
		report, err := spec.Run(t.Context(), suite, engine)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(report.Status()).To(Equal(spec.StatusPass), "%+v", report)
	})
}

const (
	mayInspect = `"authorizer.group('pottery.example.com').resource('kilns').namespace('default').check('inspect').allowed()"`
	heatRule   = `"object.spec.?heat.orValue(0) <= 1300"`
	configMap  = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"k":"v"}}`
)

func TestWhatOnlyARealServerRuns(t *testing.T) {
	t.Parallel()
	g, crd := NewWithT(t), edited(t, "crd.yaml")
	for want, target := range map[string]spec.Target{
		"the authorizer":      {Manifests: []spec.Manifest{crd, edited(t, "policy.yaml", heatRule, mayInspect)}},
		"built-in kind Node":  {Manifests: []spec.Manifest{crd, edited(t, "policy.yaml", "spec:\n", "spec:\n  paramKind: {apiVersion: v1, kind: Node}\n")}},
		"conversion webhooks": {Manifests: []spec.Manifest{edited(t, "crd.yaml", "  scope:", "  conversion: {strategy: Webhook}\n  scope:")}},
		"$(KUBECONFIG)":       {Manifests: []spec.Manifest{crd, edited(t, "webhook.yaml")}, Webhook: &spec.Webhook{Command: []string{"true", "$(KUBECONFIG)"}}},
	} {
		_, err := inprocess.Engine{}.Start(t.Context(), target)
		g.Expect(err).To(MatchError(And(ContainSubstring(want), ContainSubstring("--engine envtest"))))
	}
	// The word alone, in a text, is no use of it.
	library, err := inprocess.Engine{}.Start(t.Context(), spec.Target{Manifests: []spec.Manifest{crd, edited(t, "policy.yaml", heatRule, `"'authorizer' != ''"`)}})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(library.Ask(t.Context(), spec.Request{Object: []byte(configMap)})).To(And(HaveField("Verdict", spec.Errored), HaveField("Message", ContainSubstring("built-in kinds, such as ConfigMap"))))
	g.Expect(library.Close()).To(Succeed())

	library, err = inprocess.Engine{}.Start(t.Context(), spec.Target{
		Manifests: []spec.Manifest{crd, edited(t, "webhook.yaml", "Validating", "Mutating", "[pottery.example.com]", `["*"]`, "[kilns]", `["*"]`)},
		Webhook:   &spec.Webhook{Handler: fixture.Webhook(1300)},
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(library.Ask(t.Context(), spec.Request{Given: []json.RawMessage{[]byte(configMap)}})).To(HaveField("Message", ContainSubstring("may change a given ConfigMap")))
	g.Expect(library.Close()).To(Succeed())

	server, err := envtest.Engine{}.Start(t.Context(), spec.Target{Manifests: []spec.Manifest{crd, edited(t, "policy.yaml", heatRule, mayInspect)}})
	g.Expect(err).NotTo(HaveOccurred())
	defer func() { g.Expect(server.Close()).To(Succeed()) }()
	request := spec.Request{Object: []byte(`{"apiVersion":"pottery.example.com/v1","kind":"Kiln","metadata":{"name":"a"},"spec":{"fuel":"gas"}}`), User: &spec.User{Name: "ann"}}
	permitted := request
	permitted.Given = append(permitted.Given,
		[]byte(`{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"Role","metadata":{"name":"r"},"rules":[{"apiGroups":["pottery.example.com"],"resources":["kilns"],"verbs":["inspect"]}]}`),
		[]byte(`{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"RoleBinding","metadata":{"name":"r"},"roleRef":{"kind":"Role","name":"r"},"subjects":[{"kind":"User","name":"ann"}]}`))
	for range 3 {
		g.Expect(server.Ask(t.Context(), permitted)).To(HaveField("Verdict", spec.Accepted))
		g.Expect(server.Ask(t.Context(), request)).To(HaveField("Layer", spec.LayerPolicy))
	}
	const namespace = `{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"yard"}}`
	inYard := spec.Request{Object: []byte(strings.Replace(configMap, `"name"`, `"namespace":"yard","name"`, 1))}
	inYard.Given = append(inYard.Given, []byte(`{"apiVersion":"v1","kind":"Service","metadata":{"name":"s"},"spec":{"clusterIP":"192.0.2.1","ports":[{"port":80}]}}`))
	for _, each := range []spec.Request{inYard, {Object: []byte(namespace)}, inYard} {
		g.Expect(server.Ask(t.Context(), each)).To(HaveField("Verdict", spec.Accepted))
	}
	immutable := strings.Replace(configMap, `"data"`, `"immutable":true,"data"`, 1)
	g.Expect(server.Ask(t.Context(), spec.Request{OldObject: []byte(immutable), Object: []byte(strings.Replace(immutable, `"v"}`, `"w"}`, 1))})).To(HaveField("Layer", spec.LayerSchema))
	g.Expect(server.Ask(t.Context(), spec.Request{Object: []byte(configMap)})).To(HaveField("Verdict", spec.Accepted))
}
