apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ferries.harbour.example.com}
spec:
  group: harbour.example.com
  scope: Namespaced
  names: {kind: Ferry, plural: ferries}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties: {berth: {type: string}, lookup: {type: string}, crossing: {type: string}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: harbour}
webhooks:
  - name: berths.harbour.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    clientConfig: {service: {namespace: default, name: harbour}}
    rules: [{apiGroups: [harbour.example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [ferries]}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: reserved, namespace: default}
