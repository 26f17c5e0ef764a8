# Second stage: the webhook enforces the rules, and the policies say what they would deny.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
components:
  - ../../components/webhook
  - ../../components/policies-warn
