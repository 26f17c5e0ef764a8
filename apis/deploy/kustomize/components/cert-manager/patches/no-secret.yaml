$patch: delete
apiVersion: v1
kind: Secret
metadata: {name: karpenter-webhook, namespace: karpenter}
