base: ../../corpus/nodepool/_base.yaml  # a valid NodePool, which each case patches
cases:
  - name: a time zone must exist
    patch: {spec: {disruption: {budgets: [{schedule: "TZ=Europe/Atlantis 0 9 * * *", duration: 8h}]}}}
    expect: rejected
