base: _base.yaml
cases:
  - name: a kiln gets three shelves
    expect: accepted
    stored: {spec: {shelves: 3}}
  - name: ten shelves do not fit
    patch: {spec: {shelves: 10}}
    expect: rejected
