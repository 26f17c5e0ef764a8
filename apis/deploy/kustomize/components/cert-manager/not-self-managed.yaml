# With cert-manager the webhook needs no rights at all.
$patch: delete
apiVersion: v1
kind: Secret
metadata: {name: karpenter-webhook, namespace: karpenter}
---
$patch: delete
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: karpenter-webhook, namespace: karpenter}
---
$patch: delete
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: karpenter-webhook, namespace: karpenter}
---
$patch: delete
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: karpenter-webhook}
---
$patch: delete
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: karpenter-webhook}
