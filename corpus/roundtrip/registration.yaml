apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: round-trip
webhooks:
  - name: defaults.ec2nodeclasses.karpenter.k8s.aws
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {name: round-trip, namespace: karpenter, path: /default-ec2nodeclass}
    rules:
      - apiGroups: [karpenter.k8s.aws]
        apiVersions: [v1beta1]
        resources: [ec2nodeclasses]
        operations: [CREATE, UPDATE]
