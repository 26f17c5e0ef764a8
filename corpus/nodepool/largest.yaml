# No rule may overrun its cost limit on the largest valid object.
base: _largest.yaml
cases:
  - name: everything at its bound
    expect: accepted
