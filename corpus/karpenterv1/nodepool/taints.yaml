# The CRD checks the shape of taints, but not their lengths or repeats.
base: _base.yaml
cases:
  - name: one key with each effect
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}, {key: gpu, effect: PreferNoSchedule}, {key: gpu, effect: NoExecute}]}}}}
    expect: accepted
  - name: the same taint twice
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}, {key: gpu, effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints}]
  - name: one key and effect with two values
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, value: a}, {key: disk, effect: NoSchedule}, {key: gpu, effect: NoSchedule, value: b}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints}]
  - name: keys that differ in case
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}, {key: GPU, effect: NoSchedule}]}}}}
    expect: accepted
  - name: a key of 63 characters
    patch: {spec: {template: {spec: {taints: [{key: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn, effect: NoSchedule}]}}}}
    expect: accepted
  - name: a key of 64 characters
    patch: {spec: {template: {spec: {taints: [{key: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn, effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints}]
  - name: a key with a prefix of 254 characters
    patch: {spec: {template: {spec: {taints: [{key: ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.dddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd/a, effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints}]
  - name: a value of 63 characters
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, value: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}]}}}}
    expect: accepted
  - name: a value of 64 characters
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, value: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints}]
  - name: a time in UTC
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09Z"}]}}}}
    expect: accepted
  - name: a time in lower case
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, timeAdded: "2031-05-06t07:08:09z"}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints}]
  - name: a time with a fraction and an offset
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, timeAdded: "2031-12-31T23:59:59.25-08:00"}]}}}}
    expect: accepted
  - name: a time on a leap day
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, timeAdded: "2032-02-29T00:00:00Z"}]}}}}
    expect: accepted
  - name: a comma before the fraction
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09,5Z"}]}}}}
    expect: accepted
  - name: a colon before the fraction
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09:5Z"}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints}]
  - name: an offset of 24 hours
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09+24:00"}]}}}}
    expect: accepted
  - name: an offset of 25 hours
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09+25:00"}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints}]
  - name: an offset of 61 minutes
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09+01:61"}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints}]
  - name: text after a time
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09ZTuesday"}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints}]
  - name: an unknown effect
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: Evict}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints}]
