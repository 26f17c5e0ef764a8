# The webhook fills this in, so it needs no right to create Secrets.
apiVersion: v1
kind: Secret
metadata:
  name: karpenter-webhook
  namespace: karpenter
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: karpenter-webhook
  namespace: karpenter
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [karpenter-webhook]
    verbs: [get, list, watch, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: karpenter-webhook
  namespace: karpenter
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: karpenter-webhook}
subjects:
  - {kind: ServiceAccount, name: karpenter-webhook, namespace: karpenter}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: karpenter-webhook
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [karpenter-webhook]
    verbs: [list, watch, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: karpenter-webhook
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: karpenter-webhook}
subjects:
  - {kind: ServiceAccount, name: karpenter-webhook, namespace: karpenter}
