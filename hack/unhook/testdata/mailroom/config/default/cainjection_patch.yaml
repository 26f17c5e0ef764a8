apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: mutating-webhook-configuration
  annotations: {cert-manager.io/inject-ca-from: mailroom-system/mailroom-serving-cert}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: validating-webhook-configuration
  annotations: {cert-manager.io/inject-ca-from: mailroom-system/mailroom-serving-cert}
