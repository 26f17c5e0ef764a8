# The pattern for a quantity allows exponents that the decoder does not.
base: _base.yaml
cases:
  - name: numbers and units
    patch: {spec: {limits: {cpu: 500, memory: 2Ti, nodes: "40"}}}
    expect: accepted
  - name: a whole exponent
    patch: {spec: {limits: {cpu: "1e3"}}}
    expect: accepted
  - name: a negative exponent
    patch: {spec: {limits: {cpu: "5E-3"}}}
    expect: accepted
  - name: exa and exbi
    patch: {spec: {limits: {memory: 1E, ephemeral-storage: 1Ei}}}
    expect: accepted
  - name: a negative limit
    patch: {spec: {limits: {cpu: "-1"}}}
    expect: accepted
  - name: more than 64 bits hold
    patch: {spec: {limits: {memory: "999999999999999999999999999999"}}}
    expect: accepted
  - name: a fractional exponent
    patch: {spec: {limits: {cpu: "1e1.5"}}}
    expect: rejected
    errors: [{field: spec.limits}]
  - name: an exponent that ends in a point
    patch: {spec: {limits: {cpu: "1e3."}}}
    expect: rejected
    errors: [{field: spec.limits}]
  - name: an exponent beyond 64 bits
    patch: {spec: {limits: {cpu: "1e99999999999999999999"}}}
    expect: rejected
    errors: [{field: spec.limits}]
  - name: an exponent of six digits
    patch: {spec: {limits: {cpu: "1e999999"}}}
    expect: accepted
  - name: an exponent with leading zeros
    patch: {spec: {limits: {cpu: "1e00000003"}}}
    expect: accepted
  - name: an exponent of seven digits
    patch: {spec: {limits: {cpu: "1e1000000"}}}
    expect: rejected
    errors: [{field: spec.limits}]
  - name: an exponent that would stall the decoder
    patch: {spec: {limits: {cpu: "1e-999999999"}}}
    expect: rejected
    errors: [{field: spec.limits}]
  - name: an unknown unit
    patch: {spec: {limits: {memory: 5GB}}}
    expect: rejected
    errors: [{field: spec.limits}]
