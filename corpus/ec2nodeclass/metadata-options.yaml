# The options of the instance metadata service, and their defaults.
base: _base.yaml
anchors:
  defaults: &defaults
    spec:
      metadataOptions: {httpEndpoint: enabled, httpProtocolIPv6: disabled, httpPutResponseHopLimit: 2, httpTokens: required}
cases:
  - name: absent options get every default
    expect: accepted
    stored: *defaults

  - name: null options get every default
    patch: [{op: add, path: /spec/metadataOptions, value: null}]
    expect: accepted
    stored: *defaults

  - name: empty options get every default
    patch: {spec: {metadataOptions: {}}}
    expect: accepted
    stored: *defaults

  - name: a null option gets its default
    patch: [{op: add, path: /spec/metadataOptions, value: {httpTokens: null}}]
    expect: accepted
    stored: *defaults

  - name: one option leaves the other defaults
    patch: {spec: {metadataOptions: {httpTokens: optional}}}
    expect: accepted
    stored: {spec: {metadataOptions: {httpTokens: optional, httpEndpoint: enabled, httpPutResponseHopLimit: 2}}}

  - name: the endpoint may be off
    patch: {spec: {metadataOptions: {httpEndpoint: disabled}}}
    expect: accepted
    stored: {spec: {metadataOptions: {httpEndpoint: disabled}}}

  - name: IPv6 may be on
    patch: {spec: {metadataOptions: {httpProtocolIPv6: enabled}}}
    expect: accepted
    stored: {spec: {metadataOptions: {httpProtocolIPv6: enabled}}}

  - name: an unknown endpoint state
    patch: {spec: {metadataOptions: {httpEndpoint: Enabled}}}
    expect: rejected
    errors:
      - {field: spec.metadataOptions.httpEndpoint, reason: FieldValueNotSupported}

  - name: an unknown IPv6 state
    patch: {spec: {metadataOptions: {httpProtocolIPv6: dual}}}
    expect: rejected
    errors:
      - {field: spec.metadataOptions.httpProtocolIPv6, reason: FieldValueNotSupported}

  - name: an empty token state is not defaulted
    patch: {spec: {metadataOptions: {httpTokens: ""}}}
    expect: rejected
    errors:
      - {field: spec.metadataOptions.httpTokens, reason: FieldValueNotSupported}

  - name: no hops
    patch: {spec: {metadataOptions: {httpPutResponseHopLimit: 0}}}
    expect: rejected
    errors:
      - {field: spec.metadataOptions.httpPutResponseHopLimit, reason: FieldValueInvalid}

  - name: 1 hop
    patch: {spec: {metadataOptions: {httpPutResponseHopLimit: 1}}}
    expect: accepted

  - name: 64 hops
    patch: {spec: {metadataOptions: {httpPutResponseHopLimit: 64}}}
    expect: accepted

  - name: 65 hops
    patch: {spec: {metadataOptions: {httpPutResponseHopLimit: 65}}}
    expect: rejected
    errors:
      - {field: spec.metadataOptions.httpPutResponseHopLimit, reason: FieldValueInvalid}

  - name: a whole float is a number of hops
    patch: {spec: {metadataOptions: {httpPutResponseHopLimit: 3.0}}}
    expect: accepted

  - name: hops are not text
    patch: {spec: {metadataOptions: {httpPutResponseHopLimit: "2"}}}
    expect: rejected
    errors:
      - {field: spec.metadataOptions.httpPutResponseHopLimit, reason: FieldValueTypeInvalid}

  - name: the options are an object
    patch: {spec: {metadataOptions: enabled}}
    expect: rejected
    errors:
      - {field: spec.metadataOptions, reason: FieldValueTypeInvalid}

  - name: removing the options restores the defaults
    oldPatch: {spec: {metadataOptions: {httpTokens: optional}}}
    patch: {spec: {metadataOptions: null}}
    expect: accepted
    stored: *defaults
