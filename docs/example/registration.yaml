# Of the webhook's registrations, only the one that validates NodePools.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: karpenter-webhook
webhooks:
  - name: nodepools.karpenter.sh
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {namespace: karpenter, name: karpenter-webhook, path: /validate-nodepool}
    rules:
      - {apiGroups: [karpenter.sh], apiVersions: [v1beta1], operations: [CREATE, UPDATE], resources: [nodepools]}
