apiVersion: v1
kind: List
anchors:
  - &hives {apiGroups: [bees.example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [hives]}
  - &scales {<<: *hives, resources: [hives/scale]}
  - &policy {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy}
  - &binding {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding}
  - &mutator {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicy}
  - &mutatorBinding {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicyBinding}
  - &settings {apiVersion: v1, kind: ConfigMap}
  - &needed {name: settings, parameterNotFoundAction: Deny}
items:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: bees}
    webhooks:
      - name: subresources.bees.example.com
        admissionReviewVersions: [v1]
        sideEffects: None
        clientConfig: {url: "https://bees.example.com/validate"}
        rules:
          - *scales
          - apiGroups: ["", apps]
            apiVersions: [v1]
            operations: [CREATE, UPDATE]
            resources: [pods/eviction, pods/binding, pods/ephemeralcontainers, pods/resize, deployments/scale]

  # A hive on the moor gets a roof when it is made, and never later.
  - <<: *mutator
    metadata: {name: roof}
    spec:
      reinvocationPolicy: Never
      matchConstraints: {resourceRules: [{<<: *hives, operations: [CREATE]}]}
      matchConditions: [{name: moor, expression: "object.spec.?site.orValue('') == 'moor'"}]
      mutations:
        - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/roof', value: 'slate'}]"}}
  - {<<: *mutatorBinding, metadata: {name: roof}, spec: {policyName: roof}}
  - <<: *policy
    metadata: {name: site}
    spec:
      matchConstraints: {resourceRules: [*hives]}
      validations:
        - {expression: "object.spec.?site.orValue('') != 'barn' || !has(object.spec.roof)", message: "spec.roof: is needless"}
  - {<<: *binding, metadata: {name: site}, spec: {policyName: site, validationActions: [Deny]}}

  - <<: *mutator
    metadata: {name: rounder}
    spec:
      reinvocationPolicy: Never
      matchConstraints: {resourceRules: [*scales]}
      matchConditions: [{name: nine, expression: "object.spec.?replicas.orValue(0) == 9"}]
      mutations:
        - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/replicas', value: 10}]"}}
  - {<<: *mutatorBinding, metadata: {name: rounder}, spec: {policyName: rounder}}
  - <<: *policy
    metadata: {name: growth}
    spec:
      matchConstraints: {resourceRules: [*scales]}
      validations:
        - {expression: "object.spec.?replicas.orValue(0) != 20", message: "spec.replicas: is too sudden"}
  - {<<: *binding, metadata: {name: growth}, spec: {policyName: growth, validationActions: [Deny]}}

  # Each of these needs a parameter, for the hives that have its label.
  - <<: *policy
    metadata: {name: judged}
    spec:
      paramKind: *settings
      matchConstraints: {resourceRules: [*hives], objectSelector: {matchLabels: {needs: judged}}}
      validations: [{expression: "true"}]
  - {<<: *binding, metadata: {name: judged}, spec: {policyName: judged, validationActions: [Deny], paramRef: *needed}}
  - <<: *policy
    metadata: {name: warned}
    spec:
      paramKind: *settings
      matchConstraints: {resourceRules: [*hives], objectSelector: {matchLabels: {needs: warned}}}
      validations: [{expression: "true"}]
  - {<<: *binding, metadata: {name: warned}, spec: {policyName: warned, validationActions: [Warn], paramRef: *needed}}
  - <<: *mutator
    metadata: {name: mutated}
    spec:
      paramKind: *settings
      reinvocationPolicy: Never
      matchConstraints: {resourceRules: [*hives], objectSelector: {matchLabels: {needs: mutated}}}
      mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/roof', value: 'tin'}]"}}]
  - {<<: *mutatorBinding, metadata: {name: mutated}, spec: {policyName: mutated, paramRef: *needed}}
  - <<: *mutator
    metadata: {name: ignored}
    spec:
      paramKind: *settings
      failurePolicy: Ignore
      reinvocationPolicy: Never
      matchConstraints: {resourceRules: [*hives], objectSelector: {matchLabels: {needs: ignored}}}
      mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/roof', value: 'tin'}]"}}]
  - {<<: *mutatorBinding, metadata: {name: ignored}, spec: {policyName: ignored, paramRef: *needed}}
