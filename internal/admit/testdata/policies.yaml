apiVersion: v1
kind: List
anchors:
  - &presses {apiGroups: [printing.example.com], apiVersions: [v1], operations: [CREATE], resources: [presses]}
  - &policy {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy}
  - &binding {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding}
items:
  - <<: *policy
    metadata: {name: strict}
    spec:
      matchConstraints: {resourceRules: [*presses]}
      matchConditions:
        - {name: trial, expression: has(object.spec.trial)}
        - name: pages
          expression: "!has(object.spec.trial) || object.spec.trial != 'condition' || object.spec.pages > 0"
        - {name: ink, expression: "!has(object.spec.trial) || object.spec.trial != 'condition' || object.spec.ink > ''"}
      validations:
        - {expression: "object.spec.trial != 'deny'", message: "spec.ink: is dry", reason: Forbidden}
        - {expression: "object.spec.trial != 'deny'"}
        - {expression: "object.spec.trial != 'policy-crash' || object.spec.pages > 0"}
  - {<<: *binding, metadata: {name: strict}, spec: {policyName: strict, validationActions: [Deny]}}

  - <<: *policy
    metadata: {name: lenient}
    spec:
      failurePolicy: Ignore
      matchConstraints: {resourceRules: [*presses], objectSelector: {matchLabels: {policy: lenient}}}
      validations: [{expression: object.spec.pages > 0}]
  - {<<: *binding, metadata: {name: lenient}, spec: {policyName: lenient, validationActions: [Deny]}}

  - <<: *policy
    metadata: {name: audited}
    spec:
      matchConstraints: {resourceRules: [*presses], objectSelector: {matchLabels: {policy: audited}}}
      auditAnnotations: [{key: pages, valueExpression: string(object.spec.pages)}]
  - {<<: *binding, metadata: {name: audited}, spec: {policyName: audited, validationActions: [Deny]}}

  - <<: *policy
    metadata: {name: unconfigured}
    spec:
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints: {resourceRules: [*presses], objectSelector: {matchLabels: {policy: unconfigured}}}
      validations: [{expression: "true"}]
  - <<: *binding
    metadata: {name: unconfigured}
    spec:
      policyName: unconfigured
      validationActions: [Deny]
      paramRef: {name: absent, namespace: default, parameterNotFoundAction: Deny}
  - <<: *policy
    metadata: {name: lax}
    spec:
      failurePolicy: Ignore
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints: {resourceRules: [*presses], objectSelector: {matchLabels: {policy: lax}}}
      validations: [{expression: "true"}]
  - <<: *binding
    metadata: {name: lax}
    spec:
      policyName: lax
      validationActions: [Deny]
      paramRef: {name: absent, namespace: default, parameterNotFoundAction: Deny}
