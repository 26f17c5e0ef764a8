# How many nodes a budget allows, and how long its window lasts.
base: _base.yaml
anchors:
  - &budget {nodes: "1"}
cases:
  - name: an empty list stays empty
    patch: {spec: {disruption: {budgets: []}}}
    expect: accepted
    stored: {spec: {disruption: {budgets: []}}}
  - name: nodes is defaulted
    patch: {spec: {disruption: {budgets: [{}]}}}
    expect: accepted
    stored: {spec: {disruption: {budgets: [{nodes: "10%"}]}}}
  - name: 50 budgets
    patch:
      spec:
        disruption:
          budgets: [*budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget,
            *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget,
            *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget,
            *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget]
    expect: accepted
  - name: 51 budgets
    patch:
      spec:
        disruption:
          budgets: [*budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget,
            *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget,
            *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget,
            *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget, *budget]
    expect: rejected
    errors: [{field: spec.disruption.budgets, reason: FieldValueTooMany}]
  - name: a null budget
    patch: {spec: {disruption: {budgets: [null]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0]", reason: FieldValueTypeInvalid}]
  - name: counts of nodes
    patch: {spec: {disruption: {budgets: [{nodes: "0"}, {nodes: "007"}, {nodes: "9999999999999999999999999"}]}}}
    expect: accepted
  - name: percentages of nodes
    patch: {spec: {disruption: {budgets: [{nodes: "0%"}, {nodes: "05%"}, {nodes: "99%"}, {nodes: "100%"}]}}}
    expect: accepted
  - name: 101% of nodes
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {nodes: "101%"}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[1].nodes", reason: FieldValueInvalid}]
  - name: a negative count
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {nodes: "-1"}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[1].nodes", reason: FieldValueInvalid}]
  - name: a fraction of a percent
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {nodes: "1.5%"}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[1].nodes", reason: FieldValueInvalid}]
  - name: empty nodes
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {nodes: ""}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[1].nodes", reason: FieldValueInvalid}]
  - name: nodes as a JSON number
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {nodes: 5}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[1].nodes", reason: FieldValueTypeInvalid}]
  - name: a schedule with no duration
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {schedule: "@daily"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "both schedule and duration"}]
  - name: a duration with no schedule
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "both schedule and duration"}]
  - name: a null duration is absent
    patch: [{op: add, path: /spec/disruption, value: {budgets: [{schedule: "@daily", duration: null}]}}]
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "both schedule and duration"}]
  - name: hours
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {schedule: "@daily", duration: "8h"}]}}}
    expect: accepted
  - name: minutes
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {schedule: "@daily", duration: "90m"}]}}}
    expect: accepted
  - name: hours, minutes and zero seconds
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {schedule: "@daily", duration: "1h30m0s"}]}}}
    expect: accepted
  - name: a duration of zero
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {schedule: "@daily", duration: "0m"}]}}}
    expect: accepted
  - name: seconds
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {schedule: "@daily", duration: "30s"}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[1].duration", reason: FieldValueInvalid}]
  - name: minutes before hours
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {schedule: "@daily", duration: "30m1h"}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[1].duration", reason: FieldValueInvalid}]
  - name: an empty duration
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {schedule: "@daily", duration: ""}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[1].duration", reason: FieldValueInvalid}]
  - name: the longest duration
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {schedule: "@daily", duration: "2562047h47m"}]}}}
    expect: accepted
  - name: a minute too long
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {schedule: "@daily", duration: "2562047h48m"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "may be at most 2562047h47m"}]
  - name: the longest duration in minutes
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {schedule: "@daily", duration: "153722867m"}]}}}
    expect: accepted
  - name: too many minutes
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {schedule: "@daily", duration: "153722868m"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "may be at most 2562047h47m"}]
  - name: hours past 64 bits
    patch: {spec: {disruption: {budgets: [{nodes: "1"}, {schedule: "@daily", duration: "9999999999999999999999999h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "may be at most 2562047h47m"}]
  - name: a duration of 40 characters
    patch:
      spec: {disruption: {budgets: [{nodes: "1"}, {schedule: "@daily", duration: "000000000000000000000000000000000000001h"}]}}
    expect: accepted
  - name: a duration of 41 characters
    labels: [departs]
    note: >-
      Bounds. Karpenter had no such bound, and accepted this. Our rules need one to stay within CEL's cost limits.
    patch:
      spec:
        disruption: {budgets: [{nodes: "1"}, {schedule: "@daily", duration: "0000000000000000000000000000000000000001h"}]}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[1].duration", reason: FieldValueTooLong}]
