# Deletes and status writes cannot change a spec, so they are not registered:
# they go on working while the webhook is down.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: karpenter-webhook
webhooks:
  - name: defaults.nodepools.karpenter.sh
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: 10
    clientConfig:
      service:
        name: karpenter-webhook
        namespace: karpenter
        path: /default-nodepool
    rules:
      - apiGroups: [karpenter.sh]
        apiVersions: [v1beta1]
        resources: [nodepools]
        operations: [CREATE, UPDATE]
        scope: Cluster
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: karpenter-webhook
webhooks:
  - name: nodepools.karpenter.sh
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: 10
    clientConfig:
      service:
        name: karpenter-webhook
        namespace: karpenter
        path: /validate-nodepool
    rules:
      - apiGroups: [karpenter.sh]
        apiVersions: [v1beta1]
        resources: [nodepools]
        operations: [CREATE, UPDATE]
        scope: Cluster
  - name: nodeclaims.karpenter.sh
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: 10
    clientConfig:
      service:
        name: karpenter-webhook
        namespace: karpenter
        path: /validate-nodeclaim
    rules:
      - apiGroups: [karpenter.sh]
        apiVersions: [v1beta1]
        resources: [nodeclaims]
        operations: [CREATE, UPDATE]
        scope: Cluster
  - name: ec2nodeclasses.karpenter.k8s.aws
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: 10
    clientConfig:
      service:
        name: karpenter-webhook
        namespace: karpenter
        path: /validate-ec2nodeclass
    rules:
      - apiGroups: [karpenter.k8s.aws]
        apiVersions: [v1beta1]
        resources: [ec2nodeclasses]
        operations: [CREATE, UPDATE]
        scope: Cluster
