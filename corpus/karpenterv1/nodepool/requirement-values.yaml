# The CRD puts its length and pattern on the list of values, where they do nothing.
base: _base.yaml
cases:
  - name: values with every allowed character
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: [a, Z-9, m7g.large, a_b]}]}}}}
    expect: accepted
  - name: an empty value
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: [""]}]}}}}
    expect: accepted
  - name: a value of 63 characters
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: [nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn]}]}}}}
    expect: accepted
  - name: a value of 64 characters
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: [nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: two values of 63 characters
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: [nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn, mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm]}]}}}}
    expect: accepted
  - name: a wildcard
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: ["m7g.*"]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: two values in one string
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: ["m7g,c7g"]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a trailing space
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: ["m7g "]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a trailing newline
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: ["m7g\n"]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a slash
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: [a/b]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: an accent
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: [café]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a leading hyphen
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: ["-a"]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a trailing dot
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: ["a."]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a leading underscore in a later value
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: [a, _b]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a trailing hyphen in an earlier value
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: [a-, b]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a template that was never filled in
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: In, values: ["${SIZE}"]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a bad value under NotIn
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: NotIn, values: ["a b"]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a bad value under Exists
    patch: {spec: {template: {spec: {requirements: [{key: example.com/tier, operator: Exists, values: ["a b"]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
  - name: a bad value in the second requirement
    patch: {spec: {template: {spec: {requirements: [{key: a, operator: Exists}, {key: b, operator: In, values: ["?"]}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.requirements}]
