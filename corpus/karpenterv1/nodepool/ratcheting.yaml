# Pools that break the CRD's own rules. The server forgives a field that an update leaves alone; the controller does not.
base: _base.yaml
cases:
  - name: a stored label value with a space
    legacy: true
    oldPatch: {spec: {template: {metadata: {labels: {team: "a b"}}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: a stored label value of 64 characters
    legacy: true
    oldPatch: {spec: {template: {metadata: {labels: {team: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: a stored label that names the pool
    legacy: true
    oldPatch: {spec: {template: {metadata: {labels: {karpenter.sh/nodepool: batch}}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: a stored label under Karpenter's domain
    legacy: true
    oldPatch: {spec: {template: {metadata: {labels: {team.karpenter.sh/name: a}}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: a stored label that only ends like Karpenter's domain
    legacy: true
    oldPatch: {spec: {template: {metadata: {labels: {mykarpenter.sh/name: a}}}}}
    patch: {spec: {weight: 5}}
    expect: accepted
  - name: a stored requirement on the host name
    legacy: true
    oldPatch: {spec: {template: {spec: {requirements: [{key: kubernetes.io/hostname, operator: Exists}]}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a stored requirement key with a space
    legacy: true
    oldPatch: {spec: {template: {spec: {requirements: [{key: "a b", operator: Exists}]}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a stored requirement with no key
    legacy: true
    oldPatch: {spec: {template: {spec: {requirements: [{operator: Exists}]}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a stored unknown operator
    legacy: true
    oldPatch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Equals, values: [a]}]}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a stored In with an empty list
    legacy: true
    oldPatch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: []}]}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a stored In with too few values
    legacy: true
    oldPatch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: [a], minValues: 2}]}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a stored comparison with two numbers
    legacy: true
    oldPatch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Gt, values: ["1", "2"]}]}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a stored fractional minValues
    legacy: true
    oldPatch: {spec: {template: {spec: {requirements: [{key: a, operator: Exists, minValues: 1.5}]}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a stored taint with an unknown effect
    legacy: true
    oldPatch: {spec: {template: {spec: {taints: [{key: gpu, effect: Evict}]}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.spec.taints}]
  - name: a stored taint with no effect
    legacy: true
    oldPatch: {spec: {template: {spec: {taints: [{key: gpu}]}}}}
    patch: {spec: {weight: 5}}
    expect: accepted
  - name: a stored taint with an empty value
    legacy: true
    oldPatch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, value: ""}]}}}}
    patch: {spec: {weight: 5}}
    expect: accepted
  - name: a stored taint from a leap day that never was
    legacy: true
    oldPatch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, timeAdded: "2100-02-29T00:00:00Z"}]}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.spec.taints}]
  - name: a stored startup taint with an unknown effect
    legacy: true
    oldPatch: {spec: {template: {spec: {startupTaints: [{key: gpu, effect: Evict}]}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.spec.startupTaints}]
  - name: a stored startup taint with no effect
    legacy: true
    oldPatch: {spec: {template: {spec: {startupTaints: [{key: gpu}]}}}}
    patch: {spec: {weight: 5}}
    expect: accepted
  - name: a stored startup taint with an empty value
    legacy: true
    oldPatch: {spec: {template: {spec: {startupTaints: [{key: gpu, effect: NoSchedule, value: ""}]}}}}
    patch: {spec: {weight: 5}}
    expect: accepted
  - name: a stored startup taint from a leap day that never was
    legacy: true
    oldPatch: {spec: {template: {spec: {startupTaints: [{key: gpu, effect: NoSchedule, timeAdded: "2100-02-29T00:00:00Z"}]}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.spec.startupTaints}]
  - name: a stored taint from 31 April
    legacy: true
    oldPatch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, timeAdded: "2031-04-31T00:00:00Z"}]}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.spec.taints}]
  - name: a stored duration in days
    legacy: true
    oldPatch: {spec: {template: {spec: {expireAfter: 30d}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.spec.expireAfter}]
  - name: a stored fractional duration
    legacy: true
    oldPatch: {spec: {template: {spec: {expireAfter: 1.5h}}}}
    patch: {spec: {weight: 5}}
    expect: accepted
  - name: a stored grace period of Never
    legacy: true
    oldPatch: {spec: {template: {spec: {terminationGracePeriod: Never}}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.template.spec.terminationGracePeriod}]
  - name: a stored limit with an unknown unit
    legacy: true
    oldPatch: {spec: {limits: {memory: 5GB}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.limits}]
  - name: a stored limit between spaces
    legacy: true
    oldPatch: {spec: {limits: {memory: " 5G "}}}
    patch: {spec: {weight: 5}}
    expect: accepted
  - name: a stored limit with a newline
    legacy: true
    oldPatch: {spec: {limits: {memory: "5G\n"}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.limits}]
  - name: a stored weight beyond 32 bits
    legacy: true
    oldPatch: {spec: {weight: 2147483648}}
    patch: {spec: {limits: {cpu: 8}}}
    expect: rejected
    errors: [{field: spec.weight}]
