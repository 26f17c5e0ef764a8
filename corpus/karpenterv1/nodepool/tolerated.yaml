# These look wrong, and Karpenter handles them.
base: _base.yaml
cases:
  - name: a taint value with a slash
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule, value: example.com/a}]}}}}
    expect: accepted
