# Objects stored before the rules existed. A rule is not held against a place that the request leaves as it was.
base: _base.yaml
anchors:
  - &word64 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &broken
    metadata: {name: old.name, finalizers: [karpenter.sh/termination]}
    spec:
      requirements: [{key: kubernetes.io/hostname, operator: In}, {key: karpenter.sh/nodepool, operator: Gt, values: ["a b"]}]
      taints:
        - {key: *word64, effect: NoSchedule, value: *word64, timeAdded: "2031-05-06t07:08:09z"}
        - {key: gpu, effect: NoSchedule}
        - {key: gpu, effect: NoSchedule}
      startupTaints:
        - {key: *word64, effect: NoSchedule, value: *word64, timeAdded: "2031-05-06t07:08:09z"}
        - {key: gpu, effect: NoSchedule}
        - {key: gpu, effect: NoSchedule}
      kubelet:
        imageGCHighThresholdPercent: 10
        imageGCLowThresholdPercent: 20
        kubeReserved: {gpu: "-1"}
        systemReserved: {cpu: "9223372036854775808"}
        evictionHard: {disk: ""}
        evictionSoft: {memory.available: "1e.5"}
        evictionSoftGracePeriod: {pid.available: soon}
      resources: {requests: {cpu: "1e.5"}}
  - &taint {key: gpu, effect: NoSchedule}
  - &taints251 [*taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint]
cases:
  - name: a broken object loses its finalizer
    legacy: true
    oldPatch: *broken
    patch: {metadata: {finalizers: null}}
    expect: accepted
  - name: a broken object takes a label
    legacy: true
    oldPatch: *broken
    patch: {metadata: {labels: {team: blue}}}
    expect: accepted
  - name: a broken object takes a status
    legacy: true
    subresource: status
    oldPatch: *broken
    patch: {status: {capacity: {cpu: "4"}}}
    expect: accepted
  - name: a broken object is deleted
    legacy: true
    operation: DELETE
    oldPatch: *broken
    expect: accepted
  - name: an edit beside the faults wakes only the rule that spans both taint lists
    legacy: true
    oldPatch: *broken
    patch: {spec: {nodeClassRef: {name: other}}}
    expect: rejected
    errors: [{field: spec.startupTaints, message: "as one in taints"}]
  - name: an object with an empty spec loses its finalizer
    legacy: true
    oldPatch: [{op: add, path: /metadata/finalizers, value: [karpenter.sh/termination]}, {op: add, path: /spec, value: {}}]
    patch: {metadata: {finalizers: null}}
    expect: accepted
  - name: an object that lacks required fields loses its finalizer
    legacy: true
    oldPatch:
      metadata: {finalizers: [karpenter.sh/termination]}
      spec: {requirements: [{}], taints: [{}], startupTaints: [{}]}
    patch: {metadata: {finalizers: null}}
    expect: accepted
  - name: an object that is over the bounds loses its finalizer
    legacy: true
    oldPatch: {metadata: {finalizers: [karpenter.sh/termination]}, spec: {taints: *taints251, kubelet: {maxPods: 2147483648}}}
    patch: {metadata: {finalizers: null}}
    expect: accepted
  - name: a bad requirement does not block an edit elsewhere
    legacy: true
    oldPatch: [{op: add, path: /spec/requirements/-, value: {key: team, operator: In}}]
    patch: {spec: {nodeClassRef: {name: other}}}
    expect: accepted
  - name: a bad requirement is judged again when the list grows
    legacy: true
    oldPatch: [{op: add, path: /spec/requirements/-, value: {key: team, operator: In}}]
    patch: [{op: add, path: /spec/requirements/-, value: {key: team, operator: Exists}}]
    expect: rejected
    errors: [{field: spec.requirements, message: "needs at least one value"}]
  - name: a bad requirement is mended
    legacy: true
    oldPatch: [{op: add, path: /spec/requirements/-, value: {key: team, operator: In}}]
    patch: [{op: add, path: /spec/requirements/2/values, value: [blue]}]
    expect: accepted
  - name: repeated taints do not block new startup taints
    legacy: true
    oldPatch: {spec: {taints: [{key: gpu, effect: NoSchedule}, {key: gpu, effect: NoSchedule}]}}
    patch: {spec: {startupTaints: [{key: other, effect: NoSchedule}]}}
    expect: accepted
  - name: repeated taints are judged again when the list grows
    legacy: true
    oldPatch: {spec: {taints: [{key: gpu, effect: NoSchedule}, {key: gpu, effect: NoSchedule}]}}
    patch: [{op: add, path: /spec/taints/-, value: {key: other, effect: NoSchedule}}]
    expect: rejected
    errors: [{field: spec.taints, message: "two taints have the same key and effect"}]
  - name: a bad reservation does not block another kubelet setting
    legacy: true
    oldPatch: {spec: {kubelet: {kubeReserved: {cpu: "-1"}}}}
    patch: {spec: {kubelet: {maxPods: 10}}}
    expect: accepted
  - name: a bad reservation is judged again when its map changes
    legacy: true
    oldPatch: {spec: {kubelet: {kubeReserved: {cpu: "-1"}}}}
    patch: {spec: {kubelet: {kubeReserved: {pid: "1"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved, message: "may not be negative"}]
  - name: a bad grace period does not block a new threshold
    legacy: true
    oldPatch:
      spec:
        kubelet:
          evictionSoft: {memory.available: "5%", pid.available: "5%"}
          evictionSoftGracePeriod: {memory.available: "1m", pid.available: soon}
    patch: {spec: {kubelet: {evictionSoft: {memory.available: "9%"}}}}
    expect: accepted
  - name: crossed thresholds do not block an edit outside the kubelet
    legacy: true
    oldPatch: {spec: {kubelet: {imageGCHighThresholdPercent: 10, imageGCLowThresholdPercent: 20}}}
    patch: {spec: {nodeClassRef: {name: other}}}
    expect: accepted
  - name: crossed thresholds are judged again when the kubelet changes
    legacy: true
    oldPatch: {spec: {kubelet: {imageGCHighThresholdPercent: 10, imageGCLowThresholdPercent: 20}}}
    patch: {spec: {kubelet: {maxPods: 10}}}
    expect: rejected
    errors: [{field: spec.kubelet.imageGCHighThresholdPercent, message: "must be greater than"}]
  - name: a stored number past 32 bits does not hide a new fault
    legacy: true
    oldPatch: {spec: {kubelet: {maxPods: 2147483648}}}
    patch: {spec: {taints: [{key: gpu, effect: NoSchedule}, {key: gpu, effect: NoSchedule}]}}
    expect: rejected
    errors: [{field: spec.taints, message: "two taints have the same key and effect"}]
  - name: a bad request does not block an edit elsewhere
    legacy: true
    oldPatch: {spec: {resources: {requests: {cpu: "8", memory: "1e.5"}}}}
    patch: {spec: {nodeClassRef: {name: other}}}
    expect: accepted
  - name: a bad request is judged again when its map changes
    legacy: true
    oldPatch: {spec: {resources: {requests: {cpu: "8", memory: "1e.5"}}}}
    patch: {spec: {resources: {requests: {pods: "1"}}}}
    expect: rejected
    errors: [{field: spec.resources.requests, message: "an exponent must be a whole number"}]
