# Overlays stored before the policies. Only a change to the spec is judged, and then all of the spec is.
base: _base.yaml
anchors:
  - &broken
    metadata: {finalizers: [example.com/hold]}
    spec: {capacity: {vpc.amazonaws.com/efa: 1}}
cases:
  - name: a broken object loses its finalizer
    legacy: true
    oldPatch: *broken
    patch: {metadata: {finalizers: null}}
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
    patch: {status: {conditions: []}}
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
    errors: [{field: spec.capacity}]
  - name: a broken object is mended
    legacy: true
    oldPatch: *broken
    patch: {spec: {capacity: null}}
    expect: accepted
  - name: a sound object changes
    oldPatch: {}
    patch: {spec: {weight: 5}}
    expect: accepted
