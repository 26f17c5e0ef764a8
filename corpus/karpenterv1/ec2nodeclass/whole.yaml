# A node class needs a spec, and a name that fits in a NodeClaim's label.
base: _base.yaml
cases:
  - name: no spec
    patch: {spec: null}
    expect: rejected
    errors: [{field: spec}]
  - name: a name of 63 characters
    patch: {metadata: {name: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}}
    expect: accepted
  - name: a name of 64 characters
    patch: {metadata: {name: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}}
    expect: rejected
    errors: [{field: metadata.name}]
  - name: a name with a dot
    patch: {metadata: {name: workers.v2}}
    expect: accepted
  - name: a stored node class with a long name changes
    legacy: true
    oldPatch: {metadata: {name: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}}
    patch: {spec: {tags: {team: search}}}
    expect: accepted
