$patch: delete
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: karpenter-webhook, namespace: karpenter}
