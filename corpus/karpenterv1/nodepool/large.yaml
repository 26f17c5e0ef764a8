# The policy refuses what it could not check within the cost limit. large_test.go tries every bound.
base: _base.yaml
cases:
  - name: a duration of 100 characters
    patch: {spec: {template: {spec: {expireAfter: 1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s}}}}
    expect: accepted
  - name: a duration of 101 characters
    patch: {spec: {template: {spec: {expireAfter: 01s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s}}}}
    expect: accepted
