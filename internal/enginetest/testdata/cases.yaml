# A note holds what the format cannot expect: the layer, "crashed", or whose error it is,
# and then a text in the message.
base: _loom.yaml
anchors:
  - &mill {apiVersion: weaving.example.com/v1, kind: Mill, metadata: {name: home}}
  - &milled {metadata: {labels: {milled: "yes"}}, spec: {width: 20}}
  - &blue {metadata: {labels: {dyed: "yes"}}, spec: {colour: blue}}
  - &hooked {labels: {hooked: "yes"}}
  - &guarded {metadata: {labels: {guarded: "yes"}}}
cases:
  - name: defaults are stored
    expect: accepted
    stored: {metadata: {namespace: default, uid: null}, spec: {shafts: 4}}
    warnings: []
  - name: null stays distinct from absent
    patch: [{op: add, path: /spec/wool, value: null}, {op: add, path: /spec/shafts, value: null}]
    expect: accepted
    stored: {spec: {shafts: 4}}
  - name: a generated name is masked
    patch: {metadata: {name: null, generateName: ash-}}
    expect: accepted
    stored: {metadata: {name: ash-xxxxx}}
  - {name: an export can be created, patch: {metadata: {resourceVersion: "7", uid: abc}}, expect: accepted}
  - {name: an unknown field, note: decode, patch: {spec: {widht: 1}}, expect: rejected, errors: [{field: spec.widht}]}
  - {name: the schema, note: schema, patch: {spec: {width: 101}}, expect: rejected, errors: [{field: spec.width}]}
  - name: the schema hides a rule
    note: schema
    patch: {spec: {width: 101, colour: mauve}}
    expect: rejected
    errors: [{field: spec.width}]
  - name: the schema stops the rules
    note: schema
    patch: {spec: {colour: aaaaaaaaaaaaaaaaaaaaa}}
    expect: rejected
    errors: [{field: spec.colour, reason: FieldValueTooLong}]
  - {name: a bad name, note: schema, patch: {metadata: {name: Oak}}, expect: rejected, errors: [{field: metadata.name}]}
  - name: rules
    note: cel
    patch: {spec: {colour: mauve, threads: [1, 0]}}
    expect: rejected
    errors: [{field: spec.colour, message: mauve}, {field: "spec.threads[1]"}]
  - name: a rule at the root
    note: cel
    patch: {spec: {trial: root}}
    expect: rejected
    errors: [{field: spec.trial, message: at the root}]
  - name: a computed message
    note: cel
    patch: {spec: {trial: computed}}
    expect: rejected
    errors: [{field: spec.trial, message: no computed trial}]
  - {name: a rule that crashes, note: "cel crashed: no such key", patch: {spec: {trial: crash}}, expect: rejected}
  - name: another version has its own schema
    note: schema
    patch: {apiVersion: weaving.example.com/v2, spec: {width: 51}}
    expect: rejected
  - name: another version is updated
    oldPatch: {}
    patch: {apiVersion: weaving.example.com/v2, spec: {width: 50}}
    expect: accepted
  - name: a version that is not served
    note: "case error: did you mean"
    patch: {apiVersion: weaving.example.com/v3}
    expect: accepted
  - {name: a cluster-scoped kind, object: *mill, expect: accepted, stored: {widest: 10, metadata: {namespace: null}}}

  - name: an update
    oldPatch: {spec: {width: 1}, status: {rows: 5}}
    patch: {spec: {width: 2}, status: null}
    expect: accepted
    stored: {spec: {width: 2}, status: {rows: 5}}
  - name: a status write
    oldPatch: {status: {rows: 5}}
    subresource: status
    patch: {spec: {width: 2}, status: {rows: 6}}
    expect: accepted
    stored: {spec: {width: null}, status: {rows: 6}}
  - name: a bad status write
    note: cel
    oldPatch: {status: {rows: 5}}
    subresource: status
    patch: {status: {rows: 4}}
    expect: rejected
    errors: [{field: status.rows}]
  - name: no status to write
    note: "case error: no status subresource"
    oldObject: *mill
    subresource: status
    expect: accepted
  - {name: a bad old object, note: "case error: legacy: true", oldPatch: {spec: {colour: mauve}}, expect: accepted}
  - name: a legacy object ratchets
    legacy: true
    oldPatch: {spec: {colour: mauve, width: 101}}
    patch: {spec: {shafts: 8}}
    expect: accepted
    warnings: [mauve]
  - name: a legacy list that grows
    note: cel
    legacy: true
    oldPatch: {spec: {threads: [0]}}
    patch: {spec: {threads: [0, 1]}}
    expect: rejected
  - name: the last finalizer goes
    oldPatch: {metadata: {finalizers: [example.com/hold], deletionTimestamp: "2024-01-01T00:00:00Z"}}
    patch: {metadata: {finalizers: []}}
    expect: accepted
    stored: {metadata: {deletionTimestamp: "2024-01-01T00:00:00Z"}}
  - name: no finalizer comes during a deletion
    note: schema
    oldPatch: {metadata: {finalizers: [example.com/hold], deletionTimestamp: "2024-01-01T00:00:00Z"}}
    patch: {metadata: {finalizers: [example.com/hold, example.com/more]}}
    expect: rejected
  - {name: a delete, operation: DELETE, oldPatch: {}, expect: accepted}
  - name: a delete with a finalizer
    operation: DELETE
    oldPatch: {metadata: {finalizers: [example.com/hold]}}
    expect: accepted

  - name: a guarded delete
    note: policy
    operation: DELETE
    oldPatch: *guarded
    expect: rejected
    errors: [{message: is guarded}]
  - {name: a guarded status, note: policy, oldPatch: *guarded, subresource: status, expect: rejected}
  - name: every failure of every policy
    note: "policy: 'many' with binding 'many' denied request: spec.width: first"
    patch: {spec: {trial: many}}
    expect: rejected
    errors:
      - {field: spec.width, message: first}
      - {field: spec.colour, message: second}
      - {field: spec.shafts, message: third}
      - {message: "failed expression: object.spec.trial == 'long' // a comment"}
    warnings: []
  - name: a policy matches an equivalent version
    note: policy
    patch: {apiVersion: weaving.example.com/v2, spec: {trial: user}}
    expect: rejected
  - name: a policy that crashes
    note: "policy crashed: no such key"
    patch: {spec: {trial: policy-crash}}
    expect: rejected
  - name: a crash of many lines behind a denial
    note: policy crashed
    patch: {spec: {trial: many, wool: "a\nb"}}
    expect: rejected
  - {name: a crash that is ignored, note: crashed, patch: {spec: {trial: ignored}}, expect: accepted}
  - {name: a policy that warns, patch: {spec: {trial: warn}}, expect: accepted, warnings: [out of fashion]}
  - {name: the default user, patch: {spec: {trial: admin}}, expect: accepted}
  - {name: the right user, user: {name: ann, groups: [weavers]}, patch: {spec: {trial: user}}, expect: accepted}
  - {name: the wrong user, note: policy, user: {name: ann}, patch: {spec: {trial: user}}, expect: rejected}
  - {name: a user deletes, user: {name: ann}, operation: DELETE, oldPatch: {}, expect: accepted}
  - {name: a missing namespace, patch: {metadata: {namespace: attic}, spec: {trial: namespace}}, expect: accepted}
  - name: a given namespace
    note: policy
    given: [{apiVersion: v1, kind: Namespace, metadata: {name: cellar, labels: {floor: closed}}}]
    patch: {metadata: {namespace: cellar}}
    expect: rejected
  - {name: a given namespace is gone, patch: {metadata: {namespace: cellar}}, expect: accepted}
  - {name: a parameter of the manifests, note: policy, patch: *blue, expect: rejected, errors: [{field: spec.colour}]}
  - name: a given parameter replaces it
    given: [{apiVersion: v1, kind: ConfigMap, metadata: {name: palette, namespace: dyers}, data: {blue: ""}}]
    patch: *blue
    expect: accepted
  - {name: the manifests' parameter is back, note: policy, patch: *blue, expect: rejected}
  - name: a malformed given object
    note: "case error: dat"
    given: [{apiVersion: v1, kind: ConfigMap, metadata: {name: x}, dat: {}}]
    expect: accepted
  - {name: a custom parameter has its defaults, note: policy, given: [*mill], patch: *milled, expect: rejected}
  - {name: a custom parameter, given: [{<<: *mill, widest: 20}], patch: *milled, expect: accepted}
  - name: a missing parameter is never ignored
    note: "server error: failed to configure"
    patch: *milled
    expect: accepted
  - name: a given object whose admission fails
    note: "server error: Loom elm cannot be stored"
    given: [{apiVersion: weaving.example.com/v1, kind: Loom, metadata: {name: elm, labels: {milled: "yes"}}}]
    expect: accepted
  - name: a given object that a rule refuses is stored
    note: "policy: has the shafts of another"
    given: [{apiVersion: weaving.example.com/v1, kind: Loom, metadata: {name: elm}, spec: {colour: mauve}}]
    patch: {metadata: {labels: {unique: "yes"}}}
    expect: rejected
  - name: the later of two given objects counts
    given: [*mill, {<<: *mill, widest: 20}]
    patch: *milled
    expect: accepted
  - name: the old object is a parameter
    note: policy
    oldPatch: {metadata: {labels: {unique: "yes"}}}
    expect: rejected
  - {name: and then it is not, patch: {metadata: {labels: {unique: "yes"}}}, expect: accepted}
  - name: a given sibling of the same name
    note: "server error: already exists"
    given: [*mill]
    object: *mill
    expect: accepted

  - name: both kinds of mutation
    patch: {spec: {trial: patch, width: 7}}
    expect: accepted
    stored: {spec: {threads: [7], wool: merino}}
  - {name: a mutation is then judged, note: cel, patch: {spec: {trial: patch, width: 0}}, expect: rejected}
  - name: a mutation that crashes
    note: "policy crashed: no such key"
    patch: {spec: {trial: patch-crash}}
    expect: rejected
  - name: an update is of what was read
    oldPatch: {metadata: {labels: {dated: "yes"}}}
    expect: accepted
    stored: {spec: {wool: aged}}
  - name: a lenient mutation
    patch: {spec: {trial: remove, width: 1}}
    expect: accepted
    stored: {spec: {width: null}}
  - {name: a lenient mutation that crashes, note: crashed, patch: {spec: {trial: remove}}, expect: accepted}
  - name: a mutation with a parameter
    given: [*mill]
    patch: {metadata: {labels: {widened: "yes"}}}
    expect: accepted
    stored: {spec: {width: 10}}
  - name: a mutation whose parameter is gone
    patch: {metadata: {labels: {widened: "yes"}}}
    expect: accepted
    stored: {spec: {width: null}}

  - name: a webhook mutates and warns
    patch: {metadata: *hooked, spec: {trial: mutate}}
    expect: accepted
    stored: {spec: {wool: shetland}}
    warnings: [was changed]
  - name: a webhook's causes
    note: webhook
    patch: {metadata: *hooked, spec: {trial: causes}}
    expect: rejected
    errors: [{field: spec.a, reason: FieldValueRequired}, {field: spec.b}]
  - name: a webhook's list
    note: webhook
    patch: {metadata: *hooked, spec: {trial: list}}
    expect: rejected
    errors: [{field: spec.a, message: "one, two"}, {field: spec.b}]
  - name: a knative webhook's list
    note: webhook
    patch: {metadata: *hooked, spec: {trial: knative}}
    expect: rejected
    errors: [{field: spec.a, message: missing}, {field: spec.b}, {field: spec.c, message: why}]
  - {name: a webhook's own 404, note: webhook, patch: {metadata: *hooked, spec: {trial: "404"}}, expect: rejected}
  - name: a webhook guards a delete
    note: webhook
    operation: DELETE
    legacy: true
    oldPatch: {metadata: *hooked, spec: {trial: causes}}
    expect: rejected
  - name: a webhook's own 500
    note: "webhook error: denied"
    patch: {metadata: *hooked, spec: {trial: "500"}}
    expect: accepted
  - name: a webhook that panics
    note: "webhook error: panicked"
    patch: {metadata: *hooked, spec: {trial: panic}}
    expect: accepted
  - name: a webhook that answers HTTP 503
    note: "webhook error: HTTP 503"
    patch: {metadata: *hooked, spec: {trial: unavailable}}
    expect: accepted
  - name: a webhook that answers garbage
    note: "webhook error: failed calling"
    patch: {metadata: *hooked, spec: {trial: garbage}}
    expect: accepted
  - name: two webhooks deny
    note: 'webhook: "second.'
    patch: {metadata: *hooked, spec: {trial: both}}
    expect: rejected
    errors: [{field: spec.a}, {field: spec.b}, {field: spec.c}]
  - name: a failure behind a denial
    note: "webhook error: out of yarn"
    patch: {metadata: *hooked, spec: {trial: hidden}}
    expect: rejected
