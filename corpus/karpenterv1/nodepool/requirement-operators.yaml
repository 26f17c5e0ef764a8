# What each operator needs of its values.
base: _base.yaml
cases:
  - name: Gt with a number
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Gt, values: ["4"]}]}}}}
    expect: accepted
  - name: Gte with a number
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Gte, values: ["4"]}]}}}}
    expect: accepted
  - name: Lt with a number
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Lt, values: ["4"]}]}}}}
    expect: accepted
  - name: Lte with a number
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Lte, values: ["4"]}]}}}}
    expect: accepted
  - name: a comparison with zero
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Gt, values: ["0"]}]}}}}
    expect: accepted
  - name: a comparison with leading zeros
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Gt, values: ["007"]}]}}}}
    expect: accepted
  - name: a comparison with the largest number
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Lt, values: ["9223372036854775807"]}]}}}}
    expect: accepted
  - name: a comparison with a plus sign
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Gt, values: ["+4"]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a comparison with minus zero
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Gte, values: ["-0"]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a comparison with a negative number
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Gt, values: ["-1"]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a comparison with two numbers
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Lt, values: ["1", "2"]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a comparison with a word
    note: The CRD's rule crashes, which refuses the object.
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Gt, values: [large]}]}}}}
    expect: rejected
  - name: a comparison beyond 64 bits
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Lt, values: ["9223372036854775808"]}]}}}}
    expect: rejected
  - name: a comparison with no values
    patch: {spec: {template: {spec: {requirements: [{key: a, operator: Lte}]}}}}
    expect: rejected
  - name: In with an empty list
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: []}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: In with no values
    patch: {spec: {template: {spec: {requirements: [{key: a, operator: In}]}}}}
    expect: rejected
  - name: NotIn with no values
    patch: {spec: {template: {spec: {requirements: [{key: a, operator: NotIn}]}}}}
    expect: accepted
  - name: as many values as minValues
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: [a, b], minValues: 2}]}}}}
    expect: accepted
  - name: fewer values than minValues
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: [a], minValues: 2}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: minValues under Exists
    patch: {spec: {template: {spec: {requirements: [{key: a, operator: Exists, minValues: 5}]}}}}
    expect: accepted
  - name: an unknown operator
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Equals, values: [a]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
