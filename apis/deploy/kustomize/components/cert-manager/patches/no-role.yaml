$patch: delete
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: karpenter-webhook, namespace: karpenter}
