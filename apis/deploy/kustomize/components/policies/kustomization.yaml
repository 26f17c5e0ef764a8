# The validating policies, which deny.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ../../../chart/generated/validating
configurations:
  - references.yaml
