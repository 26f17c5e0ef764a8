# The CRD checks the values of template labels, but not the syntax of their keys.
base: _base.yaml
cases:
  - name: plain and prefixed keys
    patch: {spec: {template: {metadata: {labels: {team: search, example.com/cost_centre.v2: "7"}}}}}
    expect: accepted
  - name: an empty value
    patch: {spec: {template: {metadata: {labels: {spare: ""}}}}}
    expect: accepted
  - name: a name of 63 characters
    patch: {spec: {template: {metadata: {labels: {nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn: a}}}}}
    expect: accepted
  - name: a name of 64 characters
    patch: {spec: {template: {metadata: {labels: {nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: a prefix of 253 characters
    patch: {spec: {template: {metadata: {labels: {ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd/a: b}}}}}
    expect: accepted
  - name: a prefix of 254 characters
    patch: {spec: {template: {metadata: {labels: {ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.dddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd/a: b}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: a space in a key
    patch: {spec: {template: {metadata: {labels: {"cost centre": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: an empty key
    patch: {spec: {template: {metadata: {labels: {"": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: a key with two slashes
    patch: {spec: {template: {metadata: {labels: {"example.com/team/name": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: a key with an empty prefix
    patch: {spec: {template: {metadata: {labels: {"/team": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: a key with an empty name
    patch: {spec: {template: {metadata: {labels: {"example.com/": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: a capital in the prefix
    patch: {spec: {template: {metadata: {labels: {"Example.com/team": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: an underscore in the prefix
    patch: {spec: {template: {metadata: {labels: {"my_org.com/team": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: two dots in the prefix
    patch: {spec: {template: {metadata: {labels: {"example..com/team": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: a key that starts with a hyphen
    patch: {spec: {template: {metadata: {labels: {"-team": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: a key that ends with a dot
    patch: {spec: {template: {metadata: {labels: {"team.": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: a colon in a key
    patch: {spec: {template: {metadata: {labels: {"aws:team": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: an accent in a key
    patch: {spec: {template: {metadata: {labels: {"équipe": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: a newline after a key
    patch: {spec: {template: {metadata: {labels: {"team\n": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: the label that names the node class
    note: The CRD lists this key as allowed, and the controller does not.
    patch: {spec: {template: {metadata: {labels: {karpenter.k8s.aws/ec2nodeclass: workers}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: the label that names the pool
    patch: {spec: {template: {metadata: {labels: {karpenter.sh/nodepool: batch}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: the host name
    patch: {spec: {template: {metadata: {labels: {kubernetes.io/hostname: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: an unknown key in Karpenter's domain
    patch: {spec: {template: {metadata: {labels: {karpenter.sh/team: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
  - name: a known instance label
    patch: {spec: {template: {metadata: {labels: {karpenter.k8s.aws/instance-family: m7g}}}}}
    expect: accepted
  - name: a deprecated beta label
    note: The v1beta1 webhook refused it.
    patch: {spec: {template: {metadata: {labels: {beta.kubernetes.io/arch: arm64}}}}}
    expect: accepted
  - name: a key in a domain of Kubernetes
    patch: {spec: {template: {metadata: {labels: {node-role.kubernetes.io/worker: ""}}}}}
    expect: accepted
  - name: a space in a value
    patch: {spec: {template: {metadata: {labels: {team: "a b"}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels}]
