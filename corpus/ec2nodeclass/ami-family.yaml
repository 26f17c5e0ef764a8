# The AMI family.
base: _base.yaml
cases:
  - name: the AL2 family needs no terms
    patch: {spec: {amiFamily: AL2}}
    expect: accepted

  - name: the Bottlerocket family needs no terms
    patch: {spec: {amiFamily: Bottlerocket}}
    expect: accepted

  - name: the Ubuntu family needs no terms
    patch: {spec: {amiFamily: Ubuntu}}
    expect: accepted

  - name: the Windows2019 family needs no terms
    patch: {spec: {amiFamily: Windows2019}}
    expect: accepted

  - name: the Windows2022 family needs no terms
    patch: {spec: {amiFamily: Windows2022}}
    expect: accepted

  - name: the family is required
    patch: {spec: {amiFamily: null}}
    expect: rejected
    errors:
      - {field: spec.amiFamily, reason: FieldValueRequired}

  - name: an unknown family
    patch: {spec: {amiFamily: Windows2016}}
    expect: rejected
    errors:
      - {field: spec.amiFamily, reason: FieldValueNotSupported}

  - name: a family is case-sensitive
    patch: {spec: {amiFamily: bottlerocket}}
    expect: rejected
    errors:
      - {field: spec.amiFamily, reason: FieldValueNotSupported}

  - name: the Custom family with a term
    patch: {spec: {amiFamily: Custom, amiSelectorTerms: [{name: golden}]}}
    expect: accepted

  - name: the Custom family with no terms
    patch: {spec: {amiFamily: Custom}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: Custom family has no default image}

  - name: the Custom family with an empty list
    patch: {spec: {amiFamily: Custom, amiSelectorTerms: []}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: Custom family has no default image}
      - {field: spec.amiSelectorTerms, message: add a term or leave the list out}

  - name: an update may change the family
    oldPatch: {}
    patch: {spec: {amiFamily: Bottlerocket}}
    expect: accepted

  - name: an update to Custom needs a term
    oldPatch: {}
    patch: {spec: {amiFamily: Custom}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: Custom family has no default image}

  - name: an update may not take the terms from Custom
    oldPatch: {spec: {amiFamily: Custom, amiSelectorTerms: [{name: golden}]}}
    patch: {spec: {amiSelectorTerms: null}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: Custom family has no default image}
