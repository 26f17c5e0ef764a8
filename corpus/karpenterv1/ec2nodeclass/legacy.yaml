# Node classes stored before the policies. Only a change to the spec is judged, and then all of the spec is.
base: _base.yaml
anchors:
  - &broken
    metadata: {finalizers: [karpenter.k8s.aws/termination]}
    spec:
      kubelet:
        evictionSoft: {memory.available: 5%}
        evictionSoftGracePeriod: {memory.available: "90"}
cases:
  - name: a broken object loses its finalizer
    legacy: true
    oldPatch: *broken
    patch: {metadata: {finalizers: null}}
    expect: accepted
  - name: a broken object takes an annotation
    legacy: true
    oldPatch: *broken
    patch: {metadata: {annotations: {owner: platform}}}
    expect: accepted
  - name: a broken object is applied again
    legacy: true
    oldPatch: *broken
    patch: {}
    expect: accepted
  - name: a broken object takes a status
    legacy: true
    oldPatch: *broken
    subresource: status
    patch: {status: {conditions: [{type: Ready, status: "False", reason: Invalid, message: "", lastTransitionTime: "2031-05-06T07:08:09Z"}]}}
    expect: accepted
  - name: a broken object is deleted
    legacy: true
    oldPatch: *broken
    operation: DELETE
    expect: accepted
  - name: a broken object changes another field
    legacy: true
    oldPatch: *broken
    patch: {spec: {tags: {team: search}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionSoftGracePeriod}]
  - name: a broken object is mended
    legacy: true
    oldPatch: *broken
    patch: {spec: {kubelet: {evictionSoftGracePeriod: {memory.available: 90s}}}}
    expect: accepted
  - name: a broken object loses its spec
    legacy: true
    oldPatch: *broken
    patch: {spec: null}
    expect: rejected
    errors: [{field: spec}]
  - name: a sound object changes
    oldPatch: {}
    patch: {spec: {tags: {team: search}}}
    expect: accepted
  - name: a sound object is broken by an update
    oldPatch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: 90s}}}}
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: "90"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionSoftGracePeriod}]
  - name: an object with no spec loses its finalizer
    legacy: true
    oldPatch: {metadata: {finalizers: [karpenter.k8s.aws/termination]}, spec: null}
    patch: {metadata: {finalizers: null}}
    expect: accepted
