# The spec as a whole, and its plain fields.
base: _base.yaml
cases:
  - name: the smallest valid class
    expect: accepted

  - name: the spec is required
    note: Karpenter's schema does not require it; only its webhook did.
    patch: {spec: null}
    expect: rejected
    errors:
      - {field: spec, message: add a spec}

  - name: a null spec is an absent one
    patch: [{op: add, path: /spec, value: null}]
    expect: rejected
    errors:
      - {field: spec, message: add a spec}

  - name: an update may not remove the spec
    oldPatch: {}
    patch: {spec: null}
    expect: rejected
    errors:
      - {field: spec, message: add a spec}

  - name: an empty spec lacks its required fields
    patch: [{op: add, path: /spec, value: {}}]
    expect: rejected
    errors:
      - {field: spec.amiFamily, reason: FieldValueRequired}
      - {field: spec.subnetSelectorTerms, reason: FieldValueRequired}
      - {field: spec.securityGroupSelectorTerms, reason: FieldValueRequired}

  - name: a spec is an object
    patch: {spec: general}
    expect: rejected
    errors:
      - {field: spec, reason: FieldValueTypeInvalid}

  - name: an unknown field is refused
    patch: {spec: {instanceType: m7g.large}}
    expect: rejected
    layer: decode
    errors:
      - {message: unknown field}

  - name: field names are case-sensitive
    patch: {spec: {userdata: echo}}
    expect: rejected
    layer: decode
    errors:
      - {message: unknown field}

  - name: the free-form fields take any text
    patch:
      spec:
        userData: |
          #!/bin/sh
          echo "grüß dich"
        context: ""
    expect: accepted

  - name: user data is text
    patch: {spec: {userData: [echo]}}
    expect: rejected
    errors:
      - {field: spec.userData, reason: FieldValueTypeInvalid}

  - name: the context is text
    patch: {spec: {context: 7}}
    expect: rejected
    errors:
      - {field: spec.context, reason: FieldValueTypeInvalid}

  - name: the switches take true and false
    patch: {spec: {detailedMonitoring: true, associatePublicIPAddress: false}}
    expect: accepted
    stored: {spec: {detailedMonitoring: true, associatePublicIPAddress: false}}

  - name: the switches do not take text
    patch: {spec: {detailedMonitoring: "true", associatePublicIPAddress: "no"}}
    expect: rejected
    errors:
      - {field: spec.detailedMonitoring, reason: FieldValueTypeInvalid}
      - {field: spec.associatePublicIPAddress, reason: FieldValueTypeInvalid}

  - name: instance stores may be striped
    patch: {spec: {instanceStorePolicy: RAID0}}
    expect: accepted

  - name: instance stores may not be mirrored
    patch: {spec: {instanceStorePolicy: RAID1}}
    expect: rejected
    errors:
      - {field: spec.instanceStorePolicy, reason: FieldValueNotSupported}

  - name: an empty instance store policy
    patch: {spec: {instanceStorePolicy: ""}}
    expect: rejected
    errors:
      - {field: spec.instanceStorePolicy, reason: FieldValueNotSupported}

  - name: every fault is reported at once
    patch:
      spec:
        role: ""
        tags: {karpenter.sh/nodepool: general}
        subnetSelectorTerms: []
        blockDeviceMappings: [{deviceName: /dev/xvda}]
    expect: rejected
    errors:
      - {field: spec.role, message: must not be empty}
      - {field: spec.tags, message: Karpenter sets}
      - {field: spec.subnetSelectorTerms, message: at least one term}
      - {field: spec.blockDeviceMappings, message: an ebs volume}

  - name: a class can be deleted
    oldPatch: {}
    operation: DELETE
    expect: accepted

  - name: the server's advice on a finalizer comes with a refusal
    note: The server gives this advice after the CRD's rules have passed, and before a webhook or policy is asked.
    patch: {metadata: {finalizers: [cleanup]}, spec: {subnetSelectorTerms: []}}
    expect: rejected
    errors:
      - {field: spec.subnetSelectorTerms, message: at least one term}
    warnings: [metadata.finalizers]
