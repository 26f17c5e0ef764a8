apiVersion: karpenter.sh/v1alpha1
kind: NodeOverlay
metadata:
  name: discount
spec:
  requirements:
    - {key: kubernetes.io/arch, operator: In, values: [arm64]}
