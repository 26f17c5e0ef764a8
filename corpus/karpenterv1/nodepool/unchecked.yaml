# The v1beta1 webhook refused most of these. They decode and pass the controller's validation, so the
# baseline takes them, though some fail later.
base: _base.yaml
cases:
  - name: a name with a dot and a leading digit
    patch: {metadata: {name: 1.batch}}
    expect: accepted
  - name: a name of 64 characters
    note: The name becomes a label value on each NodeClaim, and is too long for one.
    patch: {metadata: {name: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}}
    expect: accepted
  - name: a schedule with hour 25
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "1", schedule: "0 25 * * *", duration: 1h}]}}}
    expect: accepted
  - name: a schedule of five words
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "1", schedule: "at nine on week days", duration: 1h}]}}}
    expect: accepted
  - name: a schedule with a time zone and tabs
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "1", schedule: "TZ=UTC\t0\t9\t*\t*\t*", duration: 1h}]}}}
    expect: accepted
  - name: a taint value with a slash
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, value: example.com/a}]}}}}
    expect: accepted
