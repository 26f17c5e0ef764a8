# Taints: syntax, lengths, times and duplicates.
base: _base.yaml
anchors:
  - &key253-63 ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &word64 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &key254-1 pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp/a
  - &word512 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &word513 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &taint {key: gpu, effect: NoSchedule}
  - &taints250 [*taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint,
    *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint, *taint]
cases:
  - name: every effect, on one key
    patch:
      spec:
        template:
          spec: {taints: [{key: gpu, effect: NoSchedule}, {key: gpu, effect: PreferNoSchedule}, {key: gpu, effect: NoExecute}]}
    expect: accepted
  - name: a key in a reserved domain
    patch: {spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: kubernetes.io/gpu, effect: NoSchedule}]}}}}
    expect: accepted
  - name: a null taint
    patch: {spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, null]}}}}
    expect: rejected
    errors: [{field: "spec.template.spec.taints[1]", reason: FieldValueTypeInvalid}]
  - name: a key is required
    patch: {spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: "spec.template.spec.taints[1].key", reason: FieldValueRequired}]
  - name: an empty key
    patch: {spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: "", effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: "spec.template.spec.taints[1].key", reason: FieldValueInvalid}]
  - name: a space in a key
    patch: {spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: "big gpu", effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: "spec.template.spec.taints[1].key", reason: FieldValueInvalid}]
  - name: the longest key
    patch: {spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: *key253-63, effect: NoSchedule}]}}}}
    expect: accepted
  - name: a key of 64 characters
    patch: {spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: *word64, effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints, message: "a key may have at most 63 characters"}]
  - name: a key prefix of 254 characters
    patch: {spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: *key254-1, effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints, message: "a key may have at most 63 characters"}]
  - name: a key and a value of 512 characters reach the rules
    patch:
      spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: *word512, effect: NoSchedule, value: *word512}]}}}
    expect: rejected
    errors:
      - {field: spec.template.spec.taints, message: "a key may have at most 63 characters"}
      - {field: spec.template.spec.taints, message: "a value may have at most 63 characters"}
  - name: a key of 513 characters stops at the schema
    patch: {spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: *word513, effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: "spec.template.spec.taints[1].key", reason: FieldValueTooLong}]
  - name: a plain value
    patch: {spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule, value: a100}]}}}}
    expect: accepted
  - name: an empty value
    note: A quirk kept from Karpenter. Leave the value out instead.
    patch: {spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule, value: ""}]}}}}
    expect: rejected
    errors: [{field: "spec.template.spec.taints[1].value", reason: FieldValueInvalid}]
  - name: a null value is absent
    patch: {spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule, value: null}]}}}}
    expect: accepted
  - name: the longest value, with a prefix
    note: A quirk kept from Karpenter. A value has the syntax of a key, though no Node may carry it.
    patch:
      spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule, value: *key253-63}]}}}
    expect: accepted
  - name: a value of 64 characters
    patch:
      spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule, value: *word64}]}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints, message: "a value may have at most 63 characters"}]
  - name: a value prefix of 254 characters
    patch:
      spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule, value: *key254-1}]}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints, message: "a value may have at most 63 characters"}]
  - name: a value of 513 characters stops at the schema
    patch:
      spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule, value: *word513}]}}}
    expect: rejected
    errors: [{field: "spec.template.spec.taints[1].value", reason: FieldValueTooLong}]
  - name: an effect is required
    patch: {spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: gpu}]}}}}
    expect: rejected
    errors: [{field: "spec.template.spec.taints[1].effect", reason: FieldValueRequired}]
  - name: an empty effect
    patch: {spec: {template: {spec: {taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: ""}]}}}}
    expect: rejected
    errors: [{field: "spec.template.spec.taints[1].effect", reason: FieldValueNotSupported}]
  - name: a time in UTC
    patch:
      spec:
        template:
          spec: {taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09Z"}]}
    expect: accepted
  - name: a time with a fraction and an offset
    patch:
      spec:
        template:
          spec:
            taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09.123-03:30"}]
    expect: accepted
  - name: the largest offset
    note: Go takes a comma for the point, 24 hours and 60 minutes.
    patch:
      spec:
        template:
          spec:
            taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09,5+24:60"}]
    expect: accepted
  - name: an offset of 25 hours
    patch:
      spec:
        template:
          spec:
            taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09+25:00"}]
    expect: rejected
    errors: [{field: spec.template.spec.taints, message: "T and Z in upper case"}]
  - name: an offset of 61 minutes
    patch:
      spec:
        template:
          spec:
            taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09+00:61"}]
    expect: rejected
    errors: [{field: spec.template.spec.taints, message: "T and Z in upper case"}]
  - name: a lower-case t
    patch:
      spec:
        template:
          spec: {taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule, timeAdded: "2031-05-06t07:08:09Z"}]}
    expect: rejected
    errors: [{field: spec.template.spec.taints, message: "T and Z in upper case"}]
  - name: a lower-case z
    patch:
      spec:
        template:
          spec: {taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09z"}]}
    expect: rejected
    errors: [{field: spec.template.spec.taints, message: "T and Z in upper case"}]
  - name: text after the time
    note: The schema's format stops reading at a second t.
    patch:
      spec:
        template:
          spec:
            taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09Ztoday"}]
    expect: rejected
    errors: [{field: spec.template.spec.taints, message: "T and Z in upper case"}]
  - name: a time of 64 characters
    patch:
      spec:
        template:
          spec:
            taints:
              - {key: ok, effect: NoSchedule}
              - {key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09.1111111111111111111111111111111111111111111Z"}
    expect: accepted
  - name: a time of 65 characters
    labels: [departs]
    note: >-
      Bounds. Karpenter had no such bound, and accepted this. Our rules need one to stay within CEL's cost limits.
    patch:
      spec:
        template:
          spec:
            taints:
              - {key: ok, effect: NoSchedule}
              - {key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09.11111111111111111111111111111111111111111111Z"}
    expect: rejected
    errors: [{field: "spec.template.spec.taints[1].timeAdded", reason: FieldValueTooLong}]
  - name: a day that no calendar has
    patch:
      spec:
        template:
          spec: {taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule, timeAdded: "2031-02-29T07:08:09Z"}]}
    expect: rejected
    errors: [{field: "spec.template.spec.taints[1].timeAdded", reason: FieldValueTypeInvalid}]
  - name: the same key and effect twice
    patch:
      spec:
        template:
          spec:
            taints:
              - {key: ok, effect: NoSchedule}
              - {key: gpu, effect: NoSchedule}
              - {key: other, effect: NoSchedule}
              - {key: gpu, effect: NoSchedule}
    expect: rejected
    errors: [{field: spec.template.spec.taints, message: "two taints have the same key and effect"}]
  - name: different values do not tell taints apart
    patch:
      spec:
        template:
          spec:
            taints:
              - {key: ok, effect: NoSchedule}
              - {key: gpu, effect: NoSchedule, value: a}
              - {key: gpu, effect: NoSchedule, value: b}
    expect: rejected
    errors: [{field: spec.template.spec.taints, message: "two taints have the same key and effect"}]
  - name: keys that differ in case
    patch:
      spec:
        template:
          spec: {taints: [{key: ok, effect: NoSchedule}, {key: gpu, effect: NoSchedule}, {key: GPU, effect: NoSchedule}]}
    expect: accepted
  - name: 250 taints are still compared
    patch: {spec: {template: {spec: {taints: *taints250}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints, message: "two taints have the same key and effect"}]
  - name: 251 taints
    patch:
      - {op: add, path: /spec/template/spec/taints, value: *taints250}
      - {op: add, path: /spec/template/spec/taints/-, value: {key: ok, effect: NoSchedule}}
    expect: rejected
    errors: [{field: spec.template.spec.taints, reason: FieldValueTooMany}]
