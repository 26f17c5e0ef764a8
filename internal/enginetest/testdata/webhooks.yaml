# The time limits are the longest allowed, since other tests may load the machine.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: looms}
webhooks:
  - name: mutate.weaving.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 30
    clientConfig: {service: {namespace: weaving, name: hook, path: /mutate}}
    objectSelector: {matchLabels: {hooked: "yes"}}
    rules: [{apiGroups: [weaving.example.com], apiVersions: [v1], operations: [CREATE], resources: [looms]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: looms}
webhooks:
  - name: validate.weaving.example.com
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 30
    failurePolicy: Ignore
    clientConfig: {url: "https://never-called.invalid/validate"}
    objectSelector: {matchLabels: {hooked: "yes"}}
    rules: [{apiGroups: [weaving.example.com], apiVersions: [v1], operations: ["*"], resources: [looms]}]
  - name: second.weaving.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 30
    clientConfig: {url: "https://never-called.invalid/second"}
    objectSelector: {matchLabels: {hooked: "yes"}}
    rules: [{apiGroups: [weaving.example.com], apiVersions: [v1], operations: [CREATE], resources: [looms]}]
  # This would fail the probes by which envtest's readiness is known.
  - name: wild.weaving.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 30
    clientConfig: {url: "https://never-called.invalid/wild"}
    matchConditions: [{name: never, expression: "object.kind == 'Lease' && object.spec.absent == 1"}]
    rules: [{apiGroups: [coordination.k8s.io], apiVersions: ["*"], operations: [CREATE], resources: ["*"]}]
