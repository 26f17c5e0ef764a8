apiVersion: karpenter.sh/v1beta1
kind: NodeClaim
metadata:
  name: general-x7k2p
spec:
  nodeClassRef: {name: standard}
  requirements:
    - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
    - {key: karpenter.sh/capacity-type, operator: In, values: [spot]}
