package deploy_test

import (
	"context"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	controlplane "sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/unhook/unhook/envtest"
)

// cluster is a real API server, and the webhook program built to run beside it.
type cluster struct {
	client.Client
	config  *rest.Config
	program string
}

func TestOnARealServer(t *testing.T) {
	c := startCluster(t)
	t.Run("every built-in object is accepted", c.testObjectsAreAccepted)
	t.Run("self-managed certificate from helm", func(t *testing.T) {
		c.testSelfManaged(t, helm(t, "1.34.0", "certificate.duration=20s,certificate.renewBefore=17s"))
	})

	t.Run("self-managed certificate from kustomize", func(t *testing.T) {
		c.testSelfManaged(t, kustomize(t, "webhook"), "--cert-duration=20s", "--cert-renew-before=17s")
	})

	t.Run("certificate from a folder", func(t *testing.T) {
		c.testFolder(t, helm(t, "1.34.0", "certificate.source=cert-manager"))
	})
}

func startCluster(t *testing.T) *cluster {
	t.Helper()

	log.SetLogger(logr.Discard())

	c := &cluster{program: buildWebhook(t), config: startServer(t)}

	var err error
	c.Client, err = client.New(c.config, client.Options{FieldValidation: "Strict", FieldOwner: "test"})
	check(t, err)
	check(t, c.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: namespace, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}))

	return c
}

func buildWebhook(t *testing.T) string {
	t.Helper()

	program := filepath.Join(t.TempDir(), "webhook")
	output, err := exec.Command("go", "build", "-ldflags=-s", "-o", program, "../cmd/webhook").CombinedOutput()
	if err != nil {
		t.Fatalf("building the webhook: %v\n%s", err, output)
	}

	return program
}

func startServer(t *testing.T) *rest.Config {
	t.Helper()

	binaries, err := envtest.Binaries(t.Context(), "1.34")
	check(t, err)

	plane := &controlplane.Environment{
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 3 * time.Minute,
		ControlPlaneStopTimeout:  time.Minute,
	}

	plane.ControlPlane.Etcd = &controlplane.Etcd{Path: filepath.Join(binaries, "etcd")}
	server := plane.ControlPlane.GetAPIServer()
	server.Path = filepath.Join(binaries, "kube-apiserver")
	server.Configure().
		Append("feature-gates", "MutatingAdmissionPolicy=true").
		Append("runtime-config", "admissionregistration.k8s.io/v1beta1=true")

	config, err := plane.Start()
	check(t, err)
	t.Cleanup(func() { check(t, plane.Stop()) })

	return config
}

func (c *cluster) testObjectsAreAccepted(t *testing.T) {
	seen := map[string]bool{}
	eachChoice(t, func(t *testing.T, choice choice, m manifests) {
		for _, object := range m {
			kind := object.GroupVersionKind()
			encoded, err := json.Marshal(object)
			check(t, err)
			if kind.Group == "cert-manager.io" || seen[string(encoded)] {
				continue
			}
			seen[string(encoded)] = true

			_, err = c.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
			if meta.IsNoMatchError(err) && strings.HasPrefix(kind.Kind, "MutatingAdmissionPolicy") {
				object.SetAPIVersion(kind.Group + "/v1beta1")
			}
			if err := c.Create(t.Context(), object.DeepCopy(), client.DryRunAll); err != nil {
				t.Errorf("%s %s: %v", kind.Kind, object.GetName(), err)
			}
		}
		if choice.webhook {
			c.checkPodIsRestricted(t, m.pod(t).Spec)
		}
	})
}

func (c *cluster) checkPodIsRestricted(t *testing.T, spec corev1.PodSpec) {
	t.Helper()

	create := func() error {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "webhook", Namespace: namespace}, Spec: spec}
		return c.Create(t.Context(), pod, client.DryRunAll)
	}

	check(t, create())

	spec.SecurityContext = nil
	if err := create(); err == nil || !strings.Contains(err.Error(), "runAsNonRoot") {
		t.Errorf("got %v for a pod that may be root, so the namespace is not restricted", err)
	}
}

// install creates the manifests for the length of the test. No pod runs here, so
// the Service leads to this machine and the registrations to port.
func (c *cluster) install(t *testing.T, m manifests, port int, authority []byte) {
	t.Helper()

	for _, object := range m {
		object = object.DeepCopy()
		switch kind := object.GroupVersionKind(); {
		case kind.Group == "cert-manager.io":
			continue
		case kind.Kind == "CustomResourceDefinition":
			// Without their rules, a refusal can only be the webhook's.
			dropRules(object.Object)
			check(t, client.IgnoreAlreadyExists(c.Create(t.Context(), object)))
			continue
		case kind.Kind == "Service":
			object.Object["spec"] = map[string]any{"type": "ExternalName", "externalName": "localhost"}
		case strings.HasSuffix(kind.Kind, "WebhookConfiguration"):
			for _, hook := range object.Object["webhooks"].([]any) {
				config := hook.(map[string]any)["clientConfig"].(map[string]any)
				config["caBundle"] = authority
				check(t, unstructured.SetNestedField(config, int64(port), "service", "port"))
			}
		}

		check(t, c.Create(t.Context(), object))
		t.Cleanup(func() { check(t, c.Delete(context.Background(), object)) })
	}
}

func dropRules(value any) {
	switch value := value.(type) {
	case map[string]any:
		delete(value, "x-kubernetes-validations")
		for _, member := range value {
			dropRules(member)
		}
	case []any:
		for _, item := range value {
			dropRules(item)
		}
	}
}

// kubeconfig returns a file with the rights of a service account, and no others.
func (c *cluster) kubeconfig(t *testing.T, account string) string {
	t.Helper()

	token := &authenticationv1.TokenRequest{}
	owner := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: account, Namespace: namespace}}
	check(t, c.SubResource("token").Create(t.Context(), owner, token))

	server := &clientcmdapi.Cluster{Server: c.config.Host, CertificateAuthorityData: c.config.CAData}
	path := filepath.Join(t.TempDir(), "kubeconfig")
	check(t, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"test": server},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"test": {Token: token.Status.Token}},
		Contexts:       map[string]*clientcmdapi.Context{"test": {Cluster: "test", AuthInfo: "test"}},
		CurrentContext: "test",
	}, path))

	return path
}
