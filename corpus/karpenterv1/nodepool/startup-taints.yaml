# The CRD checks the shape of startup taints, but not their lengths or repeats.
base: _base.yaml
cases:
  - name: one key with each effect
    patch: {spec: {template: {spec: {startupTaints: [{key: gpu, effect: NoSchedule}, {key: gpu, effect: PreferNoSchedule}, {key: gpu, effect: NoExecute}]}}}}
    expect: accepted
  - name: the same taint twice
    patch: {spec: {template: {spec: {startupTaints: [{key: gpu, effect: NoSchedule}, {key: gpu, effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.startupTaints}]
  - name: one key and effect with two values
    patch: {spec: {template: {spec: {startupTaints: [{key: gpu, effect: NoSchedule, value: a}, {key: disk, effect: NoSchedule}, {key: gpu, effect: NoSchedule, value: b}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.startupTaints}]
  - name: keys that differ in case
    patch: {spec: {template: {spec: {startupTaints: [{key: gpu, effect: NoSchedule}, {key: GPU, effect: NoSchedule}]}}}}
    expect: accepted
  - name: a key of 63 characters
    patch: {spec: {template: {spec: {startupTaints: [{key: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn, effect: NoSchedule}]}}}}
    expect: accepted
  - name: a key of 64 characters
    patch: {spec: {template: {spec: {startupTaints: [{key: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn, effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.startupTaints}]
  - name: a key with a prefix of 254 characters
    patch: {spec: {template: {spec: {startupTaints: [{key: ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.ddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd.dddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd/a, effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.startupTaints}]
  - name: a value of 63 characters
    patch: {spec: {template: {spec: {startupTaints: [{key: gpu, effect: NoSchedule, value: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}]}}}}
    expect: accepted
  - name: a value of 64 characters
    patch: {spec: {template: {spec: {startupTaints: [{key: gpu, effect: NoSchedule, value: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.startupTaints}]
  - name: a time in UTC
    patch: {spec: {template: {spec: {startupTaints: [{key: gpu, effect: NoSchedule, timeAdded: "2031-05-06T07:08:09Z"}]}}}}
    expect: accepted
  - name: a time in lower case
    patch: {spec: {template: {spec: {startupTaints: [{key: gpu, effect: NoSchedule, timeAdded: "2031-05-06t07:08:09z"}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.startupTaints}]
  - name: a startup taint that repeats a taint
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}], startupTaints: [{key: gpu, effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.startupTaints}]
  - name: a startup taint with the key of a taint
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}], startupTaints: [{key: gpu, effect: NoExecute}]}}}}
    expect: accepted
