# An overlay that fails Karpenter's validation is not applied. Its requirements are held to a pool's rules, but for two.
base: _base.yaml
cases:
  - name: no requirements
    patch: {spec: {requirements: []}}
    expect: accepted
  - name: the name of a pool
    note: A pool may not require this key.
    patch: {spec: {requirements: [{key: team, operator: Exists}, {key: karpenter.sh/nodepool, operator: In, values: [batch]}]}}
    expect: accepted
  - name: NotIn with a value
    patch: {spec: {requirements: [{key: team, operator: Exists}, {key: tier, operator: NotIn, values: [a]}]}}
    expect: accepted
  - name: a stored NotIn with no values
    note: A pool may have it.
    legacy: true
    oldPatch: {spec: {requirements: [{key: team, operator: Exists}, {key: tier, operator: NotIn, values: []}]}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: "spec.requirements[1]"}]
  - name: a key of 63 characters
    patch: {spec: {requirements: [{key: team, operator: Exists}, {key: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn, operator: Exists}]}}
    expect: accepted
  - name: a key of 64 characters
    patch: {spec: {requirements: [{key: team, operator: Exists}, {key: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn, operator: Exists}]}}
    expect: rejected
    errors: [{field: "spec.requirements[1]"}]
  - name: the name of a node class
    patch: {spec: {requirements: [{key: team, operator: Exists}, {key: karpenter.k8s.aws/ec2nodeclass, operator: In, values: [workers]}]}}
    expect: rejected
    errors: [{field: "spec.requirements[1]"}]
  - name: a value of 63 characters
    patch: {spec: {requirements: [{key: team, operator: Exists}, {key: tier, operator: In, values: [nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn]}]}}
    expect: accepted
  - name: a value of 64 characters
    patch: {spec: {requirements: [{key: team, operator: Exists}, {key: tier, operator: In, values: [nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn]}]}}
    expect: rejected
    errors: [{field: "spec.requirements[1]"}]
  - name: a wildcard
    patch: {spec: {requirements: [{key: team, operator: Exists}, {key: node.kubernetes.io/instance-type, operator: In, values: ["m7g.*"]}]}}
    expect: rejected
    errors: [{field: "spec.requirements[1]"}]
  - name: a known capacity type among unknown ones
    patch: {spec: {requirements: [{key: team, operator: Exists}, {key: karpenter.sh/capacity-type, operator: In, values: [ondemand, spot]}]}}
    expect: accepted
  - name: only an unknown capacity type
    patch: {spec: {requirements: [{key: team, operator: Exists}, {key: karpenter.sh/capacity-type, operator: In, values: [ondemand]}]}}
    expect: rejected
    errors: [{field: "spec.requirements[1]"}]
  - name: In with no values
    note: The CRD's rule crashes, which refuses the object.
    patch: {spec: {requirements: [{key: team, operator: Exists}, {key: tier, operator: In}]}}
    expect: rejected
  - name: a comparison with a word
    note: The CRD's rule crashes here too.
    patch: {spec: {requirements: [{key: team, operator: Exists}, {key: tier, operator: Gt, values: [many]}]}}
    expect: rejected
