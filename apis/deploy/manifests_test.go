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
		add(c.webhook, 1, "Deployment Service ServiceAccount PodDisruptionBudget MutatingWebhookConfiguration ValidatingWebhookConfiguration")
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
	for _, object := range m.ofKind("Deployment", "Service", "ServiceAccount", "Secret", "Role", "RoleBinding", "Issuer", "Certificate") {
		equal(t, "the namespace of "+object.GetKind(), object.GetNamespace(), namespace)
	}
	pod := m.pod(t)
	m.named(t, "ServiceAccount", pod.Spec.ServiceAccountName)
	for _, registration := range m.registrations() {
		for _, hook := range hooks(t, registration) {
			equal(t, "the namespace that "+hook.Name+" calls", hook.ClientConfig.Service.Namespace, namespace)
			service := typed[corev1.Service](t, m.named(t, "Service", hook.ClientConfig.Service.Name))
			if len(service.Spec.Selector) == 0 || !labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(pod.Labels)) {
				t.Errorf("the Service selects %v, and the pod has %v", service.Spec.Selector, pod.Labels)
			}
			equal(t, "the port of the Service", service.Spec.Ports[0].TargetPort.String(), pod.Spec.Containers[0].Ports[0].Name)
		}
	}
	for _, role := range m.ofKind("Role", "ClusterRole") {
		for _, rule := range typed[rbacv1.Role](t, role).Rules {
			equal(t, "the objects that the "+role.GetKind()+" grants", strings.Join(rule.ResourceNames, " "), pod.Spec.ServiceAccountName)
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
		service := hooks(t, registration)[0].ClientConfig.Service
		equal(t, "the DNS names", text(certificate, "spec", "dnsNames"), "["+service.Name+"."+service.Namespace+".svc]")
		equal(t, "the mounted Secret", pod.Volumes[0].Secret.SecretName, text(certificate, "spec", "secretName"))

		issuer := m.named(t, "Issuer", text(certificate, "spec", "issuerRef", "name"))
		authority := m.named(t, "Certificate", issuer.GetName())
		equal(t, "the Secret of the CA", text(issuer, "spec", "ca", "secretName"), text(authority, "spec", "secretName"))
		m.named(t, "Issuer", text(authority, "spec", "issuerRef", "name"))
	}
	if mount := pod.Containers[0].VolumeMounts[0]; !slices.Contains(m.args(t), "--cert-dir="+mount.MountPath) {
		t.Errorf("the certificate is at %s, and the arguments are %v", mount.MountPath, m.args(t))
	}
	if token := pod.AutomountServiceAccountToken; token == nil || *token {
		t.Error("the pod mounts a token that it does not need")
	}
}

func TestChartFollowsTheClusterVersion(t *testing.T) {
	for _, test := range []struct{ kubernetes, values, mutating string }{
		{"1.30.0", "policies.mode=deny", ""},
		{"1.33.5", "policies.mode=deny,policies.mutatingBeta=true", ""},
		{"1.35.0", "policies.mode=deny", ""},
		{"1.34.0", "policies.mode=deny,policies.mutatingBeta=true,webhook.enabled=false", "admissionregistration.k8s.io/v1beta1"},
		{"v1.36.0-eks-1a2b3c", "policies.mode=deny,policies.mutatingBeta=true,webhook.enabled=false", "admissionregistration.k8s.io/v1"},
	} {
		t.Run(test.kubernetes, func(t *testing.T) {
			var versions []string
			for _, object := range helm(t, test.kubernetes, test.values).ofKind("MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding") {
				versions = append(versions, object.GetAPIVersion())
			}
			equal(t, "the version of the mutating policy", strings.Join(slices.Compact(versions), " "), test.mutating)
		})
	}
}

func TestChartRefuses(t *testing.T) {
	for _, test := range []struct{ name, kubernetes, values, want string }{
		{"a cluster too old for the CRDs", "1.29.9", "webhook.enabled=true", ">=1.30"},
		{"no webhook and no policies", "1.36.0", "webhook.enabled=false", "set policies.mode=deny"},
		{"no webhook and policies that only warn", "1.36.0", "webhook.enabled=false,policies.mode=warn", "set policies.mode=deny"},
		{"no webhook and no mutating policy", "1.35.0", "webhook.enabled=false,policies.mode=deny", "use Kubernetes 1.36 or later, not v1.35.0"},
		{"a misspelt key", "1.36.0", "webhook.enable=false", "'enable'"},
		{"an unknown mode", "1.36.0", "policies.mode=Deny", "/policies/mode"},
		{"an issuer that nothing would use", "1.36.0", "certificate.issuerRef.name=corp", "set certificate.source=cert-manager"},
		{"a renewal that is always due", "1.36.0", "certificate.duration=1h30m,certificate.renewBefore=90m", "must be shorter"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if _, err := tryHelm(test.kubernetes, test.values); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
		})
	}
}

func TestChartPassesValuesOn(t *testing.T) {
	m := helm(t, "1.36.0", "certificate.source=cert-manager,certificate.issuerRef.name=corp,certificate.issuerRef.kind=ClusterIssuer,"+
		"certificate.duration=48h,certificate.renewBefore=12h,webhook.image=hook:1,webhook.imagePullSecrets[0].name=pull,"+
		"webhook.nodeSelector.pool=system,webhook.tolerations[0].key=CriticalAddonsOnly,webhook.resources.limits.memory=1Gi")
	if issuers := m.ofKind("Issuer"); len(issuers) > 0 {
		t.Errorf("got %d Issuers beside the user's own", len(issuers))
	}
	certificate, pod := m.named(t, "Certificate", "acme-webhook-tls"), m.pod(t).Spec
	equal(t, "issuer", text(certificate, "spec", "issuerRef"), "map[kind:ClusterIssuer name:corp]")
	equal(t, "duration", text(certificate, "spec", "duration"), "48h")
	equal(t, "renewal", text(certificate, "spec", "renewBefore"), "12h")
	equal(t, "image", pod.Containers[0].Image, "hook:1")
	equal(t, "pull secret", pod.ImagePullSecrets[0].Name, "pull")
	equal(t, "node selector", pod.NodeSelector["pool"], "system")
	equal(t, "toleration", pod.Tolerations[0].Key, "CriticalAddonsOnly")
	equal(t, "memory", pod.Containers[0].Resources.Limits.Memory().String(), "1Gi")
	for _, crd := range m.ofKind("CustomResourceDefinition") {
		equal(t, "what uninstalling does to "+crd.GetName(), crd.GetAnnotations()["helm.sh/resource-policy"], "keep")
	}
}
