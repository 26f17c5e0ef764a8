apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: glazes.pottery.example.com}
spec:
  group: pottery.example.com
  names: {kind: Glaze, plural: glazes}
  scope: Cluster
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
              properties:
                colour: {type: string}
                trial: {type: string}
                cone: {type: integer}
                coats: {type: integer}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: glazes}
webhooks:
  - name: default.pottery.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {namespace: pottery, name: glazehook, path: /mutate}
    rules:
      - {apiGroups: [pottery.example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [glazes]}
---
# Both run the same code, so each fault is found twice.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: glazes}
webhooks:
  - name: first.pottery.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {namespace: pottery, name: glazehook, path: /validate}
    rules:
      - {apiGroups: [pottery.example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [glazes]}
  - name: second.pottery.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {namespace: pottery, name: glazehook, path: /validate}
    rules:
      - {apiGroups: [pottery.example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [glazes]}
