# Each policy acts on the looms of its own trial, so that one server can show them all.
apiVersion: v1
kind: List
anchors:
  - &looms {apiGroups: [weaving.example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [looms]}
  - &policy {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy}
  - &binding {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding}
  - &mutator {apiVersion: admissionregistration.k8s.io/v1alpha1, kind: MutatingAdmissionPolicy}
  - &mutatorBinding {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicyBinding}
items:
  - <<: *policy
    metadata: {name: many}
    spec:
      matchConstraints: {resourceRules: [*looms]}
      matchConditions: [{name: trial, expression: "object.spec.?trial.orValue('') in ['many', 'long']"}]
      variables: [{name: padding, expression: "object.spec.trial == 'long' ? object.metadata.annotations.padding : ''"}]
      validations:
        - {expression: "false", messageExpression: "'spec.width: ' + variables.padding + 'first'"}
        - {expression: "true", message: "spec.wool: never"}
        - {expression: "false", messageExpression: "'spec.colour: ' + variables.padding + 'second'", reason: Forbidden}
        - {expression: "object.spec.trial == 'long' // a comment"}
  - {<<: *binding, metadata: {name: many}, spec: {policyName: many, validationActions: [Deny]}}
  - <<: *policy
    metadata: {name: more}
    spec:
      matchConstraints: {resourceRules: [*looms]}
      validations:
        - {expression: "object.spec.?trial.orValue('') != 'many'", message: "spec.shafts: third"}
        - expression: "object.spec.?trial.orValue('') != 'policy-crash' || object.spec.width > 0"
          message: needs a width
        - expression: "object.spec.?trial.orValue('') != 'many' ||\n\t\
            object.spec.?wool.orValue('') == '' || object.spec[object.spec.wool] == 1"
        - expression: >-
            object.spec.?trial.orValue('') != 'user' ||
            (request.userInfo.username == 'ann' && 'weavers' in request.userInfo.groups)
          message: only a weaver
        - expression: >-
            object.spec.?trial.orValue('') != 'admin' ||
            request.userInfo.groups == ['system:masters', 'system:authenticated']
          message: not the administrator
        - expression: >-
            object.spec.?trial.orValue('') != 'namespace' ||
            namespaceObject.metadata.labels['kubernetes.io/metadata.name'] == 'attic'
          message: only in the attic
  - {<<: *binding, metadata: {name: more}, spec: {policyName: more, validationActions: [Deny, Audit]}}
  - <<: *policy
    metadata: {name: lenient}
    spec:
      failurePolicy: Ignore
      matchConstraints: {resourceRules: [*looms]}
      validations: [{expression: "object.spec.?trial.orValue('') != 'ignored' || object.spec.width > 0"}]
  - {<<: *binding, metadata: {name: lenient}, spec: {policyName: lenient, validationActions: [Deny]}}
  - <<: *policy
    metadata: {name: warner}
    spec:
      matchConstraints: {resourceRules: [*looms]}
      validations: [{expression: "object.spec.?trial.orValue('') != 'warn'", message: is going out of fashion}]
  - {<<: *binding, metadata: {name: warner}, spec: {policyName: warner, validationActions: [Warn]}}
  - <<: *policy
    metadata: {name: closed}
    spec:
      matchConstraints: {resourceRules: [*looms]}
      validations: [{expression: "false", message: the floor is closed}]
  - <<: *binding
    metadata: {name: closed}
    spec:
      policyName: closed
      validationActions: [Deny]
      matchResources: {namespaceSelector: {matchLabels: {floor: closed}}}
  - <<: *policy
    metadata: {name: guard}
    spec:
      matchConstraints:
        objectSelector: {matchLabels: {guarded: "yes"}}
        resourceRules:
          - {<<: *looms, operations: [DELETE]}
          - {<<: *looms, operations: [UPDATE], resources: [looms/status]}
      validations: [{expression: "false", message: is guarded}]
  - {<<: *binding, metadata: {name: guard}, spec: {policyName: guard, validationActions: [Deny]}}

  - {apiVersion: v1, kind: ConfigMap, metadata: {name: palette, namespace: dyers}, data: {red: ""}}
  - <<: *policy
    metadata: {name: palette}
    spec:
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints: {resourceRules: [*looms], objectSelector: {matchLabels: {dyed: "yes"}}}
      validations: [{expression: object.spec.colour in params.data, message: "spec.colour: is not in the palette"}]
  - <<: *binding
    metadata: {name: palette}
    spec:
      policyName: palette
      validationActions: [Deny]
      paramRef: {name: palette, namespace: dyers, parameterNotFoundAction: Deny}
  - <<: *policy
    metadata: {name: mill}
    spec:
      failurePolicy: Ignore
      paramKind: {apiVersion: weaving.example.com/v1, kind: Mill}
      matchConstraints: {resourceRules: [*looms], objectSelector: {matchLabels: {milled: "yes"}}}
      validations: [{expression: object.spec.width <= params.widest, message: "spec.width: is too wide for the mill"}]
  - <<: *binding
    metadata: {name: mill}
    spec: {policyName: mill, validationActions: [Deny], paramRef: {selector: {}, parameterNotFoundAction: Deny}}
  - <<: *policy
    metadata: {name: siblings}
    spec:
      paramKind: {apiVersion: weaving.example.com/v1, kind: Loom}
      matchConstraints: {resourceRules: [*looms], objectSelector: {matchLabels: {unique: "yes"}}}
      validations: [{expression: object.spec.shafts != params.spec.shafts, message: has the shafts of another}]
  - <<: *binding
    metadata: {name: siblings}
    spec: {policyName: siblings, validationActions: [Deny], paramRef: {selector: {}, parameterNotFoundAction: Allow}}

  - <<: *mutator
    metadata: {name: dater}
    spec:
      reinvocationPolicy: Never
      matchConstraints:
        resourceRules: [{<<: *looms, operations: [UPDATE]}]
        objectSelector: {matchLabels: {dated: "yes"}}
      matchConditions:
        - name: read
          expression: "object.metadata.uid == oldObject.metadata.uid && has(object.metadata.creationTimestamp)"
      mutations:
        - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/wool', value: 'aged'}]"}}
  - {<<: *mutatorBinding, metadata: {name: dater}, spec: {policyName: dater}}
  - <<: *mutator
    metadata: {name: patcher}
    spec:
      reinvocationPolicy: Never
      matchConstraints: {resourceRules: [*looms]}
      matchConditions: [{name: trial, expression: "object.spec.?trial.orValue('') in ['patch', 'patch-crash']"}]
      mutations:
        - patchType: JSONPatch
          jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/threads', value: [object.spec.width]}]"}
        - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{wool: 'merino'}}"}}
  - {<<: *mutatorBinding, metadata: {name: patcher}, spec: {policyName: patcher}}
  - <<: *mutator
    metadata: {name: lenient}
    spec:
      failurePolicy: Ignore
      reinvocationPolicy: Never
      matchConstraints: {resourceRules: [*looms]}
      matchConditions: [{name: trial, expression: "object.spec.?trial.orValue('') == 'remove'"}]
      mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/spec/width'}]"}}]
  - {<<: *mutatorBinding, metadata: {name: lenient}, spec: {policyName: lenient}}
  - <<: *mutator
    metadata: {name: widener}
    spec:
      reinvocationPolicy: Never
      paramKind: {apiVersion: weaving.example.com/v1, kind: Mill}
      matchConstraints: {resourceRules: [*looms], objectSelector: {matchLabels: {widened: "yes"}}}
      mutations:
        - patchType: JSONPatch
          jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/width', value: params.widest}]"}
  - <<: *mutatorBinding
    metadata: {name: widener}
    spec: {policyName: widener, paramRef: {name: home, parameterNotFoundAction: Allow}}
