apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: copier}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    objectSelector: {matchLabels: {policy: copier}}
    resourceRules: [{apiGroups: [printing.example.com], apiVersions: [v1], operations: [CREATE], resources: [presses]}]
  mutations:
    - patchType: JSONPatch
      jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/copies', value: object.spec.pages}]"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: copier}
spec: {policyName: copier}
