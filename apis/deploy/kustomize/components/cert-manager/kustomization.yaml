# Takes the webhook's certificate from cert-manager. List it after the webhook
# component. An overlay that sets a namespace, prefix or suffix must also list
# ../../transformers/cert-manager under transformers.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - certificates.yaml
configurations:
  - references.yaml
# The kustomize in kubectl 1.30 to 1.33 needs one patch to a file.
patches:
  - path: patches/mount-certificate.yaml
  - path: patches/inject-ca-mutating.yaml
  - path: patches/inject-ca-validating.yaml
  # With cert-manager the webhook needs no rights at all.
  - path: patches/no-secret.yaml
  - path: patches/no-role.yaml
  - path: patches/no-role-binding.yaml
  - path: patches/no-cluster-role.yaml
  - path: patches/no-cluster-role-binding.yaml
transformers:
  - ../../transformers/cert-manager
