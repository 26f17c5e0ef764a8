# A note says what else is wanted of a case: see notes_test.go.
base:
  apiVersion: bees.example.com/v1
  kind: Hive
  metadata: {name: one, finalizers: [example.com/keeper]}
  spec: {site: moor, flowers: [heather], frames: [{slot: a, comb: drawn}]}
anchors:
  - &replace {method: replace, oldPatch: {}}
  - &patch {method: patch, oldPatch: {}}
  - &reapply {method: apply, oldPatch: {}}
  - &apply {method: apply, manager: neighbour, oldPatch: {}}
  - &hive {apiVersion: bees.example.com/v1, kind: Hive, metadata: {name: one}}
  - &scale {subresource: scale, oldPatch: {}}
  - &ann {name: ann}
cases:
  - {<<: *replace, name: a replace loses a default, patch: {spec: {site: barn}}, expect: accepted, stored: {spec: {roof: null}}}
  - {<<: *patch, name: a patch keeps a default, note: policy, patch: {spec: {site: barn}}, expect: rejected, errors: [{field: spec.roof}]}
  - {<<: *patch, name: a merge patch removes a default, patch: {spec: {site: barn, roof: null}}, expect: accepted}
  - {<<: *patch, name: a JSON Patch removes a default, patch: [{op: remove, path: /spec/roof}], expect: accepted, stored: {spec: {roof: null}}}
  - {<<: *patch, name: an empty patch, expect: accepted, stored: {spec: {roof: slate}}}
  - <<: *patch
    name: a whole object is sent as its changes
    object: {<<: *hive, spec: {site: wood}}
    expect: accepted
    stored: {metadata: {finalizers: null}, spec: {site: wood, roof: slate, flowers: null}}
  - <<: *patch
    name: a JSON Patch that does not apply
    note: decode
    patch: [{op: remove, path: /spec/porch}]
    expect: rejected
    errors: [{message: does not apply}]
  - {<<: *patch, name: a patch with a typo, note: decode, patch: {spec: {rof: tin}}, expect: rejected, errors: [{field: spec.rof}]}
  - {<<: *patch, name: a patch meets the schema, note: schema, patch: {spec: {boxes: 51}}, expect: rejected, errors: [{field: spec.boxes}]}
  - {<<: *patch, name: a patch meets a rule, note: cel, patch: {spec: {boxes: 13}}, expect: rejected}
  - {<<: *patch, name: a patch by a user, user: *ann, patch: {spec: {boxes: 2}}, expect: accepted}
  - {<<: *patch, name: a patch of a legacy object, legacy: true, oldPatch: {spec: {boxes: 99}}, patch: {spec: {site: wood}}, expect: accepted}
  - {<<: *patch, name: a patch of the status, subresource: status, patch: {status: {honey: 3}}, expect: accepted, stored: {status: {honey: 3}}}
  - <<: *patch
    name: a patch of the status meets the schema
    note: schema
    subresource: status
    patch: {status: {honey: -1}}
    expect: rejected
    errors: [{field: status.honey}]

  - {name: an apply creates, method: apply, user: *ann, expect: accepted, stored: {spec: {roof: slate}}}
  - {<<: *reapply, name: a manager changes and drops its own fields, patch: {spec: {site: wood, flowers: null}}, expect: accepted, stored: {spec: {site: wood, flowers: null, roof: slate}}}
  - <<: *reapply
    name: a manager drops a field of its status
    subresource: status
    oldPatch: {status: {honey: 1, boxes: 1}}
    patch: {status: {honey: null}}
    expect: accepted
    stored: {spec: {site: moor}, status: {honey: null, boxes: 1}}
  - <<: *apply
    name: another manager adds to a list that is a map
    user: *ann
    object: {<<: *hive, metadata: {name: one, finalizers: [example.com/other]}, spec: {frames: [{slot: b}]}}
    expect: accepted
    stored: {metadata: {finalizers: [example.com/keeper, example.com/other]}, spec: {frames: [{slot: a}, {slot: b}]}}
  - <<: *apply
    name: another manager conflicts
    note: "schema: conflicts"
    object: {<<: *hive, spec: {flowers: [clover], frames: [{slot: a, comb: bare}]}}
    expect: rejected
    errors: [{field: spec.flowers, reason: FieldManagerConflict}, {field: "spec.frames[*].comb", message: conflict}]
  - {<<: *apply, name: nobody owns a default, object: {<<: *hive, spec: {boxes: 2, roof: tin}}, expect: accepted}
  - {<<: *apply, name: admission sees the merged object, note: policy, oldPatch: {spec: {site: barn}}, object: {<<: *hive, spec: {roof: tin}}, expect: rejected}
  - {<<: *apply, name: a legacy object is another's, note: "schema: conflict", legacy: true, patch: {spec: {site: wood}}, expect: rejected}
  - <<: *apply
    name: an export says who owns what
    oldPatch:
      metadata:
        uid: 6f1c0b9e-3d52-4a47-9c1e-2b7a8d4e5f60
        resourceVersion: "71"
        managedFields:
          - {manager: neighbour, operation: Apply, apiVersion: bees.example.com/v1, fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:site": {}}}}
    patch: {spec: {site: wood}}
    expect: accepted
  - {<<: *apply, name: an apply with typos, note: decode, patch: {spec: {rof: tin}}, expect: rejected, errors: [{field: spec.rof}]}
  - <<: *apply
    name: an apply of the wrong types
    note: schema
    patch: {spec: {boxes: many, frames: [{slot: a}, {slot: a}]}}
    expect: rejected
    errors: [{field: spec.boxes}, {field: spec.frames, message: duplicate}]

  - {<<: *scale, name: a scale, user: *ann, patch: {spec: {replicas: 4}}, expect: accepted, stored: {kind: Scale, spec: {replicas: 4}}}
  - {<<: *scale, name: a scale by a JSON Patch, patch: [{op: replace, path: /spec/replicas, value: 4}], expect: accepted}
  - {<<: *scale, name: a scale that is put, method: replace, user: *ann, patch: {spec: {replicas: 4}}, expect: accepted, stored: {spec: {replicas: 4}}}
  - {<<: *scale, name: a whole Scale, object: {apiVersion: autoscaling/v1, kind: Scale, spec: {replicas: 4}}, expect: accepted, stored: {spec: {replicas: 4}}}
  - {<<: *scale, name: an applied scale conflicts, note: "schema: conflict", method: apply, manager: autoscaler, oldPatch: {spec: {boxes: 2}}, patch: {spec: {replicas: 4}}, expect: rejected}
  - {<<: *scale, name: a scale cannot be applied, note: "case error: use `method: patch`", method: apply, patch: {spec: {replicas: 4}}, expect: accepted}
  - {<<: *scale, name: a scale meets the schema, note: schema, patch: {spec: {replicas: 51}}, expect: rejected, errors: [{field: spec.boxes}]}
  - {<<: *scale, name: a scale meets a rule, note: cel, patch: {spec: {replicas: 13}}, expect: rejected, errors: [{field: spec.boxes}]}
  - {<<: *scale, name: a scale meets its policy, note: policy, patch: {spec: {replicas: 20}}, expect: rejected, errors: [{field: spec.replicas}]}
  - {<<: *scale, name: a scale meets its webhook, note: "webhook: UPDATE Scale", patch: {spec: {replicas: 7}}, expect: rejected}
  # The server's code cannot convert the Scale of a custom resource for a mutating policy.
  - {<<: *scale, name: a policy cannot mutate a scale, note: policy crashed, patch: {spec: {replicas: 9}}, expect: rejected}
  - {<<: *scale, name: a scale passes the resource's policy by, legacy: true, oldPatch: {spec: {site: barn, roof: tin}}, patch: {spec: {replicas: 2}}, expect: accepted}
  - {<<: *scale, name: a scale has no field of the object, note: decode, patch: {spec: {boxes: 2}}, expect: rejected, errors: [{field: spec.boxes}]}
  - name: a CRD with no scale
    note: "case error: Smoker has no scale subresource; add it to the CRD"
    subresource: scale
    oldObject: {apiVersion: bees.example.com/v1, kind: Smoker, metadata: {name: one}}
    patch: {spec: {replicas: 2}}
    expect: accepted
  - {name: a misspelt subresource, note: "case error: did you mean status?", subresource: statsu, oldPatch: {}, expect: accepted}
  - {name: a subresource of pods, note: "case error: Hive has no eviction subresource", subresource: eviction, oldPatch: {}, expect: accepted}

  - {name: a missing parameter denies, note: "policy: 'judged'", patch: {metadata: {labels: {needs: judged}}}, expect: rejected, errors: [{message: no params found}]}
  - name: a missing parameter is the only cause
    note: "policy: 'judged'"
    patch: {metadata: {labels: {needs: judged}}, spec: {site: barn, roof: tin}}
    expect: rejected
    errors: [{message: no params found}]
  - {name: a missing parameter denies where it would only warn, note: "policy: 'warned'", patch: {metadata: {labels: {needs: warned}}}, expect: rejected, warnings: []}
  - {name: a missing parameter of a mutation denies, note: "policy: 'mutated'", patch: {metadata: {labels: {needs: mutated}}}, expect: rejected, errors: [{message: no params found}]}
  - {name: a missing parameter of a mutation is never ignored, note: "server error: failed to configure", patch: {metadata: {labels: {needs: ignored}}}, expect: accepted}
  - name: a parameter that is there
    given: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}]
    patch: {metadata: {labels: {needs: judged}}}
    expect: accepted
