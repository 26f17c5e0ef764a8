# Last stage: the policies have taken the webhook's place. Kubernetes 1.36 and later.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
components:
  - ../../components/policies
  - ../../components/mutating-policy
