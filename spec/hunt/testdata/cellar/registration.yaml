apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: casks}
webhooks:
  - name: casks.cellar.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {namespace: cellar, name: casks}}
    rules:
      - {apiGroups: [cellar.example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [casks]}
