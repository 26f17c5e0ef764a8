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
  - name: template is required
    patch: {spec: {template: null}}
    expect: rejected
    errors: [{field: spec.template, reason: FieldValueRequired}]
  - name: template must be an object
    patch: {spec: {template: [a]}}
    expect: rejected
    errors: [{field: spec.template, reason: FieldValueTypeInvalid}]
  - name: the template's spec is required
    patch: {spec: {template: {spec: null}}}
    expect: rejected
    errors: [{field: spec.template.spec, reason: FieldValueRequired}]
  - name: the template's spec must be an object
    patch: {spec: {template: {spec: [a]}}}
    expect: rejected
    errors: [{field: spec.template.spec, reason: FieldValueTypeInvalid}]
  - name: nodeClassRef is required
    patch: {spec: {template: {spec: {nodeClassRef: null}}}}
    expect: rejected
    errors: [{field: spec.template.spec.nodeClassRef, reason: FieldValueRequired}]
  - name: a null nodeClassRef is absent
    patch: [{op: add, path: /spec/template/spec/nodeClassRef, value: null}]
    expect: rejected
    errors: [{field: spec.template.spec.nodeClassRef, reason: FieldValueRequired}]
  - name: nodeClassRef needs a name
    patch: {spec: {template: {spec: {nodeClassRef: {name: null, kind: EC2NodeClass}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.nodeClassRef.name, reason: FieldValueRequired}]
  - name: nodeClassRef may be all empty strings
    patch: {spec: {template: {spec: {nodeClassRef: {name: "", kind: "", apiVersion: ""}}}}}
    expect: accepted
  - name: nodeClassRef in full
    patch: {spec: {template: {spec: {nodeClassRef: {kind: EC2NodeClass, apiVersion: karpenter.k8s.aws/v1beta1}}}}}
    expect: accepted
  - name: a number is no name
    patch: {spec: {template: {spec: {nodeClassRef: {name: 7}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.nodeClassRef.name, reason: FieldValueTypeInvalid}]
  - name: an unknown field
    patch: {spec: {template: {spec: {tolerations: []}}}}
    expect: rejected
    layer: decode
    errors: [{message: "unknown field"}]
  - name: field names are case-sensitive
    patch: {spec: {template: {spec: {Taints: []}}}}
    expect: rejected
    layer: decode
    errors: [{message: "unknown field"}]
  - name: null optional fields are absent
    patch:
      - {op: add, path: /spec/template/spec/taints, value: null}
      - {op: add, path: /spec/template/spec/startupTaints, value: null}
      - {op: add, path: /spec/template/spec/kubelet, value: null}
      - {op: add, path: /spec/template/spec/resources, value: null}
    expect: accepted
    stored: {spec: {template: {spec: {taints: null, startupTaints: null, kubelet: null, resources: null}}}}
  - name: empty optional fields stay
    patch: {spec: {template: {spec: {taints: [], startupTaints: [], kubelet: {}, resources: {}}}}}
    expect: accepted
    stored: {spec: {template: {spec: {taints: [], startupTaints: []}}}}
  - name: a status is dropped from a create
    patch: {status: {resources: {cpu: lots}}}
    expect: accepted
    stored: {status: null}
  - name: a template may not request resources
    patch: {spec: {template: {spec: {resources: {requests: {cpu: "1"}}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.resources, reason: FieldValueTooMany}]
  - name: a template may not have even empty requests
    patch: {spec: {template: {spec: {resources: {requests: {}}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.resources, reason: FieldValueTooMany}]
  - name: weight 1
    patch: {spec: {weight: 1}}
    expect: accepted
  - name: weight 100
    patch: {spec: {weight: 100}}
    expect: accepted
  - name: weight 0
    patch: {spec: {weight: 0}}
    expect: rejected
    errors: [{field: spec.weight, reason: FieldValueInvalid}]
  - name: weight 101
    patch: {spec: {weight: 101}}
    expect: rejected
    errors: [{field: spec.weight, reason: FieldValueInvalid}]
  - name: a weight written as a string
    patch: {spec: {weight: "10"}}
    expect: rejected
    errors: [{field: spec.weight, reason: FieldValueTypeInvalid}]
