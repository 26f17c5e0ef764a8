# The list of requirements, what each operator asks of its values, and minValues.
base: _base.yaml
anchors:
  - &any {key: team, operator: Exists}
cases:
  - name: requirements are required
    patch: {spec: {template: {spec: {requirements: null}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements, reason: FieldValueRequired}]
  - name: no requirements
    patch: {spec: {template: {spec: {requirements: []}}}}
    expect: accepted
  - name: requirements must be a list
    patch: {spec: {template: {spec: {requirements: {}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements, reason: FieldValueTypeInvalid}]
  - name: a null requirement
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: null}]
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2]", reason: FieldValueTypeInvalid}]
  - name: 100 requirements
    patch:
      spec:
        template:
          spec:
            requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}, {key: karpenter.sh/capacity-type,
              operator: In, values: [spot]}, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any]
    expect: accepted
  - name: 101 requirements
    patch:
      spec:
        template:
          spec:
            requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}, {key: karpenter.sh/capacity-type,
              operator: In, values: [spot]}, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any,
              *any, *any, *any, *any, *any, *any, *any, *any, *any]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, reason: FieldValueTooMany}]
  - name: requirements may contradict each other
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Exists}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: DoesNotExist}}
    expect: accepted
  - name: an unknown architecture
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: kubernetes.io/arch, operator: In, values: [vax]}}]
    expect: accepted
  - name: an operator is required
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team}}]
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2].operator", reason: FieldValueRequired}]
  - name: an unknown operator
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Equals}}]
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2].operator", reason: FieldValueNotSupported}]
  - name: an operator in lower case
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: exists}}]
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2].operator", reason: FieldValueNotSupported}]
  - name: In with absent values
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: In}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "needs at least one value"}]
  - name: In with empty values
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: In, values: []}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "needs at least one value"}]
  - name: In with null values
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: In, values: null}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "needs at least one value"}]
  - name: NotIn with and without values
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: NotIn}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: NotIn, values: []}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: NotIn, values: [a]}}
    expect: accepted
  - name: Exists and DoesNotExist may have values
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Exists, values: [a]}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: DoesNotExist, values: [a, b]}}
    expect: accepted
  - name: Gt zero
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Gt, values: ["0"]}}]
    expect: accepted
  - name: Lt with leading zeros
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Lt, values: ["00000000000000000000000007"]}}
    expect: accepted
  - name: Gt the largest integer
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Gt, values: ["9223372036854775807"]}}
    expect: accepted
  - name: Gt one more than the largest integer
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Gt, values: ["9223372036854775808"]}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "need exactly one value"}]
  - name: Lt twenty digits
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Lt, values: ["99999999999999999999"]}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "need exactly one value"}]
  - name: a bad comparison after a good one
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Gt, values: ["1"]}}
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Lt, values: [many]}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "need exactly one value"}]
  - name: Gt with absent values
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Gt}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "need exactly one value"}]
  - name: Lt with empty values
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Lt, values: []}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "need exactly one value"}]
  - name: Gt with two values
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Gt, values: ["1", "2"]}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "need exactly one value"}]
  - name: Gt a word
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Gt, values: [many]}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "need exactly one value"}]
  - name: Lt an empty value
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Lt, values: [""]}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "need exactly one value"}]
  - name: Gt a fraction
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Gt, values: ["1.5"]}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "need exactly one value"}]
  - name: Gt with digit separators
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Gt, values: ["1_000"]}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "need exactly one value"}]
  - name: Gt a negative number
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Gt, values: ["-1"]}}]
    expect: rejected
    errors:
      - {field: spec.template.spec.requirements, message: "need exactly one value"}
      - {field: spec.template.spec.requirements, message: "a value must be at most 63 letters"}
  - name: Gt with a plus sign
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Gt, values: ["+5"]}}]
    expect: rejected
    errors:
      - {field: spec.template.spec.requirements, message: "need exactly one value"}
      - {field: spec.template.spec.requirements, message: "a value must be at most 63 letters"}
  - name: minValues 1
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: In, values: [a, b], minValues: 1}}
    expect: accepted
  - name: minValues 0
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: In, values: [a, b], minValues: 0}}
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2].minValues", reason: FieldValueInvalid}]
  - name: minValues 50
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Exists, minValues: 50}}]
    expect: accepted
  - name: minValues 51
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Exists, minValues: 51}}]
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2].minValues", reason: FieldValueInvalid}]
  - name: as many values as minValues
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: In, values: [a, b], minValues: 2}}
    expect: accepted
  - name: fewer values than minValues
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: In, values: [a, b], minValues: 3}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "at least minValues values"}]
  - name: a repeated value counts twice
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: In, values: [a, a], minValues: 2}}
    expect: accepted
  - name: minValues is not held against NotIn
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: NotIn, values: [a, b], minValues: 3}}
    expect: accepted
  - name: minValues with no values
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: In, minValues: 1}}]
    expect: rejected
    errors:
      - {field: spec.template.spec.requirements, message: "needs at least one value"}
      - {field: spec.template.spec.requirements, message: "at least minValues values"}
  - name: a fraction of minValues
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: In, values: [a, b], minValues: 1.5}}
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2].minValues", reason: FieldValueInvalid}]
  - name: minValues written as a string
    patch:
      - {op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: In, values: [a, b], minValues: "2"}}
    expect: rejected
    errors: [{field: "spec.template.spec.requirements[2].minValues", reason: FieldValueTypeInvalid}]
