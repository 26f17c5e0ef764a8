nameReference:
  - kind: MutatingAdmissionPolicy
    fieldSpecs:
      - {kind: MutatingAdmissionPolicyBinding, path: spec/policyName}
