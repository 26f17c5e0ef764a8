# The CRDs, with their CEL rules. Kubernetes 1.30 and later.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../chart/generated/crds
