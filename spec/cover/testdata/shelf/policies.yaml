apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: owners}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [shelves]}]
  matchConditions:
    - {name: unowned, expression: "!has(object.spec.owner)"}
  mutations:
    - patchType: ApplyConfiguration
      applyConfiguration: {expression: "Object{spec: Object.spec{owner: 'library'}}"}
    - patchType: JSONPatch
      jsonPatch: {expression: "[JSONPatch{op: 'test', path: '/kind', value: 'Shelf'}]"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: owners}
spec: {policyName: owners}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: shelves}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [shelves]}]
  matchConditions:
    - {name: not-a-test, expression: "object.spec.label != 'test'"}
  variables:
    - {name: rare, expression: "['elm', 'yew']"}
    - {name: isRare, expression: "object.spec.wood in variables.rare"}
    - {name: unused, expression: "1"}
  validations:
    - {expression: "!variables.isRare || object.spec.owner != 'library'", message: "spec.wood: too rare to lend"}
    - {expression: "object.spec.finish == 'oil' || request.userInfo.username == 'joiner'", message: "spec.finish: ask the joiner"}
    - {expression: "object.spec.?low.orValue(0) < 100"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: shelves}
spec: {policyName: shelves, validationActions: [Deny]}
