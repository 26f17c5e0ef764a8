# The key of a requirement: its syntax, its lengths and its domain. Each case appends to the valid requirements
# of the base.
base: _base.yaml
anchors:
  - &word63 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &word64 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &key1-63 p/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &key1-64 p/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &key253-1 ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp/a
  - &key254-1 pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp/a
  - &key253-62 ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &key253-63 ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
cases:
  - name: keys with and without a prefix
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: a, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: Team_1.x-y, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: example.com/team, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: a--b.c/D, operator: Exists}}
    expect: accepted
  - name: a key is required
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {operator: Exists}}]
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2].key", reason: FieldValueRequired}]
  - name: an empty key
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: "", operator: Exists}}]
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2].key", reason: FieldValueInvalid}]
  - name: two slashes
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: a/b/c, operator: Exists}}]
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2].key", reason: FieldValueInvalid}]
  - name: upper case in the prefix
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: Example.com/team, operator: Exists}}]
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2].key", reason: FieldValueInvalid}]
  - name: an empty prefix
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: /team, operator: Exists}}]
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2].key", reason: FieldValueInvalid}]
  - name: a hyphen last
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team-, operator: Exists}}]
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2].key", reason: FieldValueInvalid}]
  - name: a letter outside ASCII
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: "équipe", operator: Exists}}]
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2].key", reason: FieldValueInvalid}]
  - name: a trailing newline
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: "team\n", operator: Exists}}]
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2].key", reason: FieldValueInvalid}]
  - name: a name of 63 characters
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: *word63, operator: Exists}}]
    expect: accepted
  - name: a name of 64 characters
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: *word64, operator: Exists}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "a key may have at most 63 characters"}]
  - name: a name of 63 characters after a prefix
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: *key1-63, operator: Exists}}]
    expect: accepted
  - name: a name of 64 characters after a prefix
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: *key1-64, operator: Exists}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "a key may have at most 63 characters"}]
  - name: a prefix of 253 characters
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: *key253-1, operator: Exists}}]
    expect: accepted
  - name: a prefix of 254 characters
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: *key254-1, operator: Exists}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "a key may have at most 63 characters"}]
  - name: a key of 316 characters
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: *key253-62, operator: Exists}}]
    expect: accepted
  - name: a key of 317 characters
    note: A quirk kept from Karpenter. Kubernetes allows 317.
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: *key253-63, operator: Exists}}]
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2].key", reason: FieldValueTooLong}]
  - name: every well-known key
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: karpenter.sh/capacity-type, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: kubernetes.io/arch, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: kubernetes.io/os, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: topology.kubernetes.io/region, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: topology.kubernetes.io/zone, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: node.kubernetes.io/instance-type, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: node.kubernetes.io/windows-build, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: topology.k8s.aws/zone-id, operator: Exists}}
    expect: accepted
  - name: every deprecated key
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: beta.kubernetes.io/arch, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: beta.kubernetes.io/instance-type, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: beta.kubernetes.io/os, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: failure-domain.beta.kubernetes.io/region, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: failure-domain.beta.kubernetes.io/zone, operator: Exists}}
    expect: accepted
  - name: every instance key of AWS
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-accelerator-count,
      operator: Exists}}, {op: add, path: /spec/template/spec/requirements/-,
      value: {key: karpenter.k8s.aws/instance-accelerator-manufacturer, operator: Exists}}, {op: add,
      path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-accelerator-name, operator: Exists}},
      {op: add, path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-category, operator: Exists}},
      {op: add, path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-cpu, operator: Exists}},
      {op: add, path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-cpu-manufacturer,
      operator: Exists}}, {op: add, path: /spec/template/spec/requirements/-,
      value: {key: karpenter.k8s.aws/instance-ebs-bandwidth, operator: Exists}}, {op: add,
      path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-encryption-in-transit-supported,
      operator: Exists}}, {op: add, path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-family,
      operator: Exists}}, {op: add, path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-generation,
      operator: Exists}}, {op: add, path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-gpu-count,
      operator: Exists}}, {op: add, path: /spec/template/spec/requirements/-,
      value: {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: Exists}}, {op: add,
      path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-gpu-memory, operator: Exists}}, {op: add,
      path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-gpu-name, operator: Exists}}, {op: add,
      path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-hypervisor, operator: Exists}}, {op: add,
      path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-local-nvme, operator: Exists}}, {op: add,
      path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-memory, operator: Exists}}, {op: add,
      path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-network-bandwidth, operator: Exists}},
      {op: add, path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-size, operator: Exists}}]
    expect: accepted
  - name: the key of the pool
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: karpenter.sh/nodepool, operator: Exists}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "is set by Karpenter"}]
  - name: the host name
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: kubernetes.io/hostname, operator: Exists}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "must be a well-known label"}]
  - name: the domain k8s.io
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: k8s.io/team, operator: Exists}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "must be a well-known label"}]
  - name: the domain karpenter.sh
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: karpenter.sh/team, operator: Exists}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "must be a well-known label"}]
  - name: a subdomain of a reserved domain
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team.kubernetes.io/a, operator: Exists}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "must be a well-known label"}]
  - name: a well-known key in another case
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: kubernetes.io/OS, operator: Exists}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "must be a well-known label"}]
  - name: an unknown instance key
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws/instance-color, operator: Exists}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "must be a known instance label"}]
  - name: a subdomain of the AWS domain
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team.karpenter.k8s.aws/a, operator: Exists}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "must be a known instance label"}]
  - name: the open domains and their subdomains
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: kops.k8s.io/a, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: node.kubernetes.io/a, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: node-restriction.kubernetes.io/a, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team.node.kubernetes.io/a, operator: Exists}}
    expect: accepted
  - name: a reserved domain that is not the end of the prefix
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: kubernetes.io.example.com/a, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: example.com/kubernetes.io, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: example.com/karpenter.k8s.aws, operator: Exists}}
    expect: accepted
  - name: a domain that merely ends like a reserved one
    note: A quirk kept from Karpenter. Domains match as plain suffixes, with no regard for dots.
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: cluster.x-k8s.io/a, operator: Exists}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "must be a well-known label"}]
  - name: a domain that merely ends like an open one
    note: A quirk kept from Karpenter. Domains match as plain suffixes, with no regard for dots.
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: mynode.kubernetes.io/a, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: mykops.k8s.io/a, operator: Exists}}
    expect: accepted
  - name: a key with no slash is its own domain
    note: A quirk kept from Karpenter.
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team.k8s.io, operator: Exists}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "must be a well-known label"}]
  - name: a key with no slash in the AWS domain
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: karpenter.k8s.aws, operator: Exists}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "must be a known instance label"}]
  - name: a key with no slash in an open domain
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: node.kubernetes.io, operator: Exists}}]
    expect: accepted
