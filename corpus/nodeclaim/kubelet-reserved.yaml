# Resources that the kubelet sets aside.
base: _base.yaml
anchors:
  - &entries16 {k1: "1", k2: "1", k3: "1", k4: "1", k5: "1", k6: "1", k7: "1", k8: "1", k9: "1", k10: "1", k11: "1", k12: "1",
    k13: "1", k14: "1", k15: "1", k16: "1"}
  - &entries17 {k1: "1", k2: "1", k3: "1", k4: "1", k5: "1", k6: "1", k7: "1", k8: "1", k9: "1", k10: "1", k11: "1", k12: "1",
    k13: "1", k14: "1", k15: "1", k16: "1", k17: "1"}
  - &amount64 "0000000000000000000000000000000000000000000000000000000000000001"
  - &amount65 "00000000000000000000000000000000000000000000000000000000000000001"
cases:
  - name: kubeReserved with every resource
    patch: {spec: {kubelet: {kubeReserved: {cpu: "250m", memory: "1.5Gi", ephemeral-storage: "+.5G", pid: "1e3"}}}}
    expect: accepted
  - name: kubeReserved may be empty
    patch: {spec: {kubelet: {kubeReserved: {}}}}
    expect: accepted
  - name: kubeReserved with an unknown resource
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", gpu: "1"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved, message: "a key must be cpu"}]
  - name: kubeReserved with 16 entries reaches the rule
    patch: {spec: {kubelet: {kubeReserved: *entries16}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved, message: "a key must be cpu"}]
  - name: kubeReserved with 17 entries stops at the schema
    patch: {spec: {kubelet: {kubeReserved: *entries17}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved, reason: FieldValueTooMany}]
  - name: kubeReserved refuses a word
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", memory: plenty}}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved.memory, reason: FieldValueInvalid}]
  - name: kubeReserved refuses a JSON number
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", memory: 1}}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved.memory, reason: FieldValueTypeInvalid}]
  - name: kubeReserved takes 64 characters
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", memory: *amount64}}}}
    expect: accepted
  - name: kubeReserved refuses 65 characters
    labels: [departs]
    note: >-
      Bounds. Karpenter had no such bound, and accepted this. Our rules need one to stay within CEL's cost limits.
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", memory: *amount65}}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved.memory, reason: FieldValueTooLong}]
  - name: kubeReserved refuses a negative amount
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", memory: "-1Mi"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved, message: "may not be negative"}]
  - name: kubeReserved refuses minus zero
    note: A quirk kept from Karpenter, which looks at the sign.
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", memory: "-0"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved, message: "may not be negative"}]
  - name: kubeReserved takes the largest exponent
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", memory: "1e9223372036854775807"}}}}
    expect: accepted
  - name: kubeReserved takes the smallest exponent
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", memory: "1E-9223372036854775808"}}}}
    expect: accepted
  - name: kubeReserved refuses an exponent past 64 bits
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", memory: "1e+9223372036854775808"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved, message: "an exponent must be a whole number"}]
  - name: kubeReserved refuses a fractional exponent
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", memory: "1e1.5"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved, message: "an exponent must be a whole number"}]
  - name: kubeReserved takes the largest integer
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", memory: "9223372036854775807"}}}}
    expect: accepted
  - name: kubeReserved refuses 2^63
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", memory: "9223372036854775808"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved, message: overflows}]
  - name: kubeReserved refuses 2^64-1
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", memory: "18446744073709551615"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved, message: overflows}]
  - name: kubeReserved takes 2^64
    note: A quirk kept from Karpenter, where this wraps to zero.
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", memory: "18446744073709551616"}}}}
    expect: accepted
  - name: kubeReserved overflows with a suffix
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", memory: "9223372037G"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved, message: overflows}]
  - name: kubeReserved stays in range with a suffix
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1", memory: "9223372036854M"}}}}
    expect: accepted
  - name: kubeReserved takes huge amounts in other spellings
    note: A quirk kept from Karpenter, where these do not wrap to a negative number.
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1e19", memory: "10E", pid: "9Ei"}}}}
    expect: accepted
  - name: systemReserved with every resource
    patch: {spec: {kubelet: {systemReserved: {cpu: "250m", memory: "1.5Gi", ephemeral-storage: "+.5G", pid: "1e3"}}}}
    expect: accepted
  - name: systemReserved may be empty
    patch: {spec: {kubelet: {systemReserved: {}}}}
    expect: accepted
  - name: systemReserved with an unknown resource
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", gpu: "1"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.systemReserved, message: "a key must be cpu"}]
  - name: systemReserved with 16 entries reaches the rule
    patch: {spec: {kubelet: {systemReserved: *entries16}}}
    expect: rejected
    errors: [{field: spec.kubelet.systemReserved, message: "a key must be cpu"}]
  - name: systemReserved with 17 entries stops at the schema
    patch: {spec: {kubelet: {systemReserved: *entries17}}}
    expect: rejected
    errors: [{field: spec.kubelet.systemReserved, reason: FieldValueTooMany}]
  - name: systemReserved refuses a word
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", memory: plenty}}}}
    expect: rejected
    errors: [{field: spec.kubelet.systemReserved.memory, reason: FieldValueInvalid}]
  - name: systemReserved refuses a JSON number
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", memory: 1}}}}
    expect: rejected
    errors: [{field: spec.kubelet.systemReserved.memory, reason: FieldValueTypeInvalid}]
  - name: systemReserved takes 64 characters
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", memory: *amount64}}}}
    expect: accepted
  - name: systemReserved refuses 65 characters
    labels: [departs]
    note: >-
      Bounds. Karpenter had no such bound, and accepted this. Our rules need one to stay within CEL's cost limits.
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", memory: *amount65}}}}
    expect: rejected
    errors: [{field: spec.kubelet.systemReserved.memory, reason: FieldValueTooLong}]
  - name: systemReserved refuses a negative amount
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", memory: "-1Mi"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.systemReserved, message: "may not be negative"}]
  - name: systemReserved refuses minus zero
    note: A quirk kept from Karpenter, which looks at the sign.
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", memory: "-0"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.systemReserved, message: "may not be negative"}]
  - name: systemReserved takes the largest exponent
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", memory: "1e9223372036854775807"}}}}
    expect: accepted
  - name: systemReserved takes the smallest exponent
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", memory: "1E-9223372036854775808"}}}}
    expect: accepted
  - name: systemReserved refuses an exponent past 64 bits
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", memory: "1e+9223372036854775808"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.systemReserved, message: "an exponent must be a whole number"}]
  - name: systemReserved refuses a fractional exponent
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", memory: "1e1.5"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.systemReserved, message: "an exponent must be a whole number"}]
  - name: systemReserved takes the largest integer
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", memory: "9223372036854775807"}}}}
    expect: accepted
  - name: systemReserved refuses 2^63
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", memory: "9223372036854775808"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.systemReserved, message: overflows}]
  - name: systemReserved refuses 2^64-1
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", memory: "18446744073709551615"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.systemReserved, message: overflows}]
  - name: systemReserved takes 2^64
    note: A quirk kept from Karpenter, where this wraps to zero.
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", memory: "18446744073709551616"}}}}
    expect: accepted
  - name: systemReserved overflows with a suffix
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", memory: "9223372037G"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.systemReserved, message: overflows}]
  - name: systemReserved stays in range with a suffix
    patch: {spec: {kubelet: {systemReserved: {cpu: "1", memory: "9223372036854M"}}}}
    expect: accepted
  - name: systemReserved takes huge amounts in other spellings
    note: A quirk kept from Karpenter, where these do not wrap to a negative number.
    patch: {spec: {kubelet: {systemReserved: {cpu: "1e19", memory: "10E", pid: "9Ei"}}}}
    expect: accepted
  - name: a null amount is absent
    patch: [{op: add, path: /spec/kubelet, value: {kubeReserved: {gpu: null}}}]
    expect: accepted
  - name: an empty amount
    patch: {spec: {kubelet: {kubeReserved: {cpu: ""}}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved.cpu, reason: FieldValueInvalid}]
