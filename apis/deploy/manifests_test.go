package deploy_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// choice is one way to install, in the words of both tools.
type choice struct {
	name       string
	values     string
	components []string

	webhook, certManager, mutating bool
	actions                        string // of the validating bindings; empty if there are none
}

var choices = []choice{
	{name: "CRDs alone", values: "webhook.enabled=false,requireNodePoolDefaults=false"},
	{name: "webhook", values: "webhook.enabled=true", components: []string{"webhook"}, webhook: true},
	{
		name: "webhook and cert-manager", values: "certificate.source=cert-manager",
		components: []string{"webhook", "cert-manager"}, webhook: true, certManager: true,
	},
	{
		name: "webhook and warnings", values: "policies.mode=warn",
		components: []string{"policies-warn", "webhook"}, webhook: true, actions: "[Warn Audit]",
	},
	{
		name: "everything", values: "certificate.source=cert-manager,policies.mode=deny",
		components: []string{"policies", "mutating-policy", "webhook", "cert-manager"},
		webhook:    true, certManager: true, mutating: true, actions: "[Deny]",
	},
	{
		name: "no webhook", values: "webhook.enabled=false,certificate.source=cert-manager,policies.mode=deny",
		components: []string{"policies", "mutating-policy"}, mutating: true, actions: "[Deny]",
	},
}

func eachChoice(t *testing.T, test func(*testing.T, choice, manifests)) {
	for _, c := range choices {
		t.Run("helm/"+c.name, func(t *testing.T) { test(t, c, helm(t, "1.36.0", c.values)) })
		t.Run("kustomize/"+c.name, func(t *testing.T) { test(t, c, kustomize(t, c.components...)) })
	}
}

func TestCopiesAreCurrent(t *testing.T) {
	check(t, prepare())
	if output, err := exec.Command("../../hack/gen-deploy", "--check").CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}

func TestEachChoiceInstallsWhatItSays(t *testing.T) {
	eachChoice(t, func(t *testing.T, c choice, m manifests) {
		want := map[string]int{"CustomResourceDefinition": 3}
		add := func(wanted bool, count int, kinds string) {
			for kind := range strings.FieldsSeq(kinds) {
				if wanted {
					want[kind] = count
				}
			}
		}
		add(c.webhook, 1, "Deployment Service ServiceAccount PodDisruptionBudget")
		add(c.webhook, 1, "MutatingWebhookConfiguration ValidatingWebhookConfiguration")
		add(c.webhook && !c.certManager, 1, "Secret Role RoleBinding ClusterRole ClusterRoleBinding")
		add(c.certManager, 2, "Issuer Certificate")
		add(c.actions != "", 3, "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding")
		add(c.mutating, 1, "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding")

		for _, object := range m {
			want[object.GetKind()]--
		}
		for kind, missing := range want {
			if missing != 0 {
				t.Errorf("got %d of kind %s, want %d", len(m.ofKind(kind)), kind, len(m.ofKind(kind))+missing)
			}
		}

		for _, binding := range m.ofKind("ValidatingAdmissionPolicyBinding", "MutatingAdmissionPolicyBinding") {
			m.named(t, strings.TrimSuffix(binding.GetKind(), "Binding"), text(binding, "spec", "policyName"))
		}
		for _, binding := range m.ofKind("ValidatingAdmissionPolicyBinding") {
			equal(t, "the actions of "+binding.GetName(), text(binding, "spec", "validationActions"), c.actions)
		}

		if c.webhook {
			checkWebhookReferences(t, m)
		}
		if c.certManager {
			checkCertManagerReferences(t, m)
		}
	})
}

func equal(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func checkWebhookReferences(t *testing.T, m manifests) {
	t.Helper()

	namespaced := m.ofKind(
		"Deployment", "Service", "ServiceAccount", "Secret", "Role", "RoleBinding", "Issuer", "Certificate")
	for _, object := range namespaced {
		equal(t, "the namespace of "+object.GetKind(), object.GetNamespace(), namespace)
	}

	pod := m.pod(t)
	m.named(t, "ServiceAccount", pod.Spec.ServiceAccountName)
	for _, registration := range m.registrations() {
		for _, hook := range hooks(t, registration) {
			equal(t, "the namespace that "+hook.Name+" calls", hook.ClientConfig.Service.Namespace, namespace)
			service := typed[corev1.Service](t, m.named(t, "Service", hook.ClientConfig.Service.Name))

			selector := labels.SelectorFromSet(service.Spec.Selector)
			if selector.Empty() || !selector.Matches(labels.Set(pod.Labels)) {
				t.Errorf("the Service selects %v, and the pod has %v", service.Spec.Selector, pod.Labels)
			}

			podPort := pod.Spec.Containers[0].Ports[0].Name
			equal(t, "the port of the Service", service.Spec.Ports[0].TargetPort.String(), podPort)
		}
	}

	for _, role := range m.ofKind("Role", "ClusterRole") {
		for _, rule := range typed[rbacv1.Role](t, role).Rules {
			granted := strings.Join(rule.ResourceNames, " ")
			equal(t, "the objects that the "+role.GetKind()+" grants", granted, pod.Spec.ServiceAccountName)
		}
	}
}

func checkCertManagerReferences(t *testing.T, m manifests) {
	t.Helper()

	pod := m.pod(t).Spec
	for _, registration := range m.registrations() {
		from, name, _ := strings.Cut(registration.GetAnnotations()["cert-manager.io/inject-ca-from"], "/")
		equal(t, "the namespace of the injected CA", from, namespace)
		certificate := m.named(t, "Certificate", name)
		equal(t, "the DNS names", text(certificate, "spec", "dnsNames"), "["+dnsName(t, registration)+"]")
		equal(t, "the mounted Secret", pod.Volumes[0].Secret.SecretName, text(certificate, "spec", "secretName"))

		issuer := m.named(t, "Issuer", text(certificate, "spec", "issuerRef", "name"))
		authority := m.named(t, "Certificate", issuer.GetName())
		authoritySecret := text(authority, "spec", "secretName")
		equal(t, "the Secret of the CA", text(issuer, "spec", "ca", "secretName"), authoritySecret)
		m.named(t, "Issuer", text(authority, "spec", "issuerRef", "name"))
	}

	if mount := pod.Containers[0].VolumeMounts[0]; !slices.Contains(m.args(t), "--cert-dir="+mount.MountPath) {
		t.Errorf("the certificate is at %s, and the arguments are %v", mount.MountPath, m.args(t))
	}
	if token := pod.AutomountServiceAccountToken; token == nil || *token {
		t.Error("the pod mounts a token that it does not need")
	}
}
