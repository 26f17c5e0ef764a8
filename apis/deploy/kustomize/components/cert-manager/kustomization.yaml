# Takes the webhook's certificate from cert-manager. List it after the webhook
# component. An overlay that sets a namespace, prefix or suffix must also list
# ../../transformers/cert-manager under transformers.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - certificates.yaml
configurations:
  - references.yaml
patches:
  - path: use-certificate.yaml
  - path: not-self-managed.yaml
transformers:
  - ../../transformers/cert-manager
