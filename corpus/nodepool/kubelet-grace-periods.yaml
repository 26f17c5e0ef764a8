# Each soft threshold has a grace period, which is whatever Go's time.ParseDuration takes.
base: _base.yaml
anchors:
  - &entries16 {k1: "1m", k2: "1m", k3: "1m", k4: "1m", k5: "1m", k6: "1m", k7: "1m", k8: "1m", k9: "1m", k10: "1m", k11: "1m",
    k12: "1m", k13: "1m", k14: "1m", k15: "1m", k16: "1m"}
  - &entries17 {k1: "1m", k2: "1m", k3: "1m", k4: "1m", k5: "1m", k6: "1m", k7: "1m", k8: "1m", k9: "1m", k10: "1m", k11: "1m",
    k12: "1m", k13: "1m", k14: "1m", k15: "1m", k16: "1m", k17: "1m"}
cases:
  - name: a soft threshold with no grace periods
    patch: {spec: {template: {spec: {kubelet: {evictionSoft: {memory.available: "5%"}}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoftGracePeriod, message: "needs an entry for each signal"}]
  - name: a grace period with no soft thresholds
    patch: {spec: {template: {spec: {kubelet: {evictionSoftGracePeriod: {memory.available: "1m"}}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoft, message: "needs an entry for each signal"}]
  - name: one soft threshold of two lacks its grace period
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoftGracePeriod, message: "needs an entry for each signal"}]
  - name: one grace period of two lacks its threshold
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "1m"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoft, message: "needs an entry for each signal"}]
  - name: a hard threshold does not stand in for a soft one
    patch:
      spec:
        template:
          spec: {kubelet: {evictionHard: {memory.available: "5%"}, evictionSoftGracePeriod: {memory.available: "1m"}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoft, message: "needs an entry for each signal"}]
  - name: empty thresholds and absent grace periods
    patch: {spec: {template: {spec: {kubelet: {evictionSoft: {}}}}}}
    expect: accepted
  - name: absent thresholds and empty grace periods
    patch: {spec: {template: {spec: {kubelet: {evictionSoftGracePeriod: {}}}}}}
    expect: accepted
  - name: 16 entries reach the rules
    patch: {spec: {template: {spec: {kubelet: {evictionSoftGracePeriod: *entries16}}}}}
    expect: rejected
    errors:
      - {field: spec.template.spec.kubelet.evictionSoftGracePeriod, message: "a key must be memory.available"}
      - {field: spec.template.spec.kubelet.evictionSoft, message: "needs an entry for each signal"}
  - name: 17 entries stop at the schema
    patch: {spec: {template: {spec: {kubelet: {evictionSoftGracePeriod: *entries17}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoftGracePeriod, reason: FieldValueTooMany}]
  - name: every unit
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "1h2m3s4ms5us6µs7μs8ns"}
    expect: accepted
  - name: fractions
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "1.5h.5m2.s"}
    expect: accepted
  - name: a bare zero
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "0"}
    expect: accepted
  - name: a negative period
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "-90s"}
    expect: accepted
  - name: a plus sign
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "+90s"}
    expect: accepted
  - name: an empty period
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: ""}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoftGracePeriod, message: "must be a duration"}]
  - name: no unit
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "90"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoftGracePeriod, message: "must be a duration"}]
  - name: days
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "1d"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoftGracePeriod, message: "must be a duration"}]
  - name: a point with no digits
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: ".s"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoftGracePeriod, message: "must be a duration"}]
  - name: a space between terms
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "1m 30s"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoftGracePeriod, message: "must be a duration"}]
  - name: Never is no period
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: Never}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoftGracePeriod, message: "must be a duration"}]
  - name: a JSON number
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: 90}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoftGracePeriod, reason: FieldValueTypeInvalid}]
  - name: the longest period
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "2562047h47m16.854775807s"}
    expect: accepted
  - name: a nanosecond too long
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "2562047h47m16.854775808s"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoftGracePeriod, message: "must be a duration"}]
  - name: the most negative period
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "-2562047h47m16.854775808s"}
    expect: accepted
  - name: a nanosecond too negative
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "-9223372036854775809ns"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoftGracePeriod, message: "must be a duration"}]
  - name: terms that each fit, but not together
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "2562047h2562047h2562047h"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoftGracePeriod, message: "must be a duration"}]
  - name: a number past 64 bits
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "9999999999999999999999999h"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoftGracePeriod, message: "must be a duration"}]
  - name: 40 characters
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "000000000000000000000000000000000000001s"}
    expect: accepted
  - name: 41 characters
    labels: [departs]
    note: >-
      Bounds. Karpenter had no such bound, and accepted this. Our rules need one to stay within CEL's cost limits.
    patch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: "0000000000000000000000000000000000000001s"}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.evictionSoftGracePeriod, reason: FieldValueTooLong}]
