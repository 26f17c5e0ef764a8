apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: batch
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: workers}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [arm64]}
