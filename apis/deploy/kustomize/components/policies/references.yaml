# The kustomize in kubectl 1.30 and 1.31 does not know this reference, so a prefix would unbind the policies.
nameReference:
  - kind: ValidatingAdmissionPolicy
    fieldSpecs:
      - {kind: ValidatingAdmissionPolicyBinding, path: spec/policyName}
