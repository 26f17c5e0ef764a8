---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: mutating-webhook-configuration
webhooks:
- name: mmailbox.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Fail
  clientConfig:
    service: {name: webhook-service, namespace: system, path: /mutate-mail-example-com-v1-mailbox}
  rules:
  - {apiGroups: [mail.example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [mailboxes]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: validating-webhook-configuration
webhooks:
- name: vmailbox.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Fail
  clientConfig:
    service: {name: webhook-service, namespace: system, path: /validate-mail-example-com-v1-mailbox}
  rules:
  - {apiGroups: [mail.example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [mailboxes]}
