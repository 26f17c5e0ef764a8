# Only a real server runs these. The webhook denies what has the name "guarded".
base:
  apiVersion: v1
  kind: Pod
  metadata: {name: one}
  spec: {containers: [{name: main, image: main, resources: {requests: {cpu: 100m}}}]}
anchors:
  - &guarded {metadata: {name: guarded}}
  - &debugger {spec: {ephemeralContainers: [{name: debugger, image: tools}]}}
  - &moreCPU [{op: replace, path: /spec/containers/0/resources/requests/cpu, value: 200m}]
cases:
  - {name: an eviction, subresource: eviction, oldPatch: {}, user: {name: ann}, expect: accepted}
  - {name: an eviction is denied, note: "webhook: CREATE Eviction", subresource: eviction, oldPatch: *guarded, expect: rejected}
  - {name: a binding, subresource: binding, oldPatch: {}, patch: {target: {name: north}}, expect: accepted}
  - {name: a binding is denied, note: "webhook: CREATE Binding", subresource: binding, oldPatch: *guarded, patch: {target: {name: north}}, expect: rejected}
  - {name: an ephemeral container, subresource: ephemeralcontainers, oldPatch: {}, patch: *debugger, expect: accepted, stored: *debugger}
  - {name: an ephemeral container is denied, note: "webhook: UPDATE Pod", subresource: ephemeralcontainers, method: patch, oldPatch: *guarded, patch: *debugger, expect: rejected}
  - {name: a resize is denied, note: "webhook: UPDATE Pod", subresource: resize, method: patch, oldPatch: *guarded, patch: *moreCPU, expect: rejected}
  - {name: a status, subresource: status, oldPatch: {}, patch: {status: {phase: Running}}, expect: accepted, stored: {status: {phase: Running}}}
  - {name: a patch, method: patch, oldPatch: {}, patch: {metadata: {labels: {a: b}}}, expect: accepted, stored: {spec: {dnsPolicy: ClusterFirst}}}
  - {name: a patch of the wrong type, note: decode, method: patch, oldPatch: {}, patch: {spec: {hostname: 1}}, expect: rejected, errors: [{message: cannot unmarshal}]}
  - {name: an apply conflicts, note: "schema: conflict", method: apply, manager: another, oldPatch: {}, patch: [{op: replace, path: /spec/containers/0/image, value: next}], expect: rejected}
  - {name: a pod has no scale, note: "case error: Pod has no scale subresource", subresource: scale, oldPatch: {}, patch: {spec: {replicas: 2}}, expect: accepted}
  - name: a token
    subresource: token
    oldObject: {apiVersion: v1, kind: ServiceAccount, metadata: {name: keeper}}
    patch: {spec: {expirationSeconds: 900}}
    expect: accepted
    stored: {spec: {expirationSeconds: 900}, status: null}
---
base:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: one}
  spec:
    selector: {matchLabels: {app: one}}
    template: {metadata: {labels: {app: one}}, spec: {containers: [{name: main, image: main}]}}
cases:
  - {name: a scale, subresource: scale, oldPatch: {}, patch: {spec: {replicas: 3}}, expect: accepted, stored: {spec: {replicas: 3}}}
  - {name: a scale is denied, note: "webhook: UPDATE Scale", subresource: scale, oldPatch: {}, patch: {spec: {replicas: 7}}, expect: rejected}
  - {name: a scale is invalid, note: schema, subresource: scale, oldPatch: {}, patch: {spec: {replicas: -1}}, expect: rejected, errors: [{field: spec.replicas}]}
