package shipped_test

import (
	"fmt"
	"strings"
)

// crd ends within its spec, so that a test can add to that.
func crd(plural string) string {
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]s.dye.example.com}
spec:
  group: dye.example.com
  scope: Namespaced
  names: {kind: %[2]s, plural: %[1]s}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}`,
		plural, strings.ToUpper(plural[:1])+plural[1:len(plural)-1])
}

// conversion is a member of a CRD's spec.
func conversion(service string) string {
	return "conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], " +
		"clientConfig: {service: {name: " + service + ", namespace: system}}}}"
}

// registration has kubebuilder's name, and a webhook for each resource.
func registration(service string, plurals ...string) string {
	text := `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: validating}
webhooks:`

	for _, plural := range plurals {
		text += fmt.Sprintf(`
  - name: %[2]s.dye.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: %[1]s, namespace: system, path: /validate}}
    rules: [{apiGroups: [dye.example.com], apiVersions: [v1], operations: [CREATE], resources: [%[2]s]}]`,
			service, plural)
	}
	return text
}

// policy comes with its binding and its parameter.
func policy(plural string) string {
	return fmt.Sprintf(`apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: depth}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules: [{apiGroups: [dye.example.com], apiVersions: [v1], operations: [CREATE], resources: [%s]}]
  validations: [{expression: "true"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: depth}
spec:
  policyName: depth
  validationActions: [Deny]
  paramRef: {name: limits, namespace: system, parameterNotFoundAction: Deny}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: limits, namespace: system}`, plural)
}

func service(name, app string) string {
	return fmt.Sprintf(`apiVersion: v1
kind: Service
metadata: {name: %s, namespace: system}
spec: {selector: {app: %s}, ports: [{port: 443}]}`, name, app)
}

func deployment(app string) string {
	return fmt.Sprintf(`apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s, namespace: system}
spec:
  template:
    metadata: {labels: {app: %[1]s}}
    spec: {containers: [{name: manager, image: dye, args: []}]}`, app)
}

func chart(name string) string { return "apiVersion: v2\nname: " + name + "\nversion: 0.1.0" }
