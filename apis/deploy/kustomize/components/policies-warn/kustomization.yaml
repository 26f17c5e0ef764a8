# The validating policies, which only warn and write to the audit log. Use it in place of policies.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components:
  - ../policies
patches:
  - target: {kind: ValidatingAdmissionPolicyBinding, name: '.*\.karpenter\.(sh|k8s\.aws)'}
    patch: |
      - {op: replace, path: /spec/validationActions, value: [Warn, Audit]}
