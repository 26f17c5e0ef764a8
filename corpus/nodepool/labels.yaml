# The labels and annotations that a pool puts on its nodes.
base: _base.yaml
anchors:
  - &word63 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &word64 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &key253-63 ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &key1-64 p/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &key254-1 pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp/a
  - &key253-63-io pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp.k8s.io/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &key253-63-aws ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp.karpenter.k8s.aws/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &key254-63-io ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp.k8s.io/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &key254-63-aws pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp.karpenter.k8s.aws/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &entries101 {k1: a, k2: a, k3: a, k4: a, k5: a, k6: a, k7: a, k8: a, k9: a, k10: a, k11: a, k12: a, k13: a, k14: a, k15: a,
    k16: a, k17: a, k18: a, k19: a, k20: a, k21: a, k22: a, k23: a, k24: a, k25: a, k26: a, k27: a, k28: a, k29: a, k30: a,
    k31: a, k32: a, k33: a, k34: a, k35: a, k36: a, k37: a, k38: a, k39: a, k40: a, k41: a, k42: a, k43: a, k44: a, k45: a,
    k46: a, k47: a, k48: a, k49: a, k50: a, k51: a, k52: a, k53: a, k54: a, k55: a, k56: a, k57: a, k58: a, k59: a, k60: a,
    k61: a, k62: a, k63: a, k64: a, k65: a, k66: a, k67: a, k68: a, k69: a, k70: a, k71: a, k72: a, k73: a, k74: a, k75: a,
    k76: a, k77: a, k78: a, k79: a, k80: a, k81: a, k82: a, k83: a, k84: a, k85: a, k86: a, k87: a, k88: a, k89: a, k90: a,
    k91: a, k92: a, k93: a, k94: a, k95: a, k96: a, k97: a, k98: a, k99: a, k100: a, k101: a}
cases:
  - name: no labels
    patch: {spec: {template: {metadata: {labels: {}}}}}
    expect: accepted
  - name: keys with and without a prefix
    patch: {spec: {template: {metadata: {labels: {team: a, A_b.c-d: a, example.com/team: a, a--b.c/D: a}}}}}
    expect: accepted
  - name: an empty key
    patch: {spec: {template: {metadata: {labels: {team: a, "": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "a key must be at most 63 letters"}]
  - name: a space in a key
    patch: {spec: {template: {metadata: {labels: {team: a, "my team": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "a key must be at most 63 letters"}]
  - name: two slashes
    patch: {spec: {template: {metadata: {labels: {team: a, a/b/c: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "a key must be at most 63 letters"}]
  - name: an empty prefix
    patch: {spec: {template: {metadata: {labels: {team: a, /a: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "a key must be at most 63 letters"}]
  - name: an empty name
    patch: {spec: {template: {metadata: {labels: {team: a, example.com/: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "a key must be at most 63 letters"}]
  - name: upper case in the prefix
    patch: {spec: {template: {metadata: {labels: {team: a, Example.com/a: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "a key must be at most 63 letters"}]
  - name: an empty part in the prefix
    patch: {spec: {template: {metadata: {labels: {team: a, a..b/c: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "a key must be at most 63 letters"}]
  - name: a hyphen beside a dot in the prefix
    patch: {spec: {template: {metadata: {labels: {team: a, a-.b/c: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "a key must be at most 63 letters"}]
  - name: a dot last
    patch: {spec: {template: {metadata: {labels: {team: a, team.: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "a key must be at most 63 letters"}]
  - name: a letter outside ASCII
    patch: {spec: {template: {metadata: {labels: {team: a, "équipe": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "a key must be at most 63 letters"}]
  - name: a trailing newline
    patch: {spec: {template: {metadata: {labels: {team: a, "a\n": a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "a key must be at most 63 letters"}]
  - name: a name of 63 characters
    patch: {spec: {template: {metadata: {labels: {team: a, *word63 : a}}}}}
    expect: accepted
  - name: a name of 64 characters
    patch: {spec: {template: {metadata: {labels: {team: a, *word64 : a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "a key must be at most 63 letters"}]
  - name: the longest key
    patch: {spec: {template: {metadata: {labels: {team: a, *key253-63 : a}}}}}
    expect: accepted
  - name: a name of 64 characters after a prefix
    patch: {spec: {template: {metadata: {labels: {team: a, *key1-64 : a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "a key must be at most 63 letters"}]
  - name: a prefix of 254 characters
    patch: {spec: {template: {metadata: {labels: {team: a, *key254-1 : a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "a key must be at most 63 letters"}]
  - name: every well-known key
    patch:
      spec:
        template:
          metadata:
            labels:
              team: a
              karpenter.sh/capacity-type: a
              kubernetes.io/arch: a
              kubernetes.io/os: a
              topology.kubernetes.io/region: a
              topology.kubernetes.io/zone: a
              node.kubernetes.io/instance-type: a
              topology.k8s.aws/zone-id: a
    expect: accepted
  - name: every instance key of AWS
    patch:
      spec:
        template:
          metadata:
            labels: {team: a, karpenter.k8s.aws/instance-accelerator-count: a,
              karpenter.k8s.aws/instance-accelerator-manufacturer: a, karpenter.k8s.aws/instance-accelerator-name: a,
              karpenter.k8s.aws/instance-category: a, karpenter.k8s.aws/instance-cpu: a,
              karpenter.k8s.aws/instance-cpu-manufacturer: a, karpenter.k8s.aws/instance-ebs-bandwidth: a,
              karpenter.k8s.aws/instance-encryption-in-transit-supported: a, karpenter.k8s.aws/instance-family: a,
              karpenter.k8s.aws/instance-generation: a, karpenter.k8s.aws/instance-gpu-count: a,
              karpenter.k8s.aws/instance-gpu-manufacturer: a, karpenter.k8s.aws/instance-gpu-memory: a,
              karpenter.k8s.aws/instance-gpu-name: a, karpenter.k8s.aws/instance-hypervisor: a,
              karpenter.k8s.aws/instance-local-nvme: a, karpenter.k8s.aws/instance-memory: a,
              karpenter.k8s.aws/instance-network-bandwidth: a, karpenter.k8s.aws/instance-size: a}
    expect: accepted
  - name: the key of the pool
    patch: {spec: {template: {metadata: {labels: {team: a, karpenter.sh/nodepool: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "is set by Karpenter"}]
  - name: the deprecated key beta.kubernetes.io/arch
    note: A quirk kept from Karpenter. Requirements may use these keys, but labels may not.
    patch: {spec: {template: {metadata: {labels: {team: a, beta.kubernetes.io/arch: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "must be a well-known label"}]
  - name: the deprecated key beta.kubernetes.io/instance-type
    patch: {spec: {template: {metadata: {labels: {team: a, beta.kubernetes.io/instance-type: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "must be a well-known label"}]
  - name: the deprecated key beta.kubernetes.io/os
    patch: {spec: {template: {metadata: {labels: {team: a, beta.kubernetes.io/os: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "must be a well-known label"}]
  - name: the deprecated key failure-domain.beta.kubernetes.io/region
    patch: {spec: {template: {metadata: {labels: {team: a, failure-domain.beta.kubernetes.io/region: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "must be a well-known label"}]
  - name: the deprecated key failure-domain.beta.kubernetes.io/zone
    patch: {spec: {template: {metadata: {labels: {team: a, failure-domain.beta.kubernetes.io/zone: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "must be a well-known label"}]
  - name: the host name
    patch: {spec: {template: {metadata: {labels: {team: a, kubernetes.io/hostname: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "must be a well-known label"}]
  - name: the domain k8s.io
    patch: {spec: {template: {metadata: {labels: {team: a, k8s.io/a: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "must be a well-known label"}]
  - name: the domain karpenter.sh
    patch: {spec: {template: {metadata: {labels: {team: a, karpenter.sh/a: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "must be a well-known label"}]
  - name: an unknown instance key
    patch: {spec: {template: {metadata: {labels: {team: a, karpenter.k8s.aws/instance-color: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "must be a known instance label"}]
  - name: the longest key in a reserved domain
    patch: {spec: {template: {metadata: {labels: {team: a, *key253-63-io : a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "must be a well-known label"}]
  - name: the longest key in the AWS domain
    patch: {spec: {template: {metadata: {labels: {team: a, *key253-63-aws : a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "must be a known instance label"}]
  - name: the domain of a key that is too long is not judged
    note: A pattern costs in step with the length of the key, which nothing bounds.
    patch: {spec: {template: {metadata: {labels: {team: a, *key254-63-io : a, *key254-63-aws : a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "a key must be at most 63 letters"}]
  - name: the open domains and their subdomains
    patch:
      spec:
        template:
          metadata: {labels: {team: a, kops.k8s.io/a: a, node.kubernetes.io/a: a, team.node-restriction.kubernetes.io/a: a}}
    expect: accepted
  - name: a domain that merely ends like a reserved one
    note: A quirk kept from Karpenter. Domains match as plain suffixes, with no regard for dots.
    patch: {spec: {template: {metadata: {labels: {team: a, notkubernetes.io/a: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "must be a well-known label"}]
  - name: a domain that merely ends like an open one
    note: A quirk kept from Karpenter. Domains match as plain suffixes, with no regard for dots.
    patch: {spec: {template: {metadata: {labels: {team: a, mynode.kubernetes.io/a: a}}}}}
    expect: accepted
  - name: a key with no slash is its own domain
    note: A quirk kept from Karpenter.
    patch: {spec: {template: {metadata: {labels: {team: a, team.k8s.io: a}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "must be a well-known label"}]
  - name: an empty value
    patch: {spec: {template: {metadata: {labels: {team: ""}}}}}
    expect: accepted
  - name: a value of 63 characters
    patch: {spec: {template: {metadata: {labels: {team: *word63}}}}}
    expect: accepted
  - name: a value of 64 characters
    patch: {spec: {template: {metadata: {labels: {team: *word64}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels.team, reason: FieldValueTooLong}]
  - name: a space in a value
    patch: {spec: {template: {metadata: {labels: {team: "a b"}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels.team, reason: FieldValueInvalid}]
  - name: a number for a value
    patch: {spec: {template: {metadata: {labels: {team: 1}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels.team, reason: FieldValueTypeInvalid}]
  - name: a null value takes its bad key with it
    patch: [{op: add, path: /spec/template/metadata, value: {labels: {"bad key": null}}}]
    expect: accepted
  - name: 101 labels
    patch: {spec: {template: {metadata: {labels: *entries101}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, reason: FieldValueTooMany}]
  - name: annotations may have any key
    patch: {spec: {template: {metadata: {annotations: {"bad key": "any text", karpenter.sh/nodepool: ""}}}}}
    expect: accepted
  - name: an annotation must be a string
    patch: {spec: {template: {metadata: {annotations: {a: true}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.annotations.a, reason: FieldValueTypeInvalid}]
