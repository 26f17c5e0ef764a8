# Nothing is immutable: an update is held to the rules of a create. Errors of a status write are matched by
# message, since Kubernetes 1.30 leaves "status." off their fields.
base: _base.yaml
cases:
  - name: nothing changes
    oldPatch: {}
    patch: {}
    expect: accepted
  - name: the node class changes
    oldPatch: {}
    patch: {spec: {template: {spec: {nodeClassRef: {name: other}}}}}
    expect: accepted
  - name: a requirement is added
    oldPatch: {}
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Exists}}]
    expect: accepted
  - name: a bad requirement is added
    oldPatch: {}
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: In}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "needs at least one value"}]
  - name: a value is spoiled
    oldPatch: {}
    patch: [{op: replace, path: /spec/template/spec/requirements/0/values/0, value: "x86 64"}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "a value must be at most 63 letters"}]
  - name: the requirements are removed
    oldPatch: {}
    patch: {spec: {template: {spec: {requirements: null}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements, reason: FieldValueRequired}]
  - name: taints are removed
    oldPatch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}]}}}}
    patch: {spec: {template: {spec: {taints: null}}}}
    expect: accepted
  - name: a taint is repeated
    oldPatch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}]}}}}
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}, {key: gpu, effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints, message: "two taints have the same key and effect"}]
  - name: a taint is added that a startup taint has
    oldPatch: {spec: {template: {spec: {startupTaints: [{key: gpu, effect: NoSchedule}]}}}}
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.startupTaints, message: "as one in taints"}]
  - name: the low threshold is raised past the high
    oldPatch: {spec: {template: {spec: {kubelet: {imageGCHighThresholdPercent: 80, imageGCLowThresholdPercent: 60}}}}}
    patch: {spec: {template: {spec: {kubelet: {imageGCLowThresholdPercent: 90}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.imageGCHighThresholdPercent, message: "must be greater than"}]
  - name: a grace period is removed
    oldPatch:
      spec:
        template:
          spec: {kubelet: {evictionSoft: {memory.available: "5%"}, evictionSoftGracePeriod: {memory.available: "1m"}}}
    patch: {spec: {template: {spec: {kubelet: {evictionSoftGracePeriod: null}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoftGracePeriod, message: "needs an entry for each signal"}]
  - name: the kubelet settings are removed
    oldPatch: {spec: {template: {spec: {kubelet: {maxPods: 10}}}}}
    patch: {spec: {template: {spec: {kubelet: null}}}}
    expect: accepted
  - name: a limit is spoiled
    oldPatch: {spec: {limits: {cpu: "8", memory: "1Gi"}}}
    patch: {spec: {limits: {cpu: "8", memory: "1e0.5"}}}
    expect: rejected
    errors: [{field: spec.limits, message: "an exponent must be a whole number"}]
  - name: a delete
    operation: DELETE
    oldPatch: {}
    expect: accepted
  - name: a reserved label is added
    oldPatch: {}
    patch: {spec: {template: {metadata: {labels: {k8s.io/a: b}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "must be a well-known label"}]
  - name: the policy changes and strands consolidateAfter
    oldPatch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: "1m"}}}
    patch: {spec: {disruption: {consolidationPolicy: null}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter, message: "must be Never or absent"}]
  - name: a status with resources
    subresource: status
    oldPatch: {}
    patch: {status: {resources: {cpu: "12", pods: 110}}}
    expect: accepted
  - name: a status with a bad amount
    subresource: status
    oldPatch: {}
    patch: {status: {resources: {cpu: lots}}}
    expect: rejected
    errors: [{message: "resources.cpu: ", reason: FieldValueInvalid}]
