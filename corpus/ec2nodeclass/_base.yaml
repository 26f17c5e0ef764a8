apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: general
spec:
  amiFamily: AL2023
  role: worker-nodes
  subnetSelectorTerms:
    - tags: {tier: private}
  securityGroupSelectorTerms:
    - name: workers
