# Karpenter copies these to each NodeClaim, which the API server would then refuse.
base: _base.yaml
cases:
  - name: a name of 63 characters
    patch: {metadata: {name: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}}
    expect: accepted
  - name: a name of 64 characters
    patch: {metadata: {name: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}}
    expect: rejected
    errors: [{field: metadata.name}]
  - name: a name with a dot and a leading digit
    patch: {metadata: {name: 1.batch}}
    expect: accepted
  - name: a long name is generated
    note: The server cuts it to 63 characters.
    patch: {metadata: {name: null, generateName: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}}
    expect: accepted
  - name: a stored pool with a long name changes
    legacy: true
    oldPatch: {metadata: {name: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}}
    patch: {spec: {weight: 5}}
    expect: accepted
  - name: a node class of 63 characters
    patch: {spec: {template: {spec: {nodeClassRef: {name: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}}}}}
    expect: accepted
  - name: a node class of 64 characters
    patch: {spec: {template: {spec: {nodeClassRef: {name: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.nodeClassRef.name}]
  - name: a node class with a space
    patch: {spec: {template: {spec: {nodeClassRef: {name: my workers}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.nodeClassRef.name}]
  - name: an annotation with capitals in its domain
    patch: {spec: {template: {metadata: {annotations: {Example.com/Owner: any text}}}}}
    expect: accepted
  - name: an annotation of 63 characters
    patch: {spec: {template: {metadata: {annotations: {nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn: any text}}}}}
    expect: accepted
  - name: an annotation of 64 characters
    patch: {spec: {template: {metadata: {annotations: {nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn: any text}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.annotations}]
  - name: an annotation with a space
    patch: {spec: {template: {metadata: {annotations: {cost centre: any text}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.annotations}]
