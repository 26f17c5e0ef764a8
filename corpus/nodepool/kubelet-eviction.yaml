# Eviction signals and their thresholds.
base: _base.yaml
anchors:
  - &entries16 {k1: "1", k2: "1", k3: "1", k4: "1", k5: "1", k6: "1", k7: "1", k8: "1", k9: "1", k10: "1", k11: "1", k12: "1",
    k13: "1", k14: "1", k15: "1", k16: "1"}
  - &entries17 {k1: "1", k2: "1", k3: "1", k4: "1", k5: "1", k6: "1", k7: "1", k8: "1", k9: "1", k10: "1", k11: "1", k12: "1",
    k13: "1", k14: "1", k15: "1", k16: "1", k17: "1"}
  - &amount65 "00000000000000000000000000000000000000000000000000000000000000001"
cases:
  - name: evictionHard with every signal
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionHard:
                memory.available: "0%"
                nodefs.available: "99.99%"
                nodefs.inodesFree: "100%"
                imagefs.available: "100.00%"
                imagefs.inodesFree: "500Mi"
                pid.available: "-1"
    expect: accepted
  - name: evictionHard may be empty
    patch: {spec: {template: {spec: {kubelet: {evictionHard: {}}}}}}
    expect: accepted
  - name: evictionHard with an unknown signal
    patch: {spec: {template: {spec: {kubelet: {evictionHard: {memory.available: "5%", memory: "5%"}}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionHard, message: "a key must be memory.available"}]
  - name: evictionHard with 16 entries reaches the rules
    patch: {spec: {template: {spec: {kubelet: {evictionHard: *entries16}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionHard, message: "a key must be memory.available"}]
  - name: evictionHard with 17 entries stops at the schema
    patch: {spec: {template: {spec: {kubelet: {evictionHard: *entries17}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionHard, reason: FieldValueTooMany}]
  - name: evictionHard refuses more than 100%
    patch: {spec: {template: {spec: {kubelet: {evictionHard: {memory.available: "5%", pid.available: "100.01%"}}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionHard, reason: FieldValueInvalid}]
  - name: evictionHard refuses three decimals
    patch: {spec: {template: {spec: {kubelet: {evictionHard: {memory.available: "5%", pid.available: "5.125%"}}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionHard, reason: FieldValueInvalid}]
  - name: evictionHard refuses 65 characters
    labels: [departs]
    note: >-
      Bounds. Karpenter had no such bound, and accepted this. Our rules need one to stay within CEL's cost limits.
    patch: {spec: {template: {spec: {kubelet: {evictionHard: {memory.available: "5%", pid.available: *amount65}}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionHard, reason: FieldValueTooLong}]
  - name: evictionHard refuses an empty threshold
    patch: {spec: {template: {spec: {kubelet: {evictionHard: {memory.available: "5%", pid.available: ""}}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionHard, message: "may not be empty"}]
  - name: evictionHard takes the largest exponent
    patch:
      spec: {template: {spec: {kubelet: {evictionHard: {memory.available: "5%", pid.available: "1e9223372036854775807"}}}}}
    expect: accepted
  - name: evictionHard takes the smallest exponent
    patch:
      spec: {template: {spec: {kubelet: {evictionHard: {memory.available: "5%", pid.available: "1E-9223372036854775808"}}}}}
    expect: accepted
  - name: evictionHard refuses an exponent past 64 bits
    patch:
      spec: {template: {spec: {kubelet: {evictionHard: {memory.available: "5%", pid.available: "1e+9223372036854775808"}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionHard, message: "an exponent must be a whole number"}]
  - name: evictionHard refuses a fractional exponent
    patch: {spec: {template: {spec: {kubelet: {evictionHard: {memory.available: "5%", pid.available: "1e1.5"}}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionHard, message: "an exponent must be a whole number"}]
  - name: evictionSoft with every signal
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft:
                memory.available: "0%"
                nodefs.available: "99.99%"
                nodefs.inodesFree: "100%"
                imagefs.available: "100.00%"
                imagefs.inodesFree: "500Mi"
                pid.available: "-1"
              evictionSoftGracePeriod:
                memory.available: "1m"
                nodefs.available: "1m"
                nodefs.inodesFree: "1m"
                imagefs.available: "1m"
                imagefs.inodesFree: "1m"
                pid.available: "1m"
    expect: accepted
  - name: evictionSoft may be empty
    patch: {spec: {template: {spec: {kubelet: {evictionSoft: {}, evictionSoftGracePeriod: {}}}}}}
    expect: accepted
  - name: evictionSoft with an unknown signal
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", memory: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", memory: "1m"}
    expect: rejected
    errors:
      - {field: spec.template.spec.kubelet.evictionSoft, message: "a key must be memory.available"}
      - {field: spec.template.spec.kubelet.evictionSoftGracePeriod, message: "a key must be memory.available"}
  - name: evictionSoft with 16 entries reaches the rules
    patch: {spec: {template: {spec: {kubelet: {evictionSoft: *entries16}}}}}
    expect: rejected
    errors:
      - {field: spec.template.spec.kubelet.evictionSoft, message: "a key must be memory.available"}
      - {field: spec.template.spec.kubelet.evictionSoftGracePeriod, message: "needs an entry for each signal"}
  - name: evictionSoft with 17 entries stops at the schema
    patch: {spec: {template: {spec: {kubelet: {evictionSoft: *entries17}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoft, reason: FieldValueTooMany}]
  - name: evictionSoft refuses more than 100%
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "100.01%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "1m"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoft, reason: FieldValueInvalid}]
  - name: evictionSoft refuses three decimals
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5.125%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "1m"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoft, reason: FieldValueInvalid}]
  - name: evictionSoft refuses 65 characters
    labels: [departs]
    note: >-
      Bounds. Karpenter had no such bound, and accepted this. Our rules need one to stay within CEL's cost limits.
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: *amount65}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "1m"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoft, reason: FieldValueTooLong}]
  - name: evictionSoft refuses an empty threshold
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: ""}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "1m"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoft, message: "may not be empty"}]
  - name: evictionSoft takes the largest exponent
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "1e9223372036854775807"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "1m"}
    expect: accepted
  - name: evictionSoft takes the smallest exponent
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "1E-9223372036854775808"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "1m"}
    expect: accepted
  - name: evictionSoft refuses an exponent past 64 bits
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "1e+9223372036854775808"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "1m"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoft, message: "an exponent must be a whole number"}]
  - name: evictionSoft refuses a fractional exponent
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "1e1.5"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "1m"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoft, message: "an exponent must be a whole number"}]
