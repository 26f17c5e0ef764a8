# The CRD bounds a key's whole length, but not its two parts.
base: _base.yaml
cases:
  - name: no requirements
    patch: {spec: {template: {spec: {requirements: []}}}}
    expect: accepted
  - name: a name of 63 characters
    patch: {spec: {template: {spec: {requirements: [{key: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn, operator: Exists}]}}}}
    expect: accepted
  - name: a name of 64 characters
    patch: {spec: {template: {spec: {requirements: [{key: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn, operator: Exists}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a name of 64 characters after a prefix
    patch: {spec: {template: {spec: {requirements: [{key: example.com/nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn, operator: Exists}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a prefix of 253 characters
    patch: {spec: {template: {spec: {requirements: [{key: ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd/a, operator: Exists}]}}}}
    expect: accepted
  - name: a prefix of 254 characters
    patch: {spec: {template: {spec: {requirements: [{key: ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.dddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd/a, operator: Exists}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: the key that names the node class
    note: The CRD lists this key as allowed, and the controller does not.
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.k8s.aws/ec2nodeclass, operator: Exists}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: the key that names the pool
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.sh/nodepool, operator: Exists}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: the host name
    patch: {spec: {template: {spec: {requirements: [{key: kubernetes.io/hostname, operator: Exists}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a misspelt instance label
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.k8s.aws/instance-famly, operator: Exists}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a deprecated beta key
    patch: {spec: {template: {spec: {requirements: [{key: failure-domain.beta.kubernetes.io/zone, operator: Exists}]}}}}
    expect: accepted
  - name: the zone id
    patch: {spec: {template: {spec: {requirements: [{key: topology.k8s.aws/zone-id, operator: Exists}]}}}}
    expect: accepted
  - name: Karpenter's domain in the name part
    patch: {spec: {template: {spec: {requirements: [{key: example.com/karpenter.sh, operator: Exists}]}}}}
    expect: accepted
  - name: a space in a key
    patch: {spec: {template: {spec: {requirements: [{key: "a b", operator: Exists}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
