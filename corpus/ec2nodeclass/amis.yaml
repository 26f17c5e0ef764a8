# AMI selector terms.
base: _base.yaml
anchors:
  twenty-tags: &twenty-tags {
    t01: a, t02: a, t03: a, t04: a, t05: a, t06: a, t07: a, t08: a, t09: a, t10: a, t11: a, t12: a, t13: a,
    t14: a, t15: a, t16: a, t17: a, t18: a, t19: a, t20: a}
  term: &t {name: golden}
  thirty-terms: &thirty-terms [
    *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t,
    *t, *t, *t]
cases:
  - name: a term with an id
    patch: {spec: {amiSelectorTerms: [{id: ami-07c1}]}}
    expect: accepted

  - name: a term with tags
    patch: {spec: {amiSelectorTerms: [{tags: {team: payments, zone: "*"}}]}}
    expect: accepted

  - name: an id needs its prefix
    patch: {spec: {amiSelectorTerms: [{id: vpc-0a1}]}}
    expect: rejected
    errors:
      - {field: "spec.amiSelectorTerms[0].id", reason: FieldValueInvalid}

  - name: an id needs more than its prefix
    patch: {spec: {amiSelectorTerms: [{id: ami-}]}}
    expect: rejected
    errors:
      - {field: "spec.amiSelectorTerms[0].id", reason: FieldValueInvalid}

  - name: an id may not go on in capitals
    patch: {spec: {amiSelectorTerms: [{id: ami-ABC}]}}
    expect: rejected
    errors:
      - {field: "spec.amiSelectorTerms[0].id", reason: FieldValueInvalid}

  - name: an empty id
    patch: {spec: {amiSelectorTerms: [{id: ""}]}}
    expect: rejected
    errors:
      - {field: "spec.amiSelectorTerms[0].id", reason: FieldValueInvalid}

  - name: an id may have anything around it
    note: A Karpenter quirk, kept. The pattern is not anchored.
    patch: {spec: {amiSelectorTerms: [{id: "see ami-z, please"}]}}
    expect: accepted

  - name: a null list is an absent one
    patch: [{op: add, path: /spec/amiSelectorTerms, value: null}]
    expect: accepted

  - name: an empty list
    labels: [departs]
    note: >-
      Round trip. Karpenter accepted this: its defaulting webhook dropped the empty list before the CRD's rule could
      refuse it. We judge the object as it is sent.
    patch: {spec: {amiSelectorTerms: []}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: add a term or leave the list out}

  - name: an update may remove the list
    oldPatch: {spec: {amiSelectorTerms: [{name: golden}]}}
    patch: {spec: {amiSelectorTerms: null}}
    expect: accepted

  - name: a null term
    patch: [{op: add, path: /spec/amiSelectorTerms, value: [null]}]
    expect: rejected
    errors:
      - {field: "spec.amiSelectorTerms[0]", reason: FieldValueTypeInvalid}

  - name: the terms are a list
    patch: {spec: {amiSelectorTerms: ami-07c1}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, reason: FieldValueTypeInvalid}

  - name: an empty term
    patch: {spec: {amiSelectorTerms: [{}]}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: selects nothing}

  - name: an empty term among good ones
    patch: {spec: {amiSelectorTerms: [{name: golden}, {}, {id: ami-07c1}]}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: selects nothing}

  - name: empty tags alone select nothing
    patch: {spec: {amiSelectorTerms: [{tags: {}}]}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: selects nothing}

  - name: a tag with an empty key
    patch: {spec: {amiSelectorTerms: [{tags: {"": payments}}]}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: a key and a value}

  - name: a tag with an empty value
    patch: {spec: {amiSelectorTerms: [{tags: {team: ""}}]}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: a key and a value}

  - name: a bad tag among good tags and terms
    patch: {spec: {amiSelectorTerms: [{name: golden}, {tags: {a: b, team: "", c: d}}]}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: a key and a value}

  - name: a null tag is an absent one
    patch: [{op: add, path: /spec/amiSelectorTerms, value: [{tags: {team: null}}]}]
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: selects nothing}

  - name: a tag value is text
    patch: {spec: {amiSelectorTerms: [{tags: {generation: 7}}]}}
    expect: rejected
    errors:
      - {field: "spec.amiSelectorTerms[0].tags", reason: FieldValueTypeInvalid}

  - name: 20 tags
    patch: {spec: {amiSelectorTerms: [{tags: *twenty-tags}]}}
    expect: accepted

  - name: 21 tags
    patch: {spec: {amiSelectorTerms: [{tags: {<<: *twenty-tags, t21: a}}]}}
    expect: rejected
    errors:
      - {field: "spec.amiSelectorTerms[0].tags", reason: FieldValueTooMany}

  - name: 30 terms, which may repeat
    patch: {spec: {amiSelectorTerms: *thirty-terms}}
    expect: accepted

  - name: 31 terms
    patch:
      - {op: add, path: /spec/amiSelectorTerms, value: *thirty-terms}
      - {op: add, path: /spec/amiSelectorTerms/-, value: *t}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, reason: FieldValueTooMany}

  - name: an id with tags
    patch: {spec: {amiSelectorTerms: [{id: ami-07c1, tags: {team: payments}}]}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: cannot be combined}

  - name: an id with tags among good terms
    note: Karpenter's CEL rule missed this unless every term was at fault.
    patch: {spec: {amiSelectorTerms: [{name: golden}, {id: ami-07c1, tags: {team: payments}}]}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: cannot be combined}

  - name: an id with empty tags in every term
    labels: [departs]
    note: >-
      Round trip. Karpenter accepted this: its defaulting webhook dropped the empty field before the CRD's rule could
      refuse it. We judge the object as it is sent.
    patch: {spec: {amiSelectorTerms: [{id: ami-07c1, tags: {}}, {id: ami-9f, tags: {}}]}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: every term has an empty field}

  - name: an id with empty tags in only some terms
    note: A quirk of Karpenter's CRD without its defaulting webhook, kept. One clean term hides the empty field of another.
    patch: {spec: {amiSelectorTerms: [{id: ami-07c1, tags: {}}, {name: golden}]}}
    expect: accepted

  - name: an update may add a term
    oldPatch: {spec: {amiSelectorTerms: [{name: golden}]}}
    patch: {spec: {amiSelectorTerms: [{name: golden}, {id: ami-07c1}]}}
    expect: accepted

  - name: an update may not add a bad term
    oldPatch: {spec: {amiSelectorTerms: [{name: golden}]}}
    patch: {spec: {amiSelectorTerms: [{name: golden}, {}]}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: selects nothing}

  - name: a name, an owner and tags go together
    patch: {spec: {amiSelectorTerms: [{name: "golden-*", owner: self, tags: {stage: tested}}]}}
    expect: accepted

  - name: tags with an owner
    patch: {spec: {amiSelectorTerms: [{owner: "111122223333", tags: {stage: tested}}]}}
    expect: accepted

  - name: an owner alone selects nothing
    patch: {spec: {amiSelectorTerms: [{owner: self}]}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: selects nothing}

  - name: an empty name selects nothing
    patch: {spec: {amiSelectorTerms: [{name: "", owner: self}]}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: selects nothing}

  - name: a name and an owner are text
    patch: {spec: {amiSelectorTerms: [{name: 2023, owner: 111122223333}]}}
    expect: rejected
    errors:
      - {field: "spec.amiSelectorTerms[0].name", reason: FieldValueTypeInvalid}
      - {field: "spec.amiSelectorTerms[0].owner", reason: FieldValueTypeInvalid}

  - name: an id with a name
    patch: {spec: {amiSelectorTerms: [{id: ami-07c1, name: golden}]}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: cannot be combined}

  - name: an id with an owner
    patch: {spec: {amiSelectorTerms: [{id: ami-07c1, owner: self}]}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: cannot be combined}

  - name: an id with an empty name in every term
    labels: [departs]
    note: >-
      Round trip. Karpenter accepted this: its defaulting webhook dropped the empty field before the CRD's rule could
      refuse it. We judge the object as it is sent.
    patch: {spec: {amiSelectorTerms: [{id: ami-07c1, name: ""}]}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: every term has an empty field}

  - name: an id with an empty owner in every term
    labels: [departs]
    note: >-
      Round trip. Karpenter accepted this: its defaulting webhook dropped the empty field before the CRD's rule could
      refuse it. We judge the object as it is sent.
    patch: {spec: {amiSelectorTerms: [{id: ami-07c1, owner: ""}]}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: every term has an empty field}

  - name: an id with an empty owner in only some terms
    note: A quirk of Karpenter's CRD without its defaulting webhook, kept. One clean term hides the empty field of another.
    patch: {spec: {amiSelectorTerms: [{id: ami-07c1, owner: ""}, {id: ami-9f}]}}
    expect: accepted

  - name: empty fields beside a name do no harm
    patch: {spec: {amiSelectorTerms: [{name: golden, owner: "", tags: {}}]}}
    expect: accepted
