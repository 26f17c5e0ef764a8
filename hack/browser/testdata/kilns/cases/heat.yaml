base: _base.yaml
cases:
  - name: the heat may be 1300
    patch: {spec: {heat: 1300}}
    expect: accepted
  - name: the heat may not be 1301
    patch: {spec: {heat: 1301}}
    expect: rejected
  - name: the heat may rise
    oldPatch: {spec: {heat: 900}}
    patch: {spec: {heat: 1000}}
    expect: accepted
