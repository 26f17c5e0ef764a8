# Between them, these use every part of a request that a recording's digest takes.
base: {apiVersion: pottery.example.com/v1, kind: Kiln, metadata: {name: north}, spec: {fuel: gas}}
cases:
  - {name: a default, expect: accepted, stored: {spec: {shelves: 3}}}
  - {name: a rule, patch: {spec: {heat: 1301}}, expect: rejected, errors: [{field: spec.heat, message: at most 1300}]}
  - {name: the schema, patch: {spec: {fuel: coal}}, expect: rejected}
  - {name: an update, oldPatch: {}, patch: {spec: {fuel: wood}}, expect: rejected}
  - {name: a legacy object, legacy: true, oldPatch: {spec: {heat: 2000}}, patch: {spec: {heat: 900}}, expect: accepted}
  - {name: a status, oldPatch: {}, subresource: status, patch: {status: {firing: true}}, expect: accepted}
  - {name: a deletion, operation: DELETE, oldPatch: {}, expect: accepted}
  - {name: a user, user: {name: potter, groups: ["system:masters", guild]}, expect: accepted}
  - name: a given object and odd text
    given: [{apiVersion: v1, kind: ConfigMap, metadata: {name: glazes}}]
    patch: {metadata: {annotations: {note: "<&> \"é\" \u2028"}}}
    expect: accepted
