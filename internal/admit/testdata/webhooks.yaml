apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: presses}
webhooks:
  - name: reply.printing.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 30
    clientConfig: {service: {namespace: printing, name: hook}}
    rules: [{apiGroups: [printing.example.com], apiVersions: [v1], operations: [CREATE, DELETE], resources: [presses]}]
  - name: slow.printing.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 1
    clientConfig: {service: {namespace: printing, name: hook, path: /hang}}
    objectSelector: {matchLabels: {webhook: slow}}
    rules: [{apiGroups: [printing.example.com], apiVersions: [v1], operations: [CREATE], resources: [presses]}]
