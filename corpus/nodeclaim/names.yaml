# The name is a DNS-1035 label, which is stricter than the API server asks.
base: _base.yaml
anchors:
  - &word63 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &word64 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
cases:
  - name: one letter
    patch: {metadata: {name: a}}
    expect: accepted
  - name: digits and hyphens after the first letter
    patch: {metadata: {name: a-1--2}}
    expect: accepted
  - name: 63 characters
    patch: {metadata: {name: *word63}}
    expect: accepted
  - name: 64 characters
    patch: {metadata: {name: *word64}}
    expect: rejected
    errors: [{field: metadata.name, message: "no hyphen last"}]
  - name: a dot
    patch: {metadata: {name: team.blue}}
    expect: rejected
    errors: [{field: metadata.name, message: "no hyphen last"}]
  - name: a digit first
    patch: {metadata: {name: "1st"}}
    expect: rejected
    errors: [{field: metadata.name, message: "no hyphen last"}]
  - name: upper case
    patch: {metadata: {name: Blue}}
    expect: rejected
    errors: [{field: metadata.name, reason: FieldValueInvalid}]
  - name: a hyphen last
    patch: {metadata: {name: blue-}}
    expect: rejected
    errors: [{field: metadata.name, reason: FieldValueInvalid}]
  - name: neither name nor prefix
    patch: {metadata: {name: null}}
    expect: rejected
    errors: [{field: metadata.name, reason: FieldValueRequired}]
  - name: a prefix may end in a hyphen
    patch: {metadata: {name: null, generateName: blue-}}
    expect: accepted
  - name: a prefix of 63 characters
    patch: {metadata: {name: null, generateName: *word63}}
    expect: accepted
  - name: a prefix of 64 characters
    note: The server cuts the prefix, so the name itself is fine.
    patch: {metadata: {name: null, generateName: *word64}}
    expect: rejected
    errors: [{field: metadata.generateName, message: "with a letter first"}]
  - name: a prefix with a digit first spoils the name too
    patch: {metadata: {name: null, generateName: "1st-"}}
    expect: rejected
    errors: [{field: metadata.generateName, message: "with a letter first"}, {field: metadata.name, message: "no hyphen last"}]
  - name: a prefix is judged even beside a name
    patch: {metadata: {generateName: team.blue}}
    expect: rejected
    errors: [{field: metadata.generateName, message: "with a letter first"}]
  - name: an empty prefix beside a name
    patch: {metadata: {generateName: ""}}
    expect: accepted
  - name: a prefix that is added later is not judged
    labels: [departs]
    note: >-
      Names. Karpenter's webhook refused this, since it judged names on every update. We judge them on a create, when
      they are chosen.
    oldPatch: {}
    patch: {metadata: {generateName: team.blue}}
    expect: accepted
  - name: a stored bad name does not block an edit
    labels: [departs]
    note: >-
      Names. Karpenter's webhook refused every update of such an object. A name cannot be mended, so we judge it only
      on a create.
    legacy: true
    oldPatch: {metadata: {name: team.blue, generateName: team.}}
    patch: {spec: {taints: [{key: gpu, effect: NoSchedule}]}}
    expect: accepted
  - name: the object's own labels may be in a reserved domain
    patch: {metadata: {labels: {karpenter.sh/nodepool: general, kubernetes.io/hostname: a}}}
    expect: accepted
