# Security group selector terms.
base: _base.yaml
anchors:
  twenty-tags: &twenty-tags {
    t01: a, t02: a, t03: a, t04: a, t05: a, t06: a, t07: a, t08: a, t09: a, t10: a, t11: a, t12: a, t13: a,
    t14: a, t15: a, t16: a, t17: a, t18: a, t19: a, t20: a}
  term: &t {name: ingress}
  thirty-terms: &thirty-terms [
    *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t,
    *t, *t, *t]
cases:
  - name: a term with an id
    patch: {spec: {securityGroupSelectorTerms: [{id: sg-07c1}]}}
    expect: accepted

  - name: a term with tags
    patch: {spec: {securityGroupSelectorTerms: [{tags: {team: payments, zone: "*"}}]}}
    expect: accepted

  - name: an id needs its prefix
    patch: {spec: {securityGroupSelectorTerms: [{id: vpc-0a1}]}}
    expect: rejected
    errors:
      - {field: "spec.securityGroupSelectorTerms[0].id", reason: FieldValueInvalid}

  - name: an id needs more than its prefix
    patch: {spec: {securityGroupSelectorTerms: [{id: sg-}]}}
    expect: rejected
    errors:
      - {field: "spec.securityGroupSelectorTerms[0].id", reason: FieldValueInvalid}

  - name: an id may not go on in capitals
    patch: {spec: {securityGroupSelectorTerms: [{id: sg-ABC}]}}
    expect: rejected
    errors:
      - {field: "spec.securityGroupSelectorTerms[0].id", reason: FieldValueInvalid}

  - name: an empty id
    patch: {spec: {securityGroupSelectorTerms: [{id: ""}]}}
    expect: rejected
    errors:
      - {field: "spec.securityGroupSelectorTerms[0].id", reason: FieldValueInvalid}

  - name: an id may have anything around it
    note: A Karpenter quirk, kept. The pattern is not anchored.
    patch: {spec: {securityGroupSelectorTerms: [{id: "see sg-z, please"}]}}
    expect: accepted

  - name: the list is required
    patch: {spec: {securityGroupSelectorTerms: null}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, reason: FieldValueRequired}

  - name: an empty list
    patch: {spec: {securityGroupSelectorTerms: []}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: at least one term}

  - name: an update may not empty the list
    oldPatch: {}
    patch: {spec: {securityGroupSelectorTerms: []}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: at least one term}

  - name: a null term
    patch: [{op: add, path: /spec/securityGroupSelectorTerms, value: [null]}]
    expect: rejected
    errors:
      - {field: "spec.securityGroupSelectorTerms[0]", reason: FieldValueTypeInvalid}

  - name: the terms are a list
    patch: {spec: {securityGroupSelectorTerms: sg-07c1}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, reason: FieldValueTypeInvalid}

  - name: an empty term
    patch: {spec: {securityGroupSelectorTerms: [{}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: selects nothing}

  - name: an empty term among good ones
    patch: {spec: {securityGroupSelectorTerms: [{name: ingress}, {}, {id: sg-07c1}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: selects nothing}

  - name: empty tags alone select nothing
    patch: {spec: {securityGroupSelectorTerms: [{tags: {}}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: selects nothing}

  - name: a tag with an empty key
    patch: {spec: {securityGroupSelectorTerms: [{tags: {"": payments}}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: a key and a value}

  - name: a tag with an empty value
    patch: {spec: {securityGroupSelectorTerms: [{tags: {team: ""}}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: a key and a value}

  - name: a bad tag among good tags and terms
    patch: {spec: {securityGroupSelectorTerms: [{name: ingress}, {tags: {a: b, team: "", c: d}}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: a key and a value}

  - name: a null tag is an absent one
    patch: [{op: add, path: /spec/securityGroupSelectorTerms, value: [{tags: {team: null}}]}]
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: selects nothing}

  - name: a tag value is text
    patch: {spec: {securityGroupSelectorTerms: [{tags: {generation: 7}}]}}
    expect: rejected
    errors:
      - {field: "spec.securityGroupSelectorTerms[0].tags", reason: FieldValueTypeInvalid}

  - name: 20 tags
    patch: {spec: {securityGroupSelectorTerms: [{tags: *twenty-tags}]}}
    expect: accepted

  - name: 21 tags
    patch: {spec: {securityGroupSelectorTerms: [{tags: {<<: *twenty-tags, t21: a}}]}}
    expect: rejected
    errors:
      - {field: "spec.securityGroupSelectorTerms[0].tags", reason: FieldValueTooMany}

  - name: 30 terms, which may repeat
    patch: {spec: {securityGroupSelectorTerms: *thirty-terms}}
    expect: accepted

  - name: 31 terms
    patch:
      - {op: add, path: /spec/securityGroupSelectorTerms, value: *thirty-terms}
      - {op: add, path: /spec/securityGroupSelectorTerms/-, value: *t}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, reason: FieldValueTooMany}

  - name: an id with tags
    patch: {spec: {securityGroupSelectorTerms: [{id: sg-07c1, tags: {team: payments}}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: cannot be combined}

  - name: an id with tags among good terms
    note: Karpenter's CEL rule missed this unless every term was at fault.
    patch: {spec: {securityGroupSelectorTerms: [{name: ingress}, {id: sg-07c1, tags: {team: payments}}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: cannot be combined}

  - name: an id with empty tags in every term
    labels: [departs]
    note: >-
      Round trip. Karpenter accepted this: its defaulting webhook dropped the empty field before the CRD's rule could
      refuse it. We judge the object as it is sent.
    patch: {spec: {securityGroupSelectorTerms: [{id: sg-07c1, tags: {}}, {id: sg-9f, tags: {}}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: every term has an empty field}

  - name: an id with empty tags in only some terms
    note: A quirk of Karpenter's CRD without its defaulting webhook, kept. One clean term hides the empty field of another.
    patch: {spec: {securityGroupSelectorTerms: [{id: sg-07c1, tags: {}}, {name: ingress}]}}
    expect: accepted

  - name: an update may add a term
    oldPatch: {spec: {securityGroupSelectorTerms: [{name: ingress}]}}
    patch: {spec: {securityGroupSelectorTerms: [{name: ingress}, {id: sg-07c1}]}}
    expect: accepted

  - name: an update may not add a bad term
    oldPatch: {spec: {securityGroupSelectorTerms: [{name: ingress}]}}
    patch: {spec: {securityGroupSelectorTerms: [{name: ingress}, {}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: selects nothing}

  - name: terms of each sort together
    patch: {spec: {securityGroupSelectorTerms: [{id: sg-07c1}, {name: ingress}, {tags: {team: payments}}]}}
    expect: accepted

  - name: an empty name alone selects nothing
    patch: {spec: {securityGroupSelectorTerms: [{name: ""}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: selects nothing}
      - {field: spec.securityGroupSelectorTerms, message: every term has an empty field}

  - name: an empty name alone among good terms
    patch: {spec: {securityGroupSelectorTerms: [{name: ingress}, {name: ""}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: selects nothing}

  - name: a name is text
    patch: {spec: {securityGroupSelectorTerms: [{name: 443}]}}
    expect: rejected
    errors:
      - {field: "spec.securityGroupSelectorTerms[0].name", reason: FieldValueTypeInvalid}

  - name: an id with a name
    patch: {spec: {securityGroupSelectorTerms: [{id: sg-07c1, name: ingress}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: cannot be combined}

  - name: a name with tags
    patch: {spec: {securityGroupSelectorTerms: [{name: ingress, tags: {team: payments}}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: cannot be combined}

  - name: an id, a name and tags
    patch: {spec: {securityGroupSelectorTerms: [{id: sg-07c1, name: ingress, tags: {team: payments}}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: cannot be combined}

  - name: a name with tags among good terms
    patch: {spec: {securityGroupSelectorTerms: [{id: sg-07c1}, {name: ingress, tags: {team: payments}}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: cannot be combined}

  - name: an id with an empty name in every term
    labels: [departs]
    note: >-
      Round trip. Karpenter accepted this: its defaulting webhook dropped the empty field before the CRD's rule could
      refuse it. We judge the object as it is sent.
    patch: {spec: {securityGroupSelectorTerms: [{id: sg-07c1, name: ""}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: every term has an empty field}

  - name: an id with one empty field or the other in every term
    labels: [departs]
    note: >-
      Round trip. Karpenter accepted this: its defaulting webhook dropped the empty field before the CRD's rule could
      refuse it. We judge the object as it is sent.
    patch: {spec: {securityGroupSelectorTerms: [{id: sg-07c1, name: ""}, {id: sg-9f, tags: {}}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: every term has an empty field}

  - name: a name with empty tags in every term
    labels: [departs]
    note: >-
      Round trip. Karpenter accepted this: its defaulting webhook dropped the empty field before the CRD's rule could
      refuse it. We judge the object as it is sent.
    patch: {spec: {securityGroupSelectorTerms: [{name: ingress, tags: {}}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: every term has an empty field}

  - name: tags with an empty name in every term
    labels: [departs]
    note: >-
      Round trip. Karpenter accepted this: its defaulting webhook dropped the empty field before the CRD's rule could
      refuse it. We judge the object as it is sent.
    patch: {spec: {securityGroupSelectorTerms: [{name: "", tags: {team: payments}}]}}
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: every term has an empty field}

  - name: a name with empty tags in only some terms
    note: A quirk of Karpenter's CRD without its defaulting webhook, kept. One clean term hides the empty field of another.
    patch: {spec: {securityGroupSelectorTerms: [{name: ingress, tags: {}}, {name: egress}]}}
    expect: accepted

  - name: an id with an empty name in only some terms
    note: A quirk of Karpenter's CRD without its defaulting webhook, kept. One clean term hides the empty field of another.
    patch: {spec: {securityGroupSelectorTerms: [{id: sg-07c1, name: ""}, {id: sg-9f}]}}
    expect: accepted

  - name: empty tags beside an id here and a name there
    note: A quirk of Karpenter's CRD without its defaulting webhook, kept. Terms with an id and terms with a name are counted apart.
    patch: {spec: {securityGroupSelectorTerms: [{id: sg-07c1, tags: {}}, {name: ingress, tags: {}}]}}
    expect: accepted
