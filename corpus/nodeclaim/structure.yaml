# What must be there, and what absent, null and empty mean.
base: _base.yaml
cases:
  - name: the base is valid
    expect: accepted
  - name: spec is required
    patch: {spec: null}
    expect: rejected
    errors: [{field: spec, reason: FieldValueRequired}]
  - name: spec must be an object
    patch: {spec: [1]}
    expect: rejected
    errors: [{field: spec, reason: FieldValueTypeInvalid}]
  - name: nodeClassRef is required
    patch: {spec: {nodeClassRef: null}}
    expect: rejected
    errors: [{field: spec.nodeClassRef, reason: FieldValueRequired}]
  - name: a null nodeClassRef is absent
    patch: [{op: add, path: /spec/nodeClassRef, value: null}]
    expect: rejected
    errors: [{field: spec.nodeClassRef, reason: FieldValueRequired}]
  - name: nodeClassRef needs a name
    patch: {spec: {nodeClassRef: {name: null, kind: EC2NodeClass}}}
    expect: rejected
    errors: [{field: spec.nodeClassRef.name, reason: FieldValueRequired}]
  - name: nodeClassRef may be all empty strings
    patch: {spec: {nodeClassRef: {name: "", kind: "", apiVersion: ""}}}
    expect: accepted
  - name: nodeClassRef in full
    patch: {spec: {nodeClassRef: {kind: EC2NodeClass, apiVersion: karpenter.k8s.aws/v1beta1}}}
    expect: accepted
  - name: a number is no name
    patch: {spec: {nodeClassRef: {name: 7}}}
    expect: rejected
    errors: [{field: spec.nodeClassRef.name, reason: FieldValueTypeInvalid}]
  - name: an unknown field
    patch: {spec: {tolerations: []}}
    expect: rejected
    layer: decode
    errors: [{message: "unknown field"}]
  - name: field names are case-sensitive
    patch: {spec: {Taints: []}}
    expect: rejected
    layer: decode
    errors: [{message: "unknown field"}]
  - name: null optional fields are absent
    patch:
      - {op: add, path: /spec/taints, value: null}
      - {op: add, path: /spec/startupTaints, value: null}
      - {op: add, path: /spec/kubelet, value: null}
      - {op: add, path: /spec/resources, value: null}
    expect: accepted
    stored: {spec: {taints: null, startupTaints: null, kubelet: null, resources: null}}
  - name: empty optional fields stay
    patch: {spec: {taints: [], startupTaints: [], kubelet: {}, resources: {}}}
    expect: accepted
    stored: {spec: {taints: [], startupTaints: []}}
  - name: a status is dropped from a create
    patch: {status: {capacity: {cpu: lots}}}
    expect: accepted
    stored: {status: null}
