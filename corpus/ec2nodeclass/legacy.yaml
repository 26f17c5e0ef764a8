# Objects stored before the rules existed. What a request leaves unchanged is not judged.
base: _base.yaml
anchors:
  broken-fields: &broken-fields
    spec: &bad-fields
      role: ""
      tags: {"": a, karpenter.sh/nodepool: b, kubernetes.io/cluster/prod: c}
      amiSelectorTerms: [{owner: self}, {id: ami-07c1, tags: {a: ""}}]
      subnetSelectorTerms: [{}, {id: subnet-07c1, tags: {a: ""}}]
      securityGroupSelectorTerms: [{name: ""}, {id: sg-07c1, tags: {a: ""}}]
      blockDeviceMappings: [{rootVolume: true}, {rootVolume: true, ebs: {}}, {ebs: {volumeSize: T}}]
  broken: &broken
    metadata:
      name: 1st.general
      finalizers: [example.com/cleanup]
    spec:
      <<: *bad-fields
      amiFamily: Custom
      amiSelectorTerms: []
      instanceProfile: ""
cases:
  - name: a broken class loses its finalizer
    labels: [departs]
    note: >-
      Stored faults. Karpenter's defaulting webhook rewrote what was stored, and the schema refused the result. We let
      a fault stay, so that it cannot block a deletion.
    legacy: true
    oldPatch: *broken
    patch: {metadata: {finalizers: null}}
    expect: accepted

  - name: a broken class takes a status
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook judged the whole object again, and refused the update. We let a fault stay,
      so that it cannot block the controller.
    legacy: true
    oldPatch: *broken
    subresource: status
    patch: {status: {instanceProfile: general-profile}}
    expect: accepted

  - name: a broken class can be deleted
    legacy: true
    oldPatch: *broken
    operation: DELETE
    expect: accepted

  - name: a broken class takes a label
    labels: [departs]
    note: >-
      Stored faults. Karpenter's defaulting webhook rewrote what was stored, and the schema refused the result. We
      judge only what an update changes.
    legacy: true
    oldPatch: *broken
    patch: {metadata: {labels: {retire: soon}}}
    expect: accepted

  - name: an edit of the spec must mend the rules on the whole spec
    legacy: true
    oldPatch: *broken
    patch: {spec: {userData: echo}}
    expect: rejected
    errors:
      - {field: spec, message: exactly one of role and instanceProfile}
      - {field: spec.amiSelectorTerms, message: Custom family has no default image}

  - name: an edit of the spec need not mend other fields
    labels: [departs]
    note: >-
      Stored faults. Karpenter's defaulting webhook rewrote what was stored, and the schema refused the result. We
      judge only what an update changes.
    legacy: true
    oldPatch: *broken-fields
    patch: {spec: {userData: echo}}
    expect: accepted

  - name: an edit of the spec need not fill empty lists
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook judged the whole object again, and refused the update. We judge only what an
      update changes.
    legacy: true
    oldPatch: {spec: {amiSelectorTerms: [], subnetSelectorTerms: [], securityGroupSelectorTerms: []}}
    patch: {spec: {userData: echo}}
    expect: accepted

  - name: an edit of the spec need not mend an empty profile
    legacy: true
    oldPatch: {spec: {role: null, instanceProfile: ""}}
    patch: {spec: {userData: echo}}
    expect: accepted

  - name: fields can be mended one at a time
    labels: [departs]
    note: >-
      Stored faults. Karpenter's defaulting webhook rewrote what was stored, and the schema refused the result. We
      judge only what an update changes.
    legacy: true
    oldPatch: *broken-fields
    patch: {spec: {subnetSelectorTerms: [{id: subnet-07c1}]}}
    expect: accepted

  - name: a changed list is judged whole
    legacy: true
    oldPatch: {spec: {subnetSelectorTerms: [{}]}}
    patch: {spec: {subnetSelectorTerms: [{}, {id: subnet-07c1}]}}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, message: selects nothing}

  - name: changed tags are judged whole
    legacy: true
    oldPatch: {spec: {tags: {karpenter.sh/nodepool: mine}}}
    patch: {spec: {tags: {team: payments}}}
    expect: rejected
    errors:
      - {field: spec.tags, message: Karpenter sets}

  - name: changed mappings are judged whole
    legacy: true
    oldPatch: {spec: {blockDeviceMappings: [{ebs: {volumeSize: 1Gi}}]}}
    patch: {spec: {blockDeviceMappings: [{ebs: {volumeSize: 2Gi}}]}}
    expect: rejected
    errors:
      - {field: spec.blockDeviceMappings, message: a deviceName}

  - name: an empty list does not satisfy a new Custom family
    legacy: true
    oldPatch: {spec: {amiSelectorTerms: []}}
    patch: {spec: {amiFamily: Custom}}
    expect: rejected
    errors:
      - {field: spec.amiSelectorTerms, message: Custom family has no default image}

  - name: a bad name and prefix do not hinder an update
    labels: [departs]
    note: >-
      Names. Karpenter's webhook refused every update of such an object. A name cannot be mended, so we judge it only
      on a create.
    legacy: true
    oldPatch: {metadata: {name: 1st.general, generateName: 1st.}}
    patch: {spec: {userData: echo}}
    expect: accepted

  - name: a class with no spec loses its finalizer
    labels: [departs]
    note: >-
      Stored faults. Karpenter's defaulting webhook rewrote what was stored, and the schema refused the result. We let
      a fault stay, so that it cannot block a deletion.
    legacy: true
    oldPatch: {metadata: {finalizers: [example.com/cleanup]}, spec: null}
    patch: {metadata: {finalizers: null}}
    expect: accepted

  - name: a class with no spec takes a status
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook judged the whole object again, and refused the update. We let a fault stay,
      so that it cannot block the controller.
    legacy: true
    oldPatch: {metadata: {finalizers: [example.com/cleanup]}, spec: null}
    subresource: status
    patch: {status: {instanceProfile: general-profile}}
    expect: accepted

  - name: a class with no spec can be given one, role and all
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook took the first role for a change of role, and refused it. We allow it, so
      that the class can be mended.
    legacy: true
    oldPatch: {metadata: {finalizers: [example.com/cleanup]}, spec: null}
    patch:
      spec:
        amiFamily: AL2
        role: worker-nodes
        subnetSelectorTerms: [{id: subnet-07c1}]
        securityGroupSelectorTerms: [{id: sg-07c1}]
    expect: accepted

  - name: a first spec is judged whole
    legacy: true
    oldPatch: {metadata: {finalizers: [example.com/cleanup]}, spec: null}
    patch:
      spec:
        amiFamily: AL2
        role: worker-nodes
        subnetSelectorTerms: [{id: subnet-07c1}]
        securityGroupSelectorTerms: []
    expect: rejected
    errors:
      - {field: spec.securityGroupSelectorTerms, message: at least one term}

  - name: a class that lacks required fields loses its finalizer
    labels: [departs]
    note: >-
      Stored faults. Karpenter's defaulting webhook rewrote what was stored, and the schema refused the result. We let
      a fault stay, so that it cannot block a deletion.
    legacy: true
    oldPatch:
      metadata: {finalizers: [example.com/cleanup]}
      spec: {amiFamily: null, subnetSelectorTerms: null, securityGroupSelectorTerms: null}
    patch: {metadata: {finalizers: null}}
    expect: accepted

  - name: a value that the schema now refuses may stay
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook judged the whole object again, and refused the update. We judge only what an
      update changes.
    legacy: true
    oldPatch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 500Mi}}]}}
    patch: {spec: {userData: echo}}
    expect: accepted

  - name: a class with both identities may drop the profile
    legacy: true
    oldPatch: {spec: {instanceProfile: workers}}
    patch: {spec: {instanceProfile: null}}
    expect: accepted

  - name: a class with both identities may not drop the role
    legacy: true
    oldPatch: {spec: {instanceProfile: workers}}
    patch: {spec: {role: null}}
    expect: rejected
    errors:
      - {field: spec.role, message: cannot be changed}

  - name: a class with no identity may gain a profile
    labels: [departs]
    note: >-
      Stored faults. Karpenter's CRD took this for a switch from a role to a profile, and refused it. We allow it,
      since nothing else can mend the class.
    legacy: true
    oldPatch: {spec: {role: null}}
    patch: {spec: {instanceProfile: workers}}
    expect: accepted

  - name: an empty role may give way to a profile
    labels: [departs]
    note: >-
      Stored faults. Karpenter's CRD took this for a switch from a role to a profile, and refused it. We allow it,
      since nothing else can mend the class.
    legacy: true
    oldPatch: {spec: {role: ""}}
    patch: {spec: {role: null, instanceProfile: workers}}
    expect: accepted

  - name: an empty role may not be filled in
    legacy: true
    oldPatch: {spec: {role: ""}}
    patch: {spec: {role: worker-nodes}}
    expect: rejected
    errors:
      - {field: spec.role, message: cannot be changed}
