# For two keys the controller knows every value, and the CRD none.
base: _base.yaml
cases:
  - name: the capacity type spot
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot]}]}}}}
    expect: accepted
  - name: the capacity type on-demand
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}]}}}}
    expect: accepted
  - name: the capacity type reserved
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [reserved]}]}}}}
    expect: accepted
  - name: a misspelt capacity type
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [ondemand]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a capacity type in capitals
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [Spot]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: an unknown capacity type beside a known one
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [preemptible, spot]}]}}}}
    expect: accepted
  - name: an unknown capacity type under NotIn
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: NotIn, values: [preemptible]}]}}}}
    expect: accepted
  - name: enough known capacity types for minValues
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot, reserved], minValues: 2}]}}}}
    expect: accepted
  - name: too few known capacity types for minValues
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot, ondemand], minValues: 2}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a repeated capacity type counts twice
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot, spot], minValues: 2}]}}}}
    expect: accepted
  - name: the tenancy default
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.k8s.aws/instance-tenancy, operator: In, values: [default]}]}}}}
    expect: accepted
  - name: the tenancy dedicated
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.k8s.aws/instance-tenancy, operator: In, values: [dedicated]}]}}}}
    expect: accepted
  - name: the tenancy host
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.k8s.aws/instance-tenancy, operator: In, values: [host]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a capacity type as a tenancy
    patch: {spec: {template: {spec: {requirements: [{key: karpenter.k8s.aws/instance-tenancy, operator: In, values: [spot]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: an unknown architecture
    patch: {spec: {template: {spec: {requirements: [{key: kubernetes.io/arch, operator: In, values: [riscv64]}]}}}}
    expect: accepted
