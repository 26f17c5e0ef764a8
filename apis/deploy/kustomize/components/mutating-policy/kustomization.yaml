# The policy that gives a NodePool its default requirements. Kubernetes 1.36 and later.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ../../../chart/generated/mutating
configurations:
  - references.yaml
