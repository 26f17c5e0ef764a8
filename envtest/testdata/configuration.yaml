# Sound admission configuration that uses every field, for the comparison with a server to edit.
seeds:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata:
      name: looms
      generateName: looms-
      namespace: weaving
      generation: 1
      labels: {app: loom}
      annotations: {note: any text}
      finalizers: [example.com/keep]
      ownerReferences: [{apiVersion: v1, kind: Namespace, name: weaving, uid: "1", controller: true}]
    webhooks:
      - name: default.weaving.example.com
        admissionReviewVersions: [v1]
        sideEffects: None
        reinvocationPolicy: IfNeeded
        clientConfig:
          service: {name: hook, namespace: weaving, path: /default, port: 8443}
          caBundle: Cg==

  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: looms}
    webhooks:
      - name: check.weaving.example.com
        admissionReviewVersions: [v1, v1beta1]
        sideEffects: NoneOnDryRun
        failurePolicy: Ignore
        matchPolicy: Exact
        timeoutSeconds: 5
        clientConfig: {url: "https://hook.invalid/check"}
        namespaceSelector: &selector
          matchLabels: {app: loom}
          matchExpressions: [{key: tier, operator: In, values: [front]}]
        objectSelector: {matchLabels: {app: loom}}
        matchConditions: &conditions [{name: named, expression: "has(object.metadata.name)"}]
        rules:
          - &rule {apiGroups: [weaving.example.com], apiVersions: [v1], operations: [CREATE], resources: [looms]}

  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: width}
    spec:
      failurePolicy: Fail
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints:
        matchPolicy: Equivalent
        objectSelector: {matchLabels: {app: loom}}
        resourceRules: [{<<: *rule, scope: Namespaced, resourceNames: [big]}]
      matchConditions: *conditions
      validations:
        - {expression: "object.spec.width > 0", message: too narrow, messageExpression: "'narrow'", reason: Invalid}
      auditAnnotations: [{key: width, valueExpression: "string(object.spec.width)"}]

  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: height}
    spec:
      matchConstraints: {resourceRules: [*rule]}
      variables: [{name: high, expression: "object.spec.height > 9"}, {name: low, expression: "true"}]
      validations: [{expression: "variables.low == true"}]

  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: width}
    spec:
      policyName: width
      validationActions: [Deny]
      paramRef: {name: limits, namespace: weaving, parameterNotFoundAction: Deny}
      matchResources: {namespaceSelector: *selector, excludeResourceRules: [*rule]}

  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingAdmissionPolicy
    metadata: {name: threads}
    spec:
      failurePolicy: Ignore
      reinvocationPolicy: Never
      matchConstraints: {resourceRules: [*rule], excludeResourceRules: [*rule]}
      mutations:
        - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/spec/a'}]"}}
        - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{}"}}

  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingAdmissionPolicyBinding
    metadata: {name: threads}
    spec:
      policyName: threads
      paramRef: {selector: {matchLabels: {app: loom}}, parameterNotFoundAction: Allow}
      matchResources: {resourceRules: [*rule]}

# What a field of each name is set to, or a list of that name is filled with.
words:
  name: &names [a, a.b, a.b.c, A.b.c, a_b, a-, a b, a/b, a/b/c, a%b, ., .., 1a, namespace, in, "true", self, _]
  generateName: [a, a., A-, "-"]
  policyName: *names
  resourceNames: *names
  key: *names
  namespace: [A b]
  generation: [-1, 0]
  app: [a b, 1.0+2, -a, A_b]
  labels: &maps [{a b: c}, {a/b/c: d}, {Example.com/a: b}, {example.com/A: b}]
  annotations: *maps
  matchLabels: *maps
  finalizers: [keep, a b, orphan, foregroundDeletion]

  admissionReviewVersions: [v1, v1beta1, v2, V1, 1v]
  sideEffects: [None, NoneOnDryRun, Some, Unknown, none]
  failurePolicy: [Fail, Ignore, fail]
  matchPolicy: [Exact, Equivalent, exact]
  reinvocationPolicy: [Never, IfNeeded, Always]
  timeoutSeconds: [-1, 0, 1, 30, 31]
  clientConfig: [{url: "https://a.invalid", service: {name: a, namespace: b}}]
  url:
    - https://a.invalid
    - https://a.invalid:8443/A_b/
    - http://a.invalid
    - a.invalid/check
    - https:///check
    - https://me@a.invalid
    - https://a.invalid/?b=c
    - https://a.invalid/#b
    - https://a.invalid:port
  path: [/, //, /a/, /a//b, a, /a/b.c, /A, /a_b, "/a?b"]
  port: [-1, 0, 1, 65535, 65536]
  caBundle: [not base64, YQ==]

  operator: [In, NotIn, Exists, DoesNotExist, Gt]
  values: [a, a b]
  apiGroups: ["*", apps, A b]
  apiVersions: ["*", v1, A b]
  operations: ["*", CREATE, UPDATE, DELETE, CONNECT, PATCH]
  resources: ["*", "*/*", looms, looms/*, looms/status, "*/status", pods/status, /, a/b/c]
  scope: ["*", Cluster, Namespaced, All]

  apiVersion: [v1, a/v1, /v1, a/, /, a/b/c, A/v1, a/V1, a.b/1]
  kind: [Loom, loom, Lo-om, Lo.om, 1Loom]
  message: ["a\nb", "a\n", "a\rb"]
  reason: [Forbidden, Invalid, RequestEntityTooLarge, Unauthorized, NotFound]
  validationActions: [Deny, Warn, Audit, deny]
  parameterNotFoundAction: [Allow, Deny, Skip]
  paramRef: [{name: a, selector: {}, parameterNotFoundAction: Deny}]
  patchType: [JSONPatch, ApplyConfiguration, Merge]
  mutations:
    - {patchType: JSONPatch, jsonPatch: {expression: "[]"}, applyConfiguration: {expression: "Object{}"}}

  # These use no function that one of the releases lacks.
  expression: &expressions
    - "true"
    - "1"
    - "'text'"
    - "null"
    - "[]"
    - "Object{}"
    - "(("
    - "object.spec.on"
    - "params.data.a == 'b'"
    - "string(params.data.a)"
    - "variables.high"
    - "variables.low"
    - "dyn(variables) == 1"
    - "namespaceObject.metadata.name"
    - "request.nothing == 1"
    - "true // a comment"
  messageExpression: *expressions
  valueExpression: *expressions

# The lengths to which a text or a list of each name is grown.
lengths:
  name: [63, 64, 253, 254]
  generateName: [253, 254]
  policyName: [253, 254]
  key: [63, 64]
  app: [63, 64]
  kind: [63, 64]
  note: [262140, 262141]
  valueExpression: [5120, 5121]
  matchConditions: [64, 65]
  auditAnnotations: [20, 21]
  webhooks: [3]
