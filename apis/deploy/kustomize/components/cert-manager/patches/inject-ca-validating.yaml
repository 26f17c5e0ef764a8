apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: karpenter-webhook
  annotations:
    cert-manager.io/inject-ca-from: NAMESPACE/CERTIFICATE
