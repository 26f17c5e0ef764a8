# The role and the instance profile.
base: _base.yaml
cases:
  - name: an instance profile in place of a role
    patch: {spec: {role: null, instanceProfile: workers}}
    expect: accepted

  - name: neither a role nor a profile
    patch: {spec: {role: null}}
    expect: rejected
    errors:
      - {field: spec, message: exactly one of role and instanceProfile}

  - name: both a role and a profile
    patch: {spec: {instanceProfile: workers}}
    expect: rejected
    errors:
      - {field: spec, message: exactly one of role and instanceProfile}

  - name: a null profile beside a role is absent
    patch: [{op: add, path: /spec/instanceProfile, value: null}]
    expect: accepted

  - name: an empty role
    patch: {spec: {role: ""}}
    expect: rejected
    errors:
      - {field: spec.role, message: must not be empty}

  - name: an empty profile
    patch: {spec: {role: null, instanceProfile: ""}}
    expect: rejected
    errors:
      - {field: spec.instanceProfile, message: must not be empty}

  - name: an empty role still counts beside a profile
    labels: [departs]
    note: >-
      Round trip. Karpenter accepted this: its defaulting webhook dropped the empty role before the CRD's rule could
      refuse it. We judge the object as it is sent.
    patch: {spec: {role: "", instanceProfile: workers}}
    expect: rejected
    errors:
      - {field: spec, message: exactly one of role and instanceProfile}
      - {field: spec.role, message: must not be empty}

  - name: an empty profile still counts beside a role
    patch: {spec: {instanceProfile: ""}}
    expect: rejected
    errors:
      - {field: spec, message: exactly one of role and instanceProfile}
      - {field: spec.instanceProfile, message: must not be empty}

  - name: a role may be any text
    patch: {spec: {role: " "}}
    expect: accepted

  - name: a role and a profile are text
    patch: {spec: {role: 7, instanceProfile: [workers]}}
    expect: rejected
    errors:
      - {field: spec.role, reason: FieldValueTypeInvalid}
      - {field: spec.instanceProfile, reason: FieldValueTypeInvalid}

  - name: an update that keeps the role
    oldPatch: {}
    patch: {spec: {userData: echo}}
    expect: accepted

  - name: the role may not change
    oldPatch: {}
    patch: {spec: {role: other-nodes}}
    expect: rejected
    errors:
      - {field: spec.role, message: cannot be changed}

  - name: the role may not change its case
    oldPatch: {}
    patch: {spec: {role: Worker-Nodes}}
    expect: rejected
    errors:
      - {field: spec.role, message: cannot be changed}

  - name: the role may not be emptied
    oldPatch: {}
    patch: {spec: {role: ""}}
    expect: rejected
    errors:
      - {field: spec.role, message: cannot be changed}
      - {field: spec.role, message: must not be empty}

  - name: the role may not be removed
    oldPatch: {}
    patch: {spec: {role: null}}
    expect: rejected
    errors:
      - {field: spec.role, message: cannot be changed}
      - {field: spec, message: exactly one of role and instanceProfile}

  - name: no switch from a role to a profile
    oldPatch: {}
    patch: {spec: {role: null, instanceProfile: workers}}
    expect: rejected
    errors:
      - {field: spec.role, message: cannot be changed}

  - name: no switch from a profile to a role
    oldPatch: {spec: {role: null, instanceProfile: workers}}
    patch: {spec: {role: worker-nodes, instanceProfile: null}}
    expect: rejected
    errors:
      - {field: spec.role, message: cannot be changed}

  - name: a profile may not join a role
    oldPatch: {}
    patch: {spec: {instanceProfile: workers}}
    expect: rejected
    errors:
      - {field: spec, message: exactly one of role and instanceProfile}

  - name: the profile may change
    oldPatch: {spec: {role: null, instanceProfile: workers}}
    patch: {spec: {instanceProfile: other-workers}}
    expect: accepted

  - name: the profile may not be emptied
    oldPatch: {spec: {role: null, instanceProfile: workers}}
    patch: {spec: {instanceProfile: ""}}
    expect: rejected
    errors:
      - {field: spec.instanceProfile, message: must not be empty}

  - name: the profile may not be removed
    oldPatch: {spec: {role: null, instanceProfile: workers}}
    patch: {spec: {instanceProfile: null}}
    expect: rejected
    errors:
      - {field: spec, message: exactly one of role and instanceProfile}
