# For unhook, which points it at the baseline. It is not for a cluster.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: karpenter-baseline
webhooks:
  - name: baseline.karpenter.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: 30
    clientConfig:
      service: {name: baseline, namespace: default, path: /validate}
    rules:
      - apiGroups: [karpenter.sh]
        apiVersions: [v1]
        resources: [nodepools]
        operations: [CREATE, UPDATE]
      - apiGroups: [karpenter.sh]
        apiVersions: [v1alpha1]
        resources: [nodeoverlays]
        operations: [CREATE, UPDATE]
      - apiGroups: [karpenter.k8s.aws]
        apiVersions: [v1]
        resources: [ec2nodeclasses]
        operations: [CREATE, UPDATE]
