# Pools stored before the policies. Only a change to the spec is judged, and then all of the spec is.
base: _base.yaml
anchors:
  - &broken
    metadata: {finalizers: [example.com/hold]}
    spec:
      template:
        spec:
          taints: [{key: gpu, effect: NoSchedule}, {key: gpu, effect: NoSchedule}]
          expireAfter: 9999999h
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
    patch: {spec: {weight: 5}}
    expect: rejected
  - name: a broken object is half mended
    legacy: true
    oldPatch: *broken
    patch: {spec: {template: {spec: {expireAfter: Never}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints}]
  - name: a broken object is mended
    legacy: true
    oldPatch: *broken
    patch: {spec: {template: {spec: {expireAfter: Never, taints: [{key: gpu, effect: NoSchedule}]}}}}
    expect: accepted
  - name: a sound object changes
    oldPatch: {}
    patch: {spec: {weight: 5}}
    expect: accepted
  - name: a sound object is broken by an update
    oldPatch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}]}}}}
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}, {key: gpu, effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints}]
  - name: a pool whose status does not decode changes
    legacy: true
    oldPatch: {status: {resources: {cpu: "1e1.5"}}}
    patch: {spec: {weight: 5}}
    expect: accepted
