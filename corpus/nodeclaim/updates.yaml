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
    patch: {spec: {nodeClassRef: {name: other}}}
    expect: accepted
  - name: a requirement is added
    oldPatch: {}
    patch: [{op: add, path: /spec/requirements/-, value: {key: team, operator: Exists}}]
    expect: accepted
  - name: a bad requirement is added
    oldPatch: {}
    patch: [{op: add, path: /spec/requirements/-, value: {key: team, operator: In}}]
    expect: rejected
    errors: [{field: spec.requirements, message: "needs at least one value"}]
  - name: a value is spoiled
    oldPatch: {}
    patch: [{op: replace, path: /spec/requirements/0/values/0, value: "x86 64"}]
    expect: rejected
    errors: [{field: spec.requirements, message: "a value must be at most 63 letters"}]
  - name: the requirements are removed
    oldPatch: {}
    patch: {spec: {requirements: null}}
    expect: rejected
    errors: [{field: spec.requirements, reason: FieldValueRequired}]
  - name: taints are removed
    oldPatch: {spec: {taints: [{key: gpu, effect: NoSchedule}]}}
    patch: {spec: {taints: null}}
    expect: accepted
  - name: a taint is repeated
    oldPatch: {spec: {taints: [{key: gpu, effect: NoSchedule}]}}
    patch: {spec: {taints: [{key: gpu, effect: NoSchedule}, {key: gpu, effect: NoSchedule}]}}
    expect: rejected
    errors: [{field: spec.taints, message: "two taints have the same key and effect"}]
  - name: a taint is added that a startup taint has
    oldPatch: {spec: {startupTaints: [{key: gpu, effect: NoSchedule}]}}
    patch: {spec: {taints: [{key: gpu, effect: NoSchedule}]}}
    expect: rejected
    errors: [{field: spec.startupTaints, message: "as one in taints"}]
  - name: the low threshold is raised past the high
    oldPatch: {spec: {kubelet: {imageGCHighThresholdPercent: 80, imageGCLowThresholdPercent: 60}}}
    patch: {spec: {kubelet: {imageGCLowThresholdPercent: 90}}}
    expect: rejected
    errors: [{field: spec.kubelet.imageGCHighThresholdPercent, message: "must be greater than"}]
  - name: a grace period is removed
    oldPatch: {spec: {kubelet: {evictionSoft: {memory.available: "5%"}, evictionSoftGracePeriod: {memory.available: "1m"}}}}
    patch: {spec: {kubelet: {evictionSoftGracePeriod: null}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionSoftGracePeriod, message: "needs an entry for each signal"}]
  - name: the kubelet settings are removed
    oldPatch: {spec: {kubelet: {maxPods: 10}}}
    patch: {spec: {kubelet: null}}
    expect: accepted
  - name: a request is spoiled
    oldPatch: {spec: {resources: {requests: {cpu: "8", memory: "1Gi"}}}}
    patch: {spec: {resources: {requests: {cpu: "8", memory: "1e0.5"}}}}
    expect: rejected
    errors: [{field: spec.resources.requests, message: "an exponent must be a whole number"}]
  - name: a delete
    operation: DELETE
    oldPatch: {}
    expect: accepted
  - name: a whole status
    subresource: status
    oldPatch: {}
    patch:
      status:
        nodeName: node-1
        providerID: "aws:///us-east-1a/i-0123"
        imageID: ami-0123
        capacity: {cpu: "4"}
        allocatable: {cpu: "3900m"}
        conditions: [{type: Ready, status: "True", lastTransitionTime: "2031-05-06T07:08:09Z"}]
    expect: accepted
  - name: conditions that are false and unknown
    subresource: status
    oldPatch: {}
    patch:
      status:
        conditions:
          - {type: Ready, status: "False", lastTransitionTime: "2031-05-06T07:08:09Z", reason: Starting, message: "not yet", observedGeneration: 1}
          - {type: Drifted, status: Unknown, lastTransitionTime: "2031-05-06T07:08:09Z"}
    expect: accepted
  - name: a status with a bad capacity
    subresource: status
    oldPatch: {}
    patch: {status: {capacity: {cpu: lots}}}
    expect: rejected
    errors: [{message: "capacity.cpu: ", reason: FieldValueInvalid}]
  - name: a status with a bad allocatable amount
    subresource: status
    oldPatch: {}
    patch: {status: {allocatable: {cpu: lots}}}
    expect: rejected
    errors: [{message: "allocatable.cpu: ", reason: FieldValueInvalid}]
  - name: an empty condition
    subresource: status
    oldPatch: {}
    patch: {status: {conditions: [{}]}}
    expect: rejected
    errors:
      - {message: "conditions[0].type: ", reason: FieldValueRequired}
      - {message: "conditions[0].status: ", reason: FieldValueRequired}
      - {message: "conditions[0].lastTransitionTime: ", reason: FieldValueRequired}
  - name: a condition with an unknown status
    subresource: status
    oldPatch: {}
    patch: {status: {conditions: [{type: Ready, status: Maybe, lastTransitionTime: "2031-05-06T07:08:09Z"}]}}
    expect: rejected
    errors: [{message: "conditions[0].status: ", reason: FieldValueNotSupported}]
  - name: a condition with a bad time
    subresource: status
    oldPatch: {}
    patch: {status: {conditions: [{type: Ready, status: "True", lastTransitionTime: now}]}}
    expect: rejected
    errors: [{message: "conditions[0].lastTransitionTime: ", reason: FieldValueTypeInvalid}]
