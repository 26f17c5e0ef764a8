# No rule may overrun its cost limit on the largest valid object.
base: ../nodepool/_largest.yaml
cases:
  - name: everything at its bound
    patch:
      - {op: replace, path: /kind, value: NodeClaim}
      - {op: add, path: /spec/template/spec/resources, value: {}}
      - {op: move, from: /spec/limits, path: /spec/template/spec/resources/requests}
      - {op: move, from: /spec/template/spec, path: /spec}
    expect: accepted
