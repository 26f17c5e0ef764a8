apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: looms}
webhooks:
  - name: mutate.weaving.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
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
    failurePolicy: Ignore
    clientConfig: {url: "https://never-called.invalid/validate"}
    objectSelector: {matchLabels: {hooked: "yes"}}
    rules: [{apiGroups: [weaving.example.com], apiVersions: [v1], operations: ["*"], resources: [looms]}]
