# The webhook, with a certificate that it issues and rotates itself.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ../../../chart/generated/registrations
  - workload.yaml
  - self-managed.yaml
configurations:
  - references.yaml
