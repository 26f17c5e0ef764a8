# The tags put on instances.
base: _base.yaml
cases:
  - name: ordinary tags
    patch: {spec: {tags: {Name: worker, "cost centre": "42"}}}
    expect: accepted

  - name: no tags at all
    patch: {spec: {tags: {}}}
    expect: accepted

  - name: a value may be empty
    patch: {spec: {tags: {spot: ""}}}
    expect: accepted

  - name: a null value is an absent tag
    patch: [{op: add, path: /spec/tags, value: {karpenter.sh/nodepool: null}}]
    expect: accepted

  - name: a value is text
    patch: {spec: {tags: {replicas: 3}}}
    expect: rejected
    errors:
      - {field: spec.tags, reason: FieldValueTypeInvalid}

  - name: tags are a map
    patch: {spec: {tags: [worker]}}
    expect: rejected
    errors:
      - {field: spec.tags, reason: FieldValueTypeInvalid}

  - name: an empty key
    patch: {spec: {tags: {"": worker}}}
    expect: rejected
    errors:
      - {field: spec.tags, message: key must not be empty}

  - name: an empty key among good ones
    patch: {spec: {tags: {a: b, "": worker, c: d}}}
    expect: rejected
    errors:
      - {field: spec.tags, message: key must not be empty}

  - name: karpenter.sh/nodepool is reserved
    patch: {spec: {tags: {team: payments, karpenter.sh/nodepool: mine}}}
    expect: rejected
    errors:
      - {field: spec.tags, message: Karpenter sets}

  - name: karpenter.sh/nodeclaim is reserved
    patch: {spec: {tags: {team: payments, karpenter.sh/nodeclaim: mine}}}
    expect: rejected
    errors:
      - {field: spec.tags, message: Karpenter sets}

  - name: karpenter.sh/managed-by is reserved
    patch: {spec: {tags: {team: payments, karpenter.sh/managed-by: mine}}}
    expect: rejected
    errors:
      - {field: spec.tags, message: Karpenter sets}

  - name: karpenter.k8s.aws/ec2nodeclass is reserved
    patch: {spec: {tags: {team: payments, karpenter.k8s.aws/ec2nodeclass: mine}}}
    expect: rejected
    errors:
      - {field: spec.tags, message: Karpenter sets}

  - name: a reserved key is matched exactly
    patch: {spec: {tags: {karpenter.sh/nodepools: a, Karpenter.sh/nodepool: b, my.karpenter.sh/nodeclaim: c}}}
    expect: accepted

  - name: a reserved key may be a value
    patch: {spec: {tags: {source: karpenter.sh/nodepool}}}
    expect: accepted

  - name: the discovery tag is free
    patch: {spec: {tags: {karpenter.sh/discovery: prod}}}
    expect: accepted

  - name: a cluster tag among good ones
    patch: {spec: {tags: {team: payments, kubernetes.io/cluster/prod: owned}}}
    expect: rejected
    errors:
      - {field: spec.tags, message: begin with kubernetes.io/cluster}

  - name: the bare cluster prefix
    patch: {spec: {tags: {kubernetes.io/cluster: prod}}}
    expect: rejected
    errors:
      - {field: spec.tags, message: begin with kubernetes.io/cluster}

  - name: a key that only begins like a cluster tag
    note: A Karpenter quirk, kept. The prefix has no closing slash.
    patch: {spec: {tags: {kubernetes.io/clusterrole: admin}}}
    expect: rejected
    errors:
      - {field: spec.tags, message: begin with kubernetes.io/cluster}

  - name: one letter short of the cluster prefix
    patch: {spec: {tags: {kubernetes.io/cluste: prod}}}
    expect: accepted

  - name: the cluster prefix inside a key
    patch: {spec: {tags: {old.kubernetes.io/cluster/prod: owned}}}
    expect: accepted

  - name: all three faults at once
    patch: {spec: {tags: {"": a, karpenter.sh/nodeclaim: b, kubernetes.io/cluster/prod: c}}}
    expect: rejected
    errors:
      - {field: spec.tags, message: key must not be empty}
      - {field: spec.tags, message: Karpenter sets}
      - {field: spec.tags, message: begin with kubernetes.io/cluster}

  - name: an update may add, change and remove tags
    oldPatch: {spec: {tags: {team: payments, stage: test}}}
    patch: {spec: {tags: {team: search, stage: null, owner: ops}}}
    expect: accepted

  - name: an update may not add a reserved tag
    oldPatch: {spec: {tags: {team: payments}}}
    patch: {spec: {tags: {karpenter.sh/managed-by: me}}}
    expect: rejected
    errors:
      - {field: spec.tags, message: Karpenter sets}
