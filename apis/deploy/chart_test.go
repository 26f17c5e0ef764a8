package deploy_test

import (
	"slices"
	"strings"
	"testing"
)

func TestChartFollowsTheClusterVersion(t *testing.T) {
	const (
		group       = "admissionregistration.k8s.io"
		policies    = "policies.mode=deny"
		withBeta    = policies + ",policies.mutatingBeta=true"
		withoutHook = withBeta + ",webhook.enabled=false"
	)

	for _, test := range []struct{ kubernetes, values, mutating string }{
		{"1.30.0", policies, ""},
		{"1.33.5", withBeta, ""},
		{"1.35.0", policies, ""},
		{"1.34.0", withoutHook, group + "/v1beta1"},
		{"v1.36.0-eks-1a2b3c", withoutHook, group + "/v1"},
	} {
		t.Run(test.kubernetes, func(t *testing.T) {
			m := helm(t, test.kubernetes, test.values)

			var versions []string
			for _, object := range m.ofKind("MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding") {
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
		{
			"no webhook and policies that only warn", "1.36.0",
			"webhook.enabled=false,policies.mode=warn", "set policies.mode=deny",
		},
		{
			"no webhook and no mutating policy", "1.35.0",
			"webhook.enabled=false,policies.mode=deny", "use Kubernetes 1.36 or later, not v1.35.0",
		},
		{"a misspelt key", "1.36.0", "webhook.enable=false", "'enable'"},
		{"an unknown mode", "1.36.0", "policies.mode=Deny", "/policies/mode"},
		{
			"an issuer that nothing would use", "1.36.0",
			"certificate.issuerRef.name=corp", "set certificate.source=cert-manager",
		},
		{
			"a renewal that is always due", "1.36.0",
			"certificate.duration=1h30m,certificate.renewBefore=90m", "must be shorter",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := tryHelm(test.kubernetes, test.values)
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
		})
	}
}

func TestChartPassesValuesOn(t *testing.T) {
	m := helm(t, "1.36.0", strings.Join([]string{
		"certificate.source=cert-manager", "certificate.duration=48h", "certificate.renewBefore=12h",
		"certificate.issuerRef.name=corp", "certificate.issuerRef.kind=ClusterIssuer",
		"webhook.image=hook:1", "webhook.imagePullSecrets[0].name=pull", "webhook.resources.limits.memory=1Gi",
		"webhook.nodeSelector.pool=system", "webhook.tolerations[0].key=CriticalAddonsOnly",
	}, ","))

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
