# Consolidation and expiry, and their defaults.
base: _base.yaml
cases:
  - name: absent disruption is defaulted
    expect: accepted
    stored:
      spec:
        disruption:
          consolidationPolicy: WhenUnderutilized
          expireAfter: "720h"
          consolidateAfter: null
          budgets: [{nodes: "10%"}]
  - name: null disruption is defaulted
    patch: [{op: add, path: /spec/disruption, value: null}]
    expect: accepted
    stored:
      spec:
        disruption:
          consolidationPolicy: WhenUnderutilized
          expireAfter: "720h"
          consolidateAfter: null
          budgets: [{nodes: "10%"}]
  - name: empty disruption is defaulted
    patch: {spec: {disruption: {}}}
    expect: accepted
    stored:
      spec:
        disruption:
          consolidationPolicy: WhenUnderutilized
          expireAfter: "720h"
          consolidateAfter: null
          budgets: [{nodes: "10%"}]
  - name: an unknown policy
    patch: {spec: {disruption: {consolidationPolicy: Always}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidationPolicy, reason: FieldValueNotSupported}]
  - name: WhenEmpty with a delay
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: "30s"}}}
    expect: accepted
  - name: WhenEmpty with Never
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: Never}}}
    expect: accepted
  - name: WhenEmpty with no delay
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter, message: "must be set"}]
  - name: WhenUnderutilized with Never
    patch: {spec: {disruption: {consolidationPolicy: WhenUnderutilized, consolidateAfter: Never}}}
    expect: accepted
  - name: WhenUnderutilized with a delay
    patch: {spec: {disruption: {consolidationPolicy: WhenUnderutilized, consolidateAfter: "30s"}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter, message: "must be Never or absent"}]
  - name: the default policy with a delay of zero
    patch: {spec: {disruption: {consolidateAfter: "0s"}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter, message: "must be Never or absent"}]
  - name: expireAfter Never
    patch: {spec: {disruption: {expireAfter: Never}}}
    expect: accepted
  - name: expireAfter with terms in any order
    patch: {spec: {disruption: {expireAfter: "5s1h0.5m2µs"}}}
    expect: accepted
  - name: expireAfter in milliseconds
    note: A quirk kept from Karpenter. The pattern reads only as far as 500m.
    patch: {spec: {disruption: {expireAfter: "500ms"}}}
    expect: accepted
  - name: expireAfter with a fraction first
    note: A quirk kept from Karpenter. Only the first term must be whole.
    patch: {spec: {disruption: {expireAfter: "1.5h"}}}
    expect: rejected
    errors: [{field: spec.disruption.expireAfter, reason: FieldValueInvalid}]
  - name: expireAfter of a bare zero
    patch: {spec: {disruption: {expireAfter: "0"}}}
    expect: rejected
    errors: [{field: spec.disruption.expireAfter, reason: FieldValueInvalid}]
  - name: expireAfter below zero
    patch: {spec: {disruption: {expireAfter: "-1s"}}}
    expect: rejected
    errors: [{field: spec.disruption.expireAfter, reason: FieldValueInvalid}]
  - name: expireAfter empty
    patch: {spec: {disruption: {expireAfter: ""}}}
    expect: rejected
    errors: [{field: spec.disruption.expireAfter, reason: FieldValueInvalid}]
  - name: expireAfter never in lower case
    patch: {spec: {disruption: {expireAfter: never}}}
    expect: rejected
    errors: [{field: spec.disruption.expireAfter, reason: FieldValueInvalid}]
  - name: expireAfter with a unit spelled out
    patch: {spec: {disruption: {expireAfter: "10minutes"}}}
    expect: rejected
    errors: [{field: spec.disruption.expireAfter, message: "must be Never or a duration"}]
  - name: expireAfter with text before Never
    patch: {spec: {disruption: {expireAfter: AlmostNever}}}
    expect: rejected
    errors: [{field: spec.disruption.expireAfter, message: "must be Never or a duration"}]
  - name: expireAfter with a last term that has no unit
    patch: {spec: {disruption: {expireAfter: "1h30"}}}
    expect: rejected
    errors: [{field: spec.disruption.expireAfter, message: "must be Never or a duration"}]
  - name: expireAfter at its longest
    patch: {spec: {disruption: {expireAfter: "2562047h47m16.854775807s"}}}
    expect: accepted
  - name: expireAfter a nanosecond too long
    patch: {spec: {disruption: {expireAfter: "2562047h47m16.854775808s"}}}
    expect: rejected
    errors: [{field: spec.disruption.expireAfter, message: "must be Never or a duration"}]
  - name: expireAfter past 64 bits
    patch: {spec: {disruption: {expireAfter: "9999999999999999999999999h"}}}
    expect: rejected
    errors: [{field: spec.disruption.expireAfter, message: "must be Never or a duration"}]
  - name: expireAfter of 40 characters
    patch: {spec: {disruption: {expireAfter: "000000000000000000000000000000000000001s"}}}
    expect: accepted
  - name: expireAfter of 41 characters
    labels: [departs]
    note: >-
      Bounds. Karpenter had no such bound, and accepted this. Our rules need one to stay within CEL's cost limits.
    patch: {spec: {disruption: {expireAfter: "0000000000000000000000000000000000000001s"}}}
    expect: rejected
    errors: [{field: spec.disruption.expireAfter, reason: FieldValueTooLong}]
  - name: consolidateAfter Never
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: Never}}}
    expect: accepted
  - name: consolidateAfter with terms in any order
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: "5s1h0.5m2µs"}}}
    expect: accepted
  - name: consolidateAfter in milliseconds
    note: A quirk kept from Karpenter. The pattern reads only as far as 500m.
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: "500ms"}}}
    expect: accepted
  - name: consolidateAfter with a fraction first
    note: A quirk kept from Karpenter. Only the first term must be whole.
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: "1.5h"}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter, reason: FieldValueInvalid}]
  - name: consolidateAfter of a bare zero
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: "0"}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter, reason: FieldValueInvalid}]
  - name: consolidateAfter below zero
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: "-1s"}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter, reason: FieldValueInvalid}]
  - name: consolidateAfter empty
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: ""}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter, reason: FieldValueInvalid}]
  - name: consolidateAfter never in lower case
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: never}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter, reason: FieldValueInvalid}]
  - name: consolidateAfter with a unit spelled out
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: "10minutes"}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter, message: "must be Never or a duration"}]
  - name: consolidateAfter with text before Never
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: AlmostNever}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter, message: "must be Never or a duration"}]
  - name: consolidateAfter with a last term that has no unit
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: "1h30"}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter, message: "must be Never or a duration"}]
  - name: consolidateAfter at its longest
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: "2562047h47m16.854775807s"}}}
    expect: accepted
  - name: consolidateAfter a nanosecond too long
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: "2562047h47m16.854775808s"}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter, message: "must be Never or a duration"}]
  - name: consolidateAfter past 64 bits
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: "9999999999999999999999999h"}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter, message: "must be Never or a duration"}]
  - name: consolidateAfter of 40 characters
    patch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: "000000000000000000000000000000000000001s"}}}
    expect: accepted
  - name: consolidateAfter of 41 characters
    labels: [departs]
    note: >-
      Bounds. Karpenter had no such bound, and accepted this. Our rules need one to stay within CEL's cost limits.
    patch:
      spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: "0000000000000000000000000000000000000001s"}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter, reason: FieldValueTooLong}]
