apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: kilns
webhooks:
  - name: defaults.pottery.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {namespace: pottery, name: kilnhook, path: /default}
    rules:
      - {apiGroups: [pottery.example.com], apiVersions: [v1], operations: [CREATE], resources: [kilns]}
