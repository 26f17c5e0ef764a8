# Subnet selector terms.
base: _base.yaml
anchors:
  twenty-tags: &twenty-tags {
    t01: a, t02: a, t03: a, t04: a, t05: a, t06: a, t07: a, t08: a, t09: a, t10: a, t11: a, t12: a, t13: a,
    t14: a, t15: a, t16: a, t17: a, t18: a, t19: a, t20: a}
  term: &t {tags: {tier: public}}
  thirty-terms: &thirty-terms [
    *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t,
    *t, *t, *t]
cases:
  - name: a term with an id
    patch: {spec: {subnetSelectorTerms: [{id: subnet-07c1}]}}
    expect: accepted

  - name: a term with tags
    patch: {spec: {subnetSelectorTerms: [{tags: {team: payments, zone: "*"}}]}}
    expect: accepted

  - name: an id needs its prefix
    patch: {spec: {subnetSelectorTerms: [{id: vpc-0a1}]}}
    expect: rejected
    errors:
      - {field: "spec.subnetSelectorTerms[0].id", reason: FieldValueInvalid}

  - name: an id needs more than its prefix
    patch: {spec: {subnetSelectorTerms: [{id: subnet-}]}}
    expect: rejected
    errors:
      - {field: "spec.subnetSelectorTerms[0].id", reason: FieldValueInvalid}

  - name: an id may not go on in capitals
    patch: {spec: {subnetSelectorTerms: [{id: subnet-ABC}]}}
    expect: rejected
    errors:
      - {field: "spec.subnetSelectorTerms[0].id", reason: FieldValueInvalid}

  - name: an empty id
    patch: {spec: {subnetSelectorTerms: [{id: ""}]}}
    expect: rejected
    errors:
      - {field: "spec.subnetSelectorTerms[0].id", reason: FieldValueInvalid}

  - name: an id may have anything around it
    note: A Karpenter quirk, kept. The pattern is not anchored.
    patch: {spec: {subnetSelectorTerms: [{id: "see subnet-z, please"}]}}
    expect: accepted

  - name: the list is required
    patch: {spec: {subnetSelectorTerms: null}}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, reason: FieldValueRequired}

  - name: an empty list
    patch: {spec: {subnetSelectorTerms: []}}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, message: at least one term}

  - name: an update may not empty the list
    oldPatch: {}
    patch: {spec: {subnetSelectorTerms: []}}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, message: at least one term}

  - name: a null term
    patch: [{op: add, path: /spec/subnetSelectorTerms, value: [null]}]
    expect: rejected
    errors:
      - {field: "spec.subnetSelectorTerms[0]", reason: FieldValueTypeInvalid}

  - name: the terms are a list
    patch: {spec: {subnetSelectorTerms: subnet-07c1}}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, reason: FieldValueTypeInvalid}

  - name: an empty term
    patch: {spec: {subnetSelectorTerms: [{}]}}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, message: selects nothing}

  - name: an empty term among good ones
    patch: {spec: {subnetSelectorTerms: [{tags: {tier: public}}, {}, {id: subnet-07c1}]}}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, message: selects nothing}

  - name: empty tags alone select nothing
    patch: {spec: {subnetSelectorTerms: [{tags: {}}]}}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, message: selects nothing}

  - name: a tag with an empty key
    patch: {spec: {subnetSelectorTerms: [{tags: {"": payments}}]}}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, message: a key and a value}

  - name: a tag with an empty value
    patch: {spec: {subnetSelectorTerms: [{tags: {team: ""}}]}}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, message: a key and a value}

  - name: a bad tag among good tags and terms
    patch: {spec: {subnetSelectorTerms: [{tags: {tier: public}}, {tags: {a: b, team: "", c: d}}]}}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, message: a key and a value}

  - name: a null tag is an absent one
    patch: [{op: add, path: /spec/subnetSelectorTerms, value: [{tags: {team: null}}]}]
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, message: selects nothing}

  - name: a tag value is text
    patch: {spec: {subnetSelectorTerms: [{tags: {generation: 7}}]}}
    expect: rejected
    errors:
      - {field: "spec.subnetSelectorTerms[0].tags", reason: FieldValueTypeInvalid}

  - name: 20 tags
    patch: {spec: {subnetSelectorTerms: [{tags: *twenty-tags}]}}
    expect: accepted

  - name: 21 tags
    patch: {spec: {subnetSelectorTerms: [{tags: {<<: *twenty-tags, t21: a}}]}}
    expect: rejected
    errors:
      - {field: "spec.subnetSelectorTerms[0].tags", reason: FieldValueTooMany}

  - name: 30 terms, which may repeat
    patch: {spec: {subnetSelectorTerms: *thirty-terms}}
    expect: accepted

  - name: 31 terms
    patch:
      - {op: add, path: /spec/subnetSelectorTerms, value: *thirty-terms}
      - {op: add, path: /spec/subnetSelectorTerms/-, value: *t}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, reason: FieldValueTooMany}

  - name: an id with tags
    patch: {spec: {subnetSelectorTerms: [{id: subnet-07c1, tags: {team: payments}}]}}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, message: cannot be combined}

  - name: an id with tags among good terms
    note: Karpenter's CEL rule missed this unless every term was at fault.
    patch: {spec: {subnetSelectorTerms: [{tags: {tier: public}}, {id: subnet-07c1, tags: {team: payments}}]}}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, message: cannot be combined}

  - name: an id with empty tags in every term
    labels: [departs]
    note: >-
      Round trip. Karpenter accepted this: its defaulting webhook dropped the empty field before the CRD's rule could
      refuse it. We judge the object as it is sent.
    patch: {spec: {subnetSelectorTerms: [{id: subnet-07c1, tags: {}}, {id: subnet-9f, tags: {}}]}}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, message: every term has an empty field}

  - name: an id with empty tags in only some terms
    note: A quirk of Karpenter's CRD without its defaulting webhook, kept. One clean term hides the empty field of another.
    patch: {spec: {subnetSelectorTerms: [{id: subnet-07c1, tags: {}}, {tags: {tier: public}}]}}
    expect: accepted

  - name: an update may add a term
    oldPatch: {spec: {subnetSelectorTerms: [{tags: {tier: public}}]}}
    patch: {spec: {subnetSelectorTerms: [{tags: {tier: public}}, {id: subnet-07c1}]}}
    expect: accepted

  - name: an update may not add a bad term
    oldPatch: {spec: {subnetSelectorTerms: [{tags: {tier: public}}]}}
    patch: {spec: {subnetSelectorTerms: [{tags: {tier: public}}, {}]}}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, message: selects nothing}

  - name: a subnet has no name to select by
    patch: {spec: {subnetSelectorTerms: [{name: private-a}]}}
    expect: rejected
    layer: decode
    errors:
      - {message: unknown field}
