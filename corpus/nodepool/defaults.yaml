# The webhook and the mutating policy add an architecture and a capacity type. A CRD cannot, which is a declared
# gap.
base: _base.yaml
anchors:
  - &amd64 {key: kubernetes.io/arch, operator: In, values: [amd64]}
  - &onDemand {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
  - &any {key: team, operator: Exists}
  - &v blue
  - &values1000 [*v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v,
    *v, *v, *v, *v, *v, *v, *v, *v, *v, *v, *v]
  - &requirement1000 {key: team, operator: In, values: *values1000}
cases:
  - name: both are added to an empty list
    labels: [departs]
    note: >-
      Defaults. Karpenter added nothing here. We add what its older Provisioner did, so that there is a mutation to
      migrate.
    patch: {spec: {template: {spec: {requirements: []}}}}
    expect: accepted
    stored: {spec: {template: {spec: {requirements: [*amd64, *onDemand]}}}}
  - name: both are added after what is there
    labels: [departs]
    note: >-
      Defaults. Karpenter added nothing here. We add what its older Provisioner did, so that there is a mutation to
      migrate.
    patch: {spec: {template: {spec: {requirements: [{key: team, operator: Exists}]}}}}
    expect: accepted
    stored: {spec: {template: {spec: {requirements: [{key: team, operator: Exists}, *amd64, *onDemand]}}}}
  - name: only the capacity type is missing
    labels: [departs]
    note: >-
      Defaults. Karpenter added nothing here. We add what its older Provisioner did, so that there is a mutation to
      migrate.
    patch:
      spec:
        template:
          spec:
            requirements: [{key: team, operator: Exists}, {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]
    expect: accepted
    stored:
      spec:
        template:
          spec:
            requirements: [{key: team, operator: Exists}, {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}, *onDemand]
  - name: only the architecture is missing
    labels: [departs]
    note: >-
      Defaults. Karpenter added nothing here. We add what its older Provisioner did, so that there is a mutation to
      migrate.
    patch:
      spec:
        template:
          spec:
            requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot]}, {key: team, operator: Exists}]
    expect: accepted
    stored:
      spec:
        template:
          spec:
            requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot]}, {key: team, operator: Exists}, *amd64]
  - name: nothing is missing
    patch:
      spec:
        template:
          spec:
            requirements:
              - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
              - {key: karpenter.sh/capacity-type, operator: In, values: [spot]}
    expect: accepted
    stored:
      spec:
        template:
          spec:
            requirements:
              - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
              - {key: karpenter.sh/capacity-type, operator: In, values: [spot]}
  - name: any operator counts as having the key
    patch:
      spec:
        template:
          spec:
            requirements:
              - {key: kubernetes.io/arch, operator: Exists}
              - {key: karpenter.sh/capacity-type, operator: NotIn, values: [spot]}
    expect: accepted
    stored:
      spec:
        template:
          spec:
            requirements:
              - {key: kubernetes.io/arch, operator: Exists}
              - {key: karpenter.sh/capacity-type, operator: NotIn, values: [spot]}
  - name: the deprecated key does not count
    labels: [departs]
    note: >-
      Defaults. Karpenter added nothing here. We add what its older Provisioner did, so that there is a mutation to
      migrate.
    patch: {spec: {template: {spec: {requirements: [{key: beta.kubernetes.io/arch, operator: Exists}]}}}}
    expect: accepted
    stored: {spec: {template: {spec: {requirements: [{key: beta.kubernetes.io/arch, operator: Exists}, *amd64, *onDemand]}}}}
  - name: 98 requirements leave room for both
    labels: [departs]
    note: >-
      Defaults. Karpenter added nothing here. We add what its older Provisioner did, so that there is a mutation to
      migrate.
    patch:
      spec:
        template:
          spec:
            requirements: [*any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any]
    expect: accepted
    stored:
      spec:
        template:
          spec:
            requirements: [*any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *amd64, *onDemand]
  - name: 99 leave room for the architecture
    labels: [departs]
    note: >-
      Defaults. Karpenter added nothing here. We add what its older Provisioner did, so that there is a mutation to
      migrate.
    patch:
      spec:
        template:
          spec:
            requirements: [*any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any]
    expect: accepted
    stored:
      spec:
        template:
          spec:
            requirements: [*any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *amd64]
  - name: 99 with an architecture leave room for the capacity type
    labels: [departs]
    note: >-
      Defaults. Karpenter added nothing here. We add what its older Provisioner did, so that there is a mutation to
      migrate.
    patch:
      spec:
        template:
          spec:
            requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any]
    expect: accepted
    stored:
      spec:
        template:
          spec:
            requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *onDemand]
  - name: 100 leave no room
    patch:
      spec:
        template:
          spec:
            requirements: [*any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any]
    expect: accepted
    stored:
      spec:
        template:
          spec:
            requirements: [*any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any]
  - name: what is added does not count against 5000 values
    patch:
      spec:
        template:
          spec: {requirements: [*requirement1000, *requirement1000, *requirement1000, *requirement1000, *requirement1000]}
    expect: accepted
  - name: an update that drops them gets them back
    labels: [departs]
    note: >-
      Defaults. Karpenter added nothing here. We add what its older Provisioner did, so that there is a mutation to
      migrate.
    oldPatch: {}
    patch: {spec: {template: {spec: {requirements: [{key: team, operator: Exists}]}}}}
    expect: accepted
    stored: {spec: {template: {spec: {requirements: [{key: team, operator: Exists}, *amd64, *onDemand]}}}}
  - name: an update that leaves the list alone adds nothing
    note: Adding to a stored list would have all of it judged again.
    legacy: true
    oldPatch: {spec: {template: {spec: {requirements: [{key: team, operator: Exists}]}}}}
    patch: {spec: {weight: 5}}
    expect: accepted
    stored: {spec: {template: {spec: {requirements: [{key: team, operator: Exists}]}}}}
  - name: a list among the requirements is left for the schema
    patch: {spec: {template: {spec: {requirements: [{key: team, operator: Exists}, [team]]}}}}
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[1]", reason: FieldValueTypeInvalid}]
  - name: a number for a key is left for the schema
    patch: {spec: {template: {spec: {requirements: [{key: team, operator: Exists}, {key: 7, operator: Exists}]}}}}
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[1].key", reason: FieldValueTypeInvalid}]
  - name: a string for the list is left for the schema
    patch: {spec: {template: {spec: {requirements: amd64}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements, reason: FieldValueTypeInvalid}]
