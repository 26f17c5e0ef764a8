# The API server takes a number for an integer when it is close enough to one. Go does not.
base: _base.yaml
cases:
  - name: a weight
    patch: {spec: {weight: 100}}
    expect: accepted
  - name: a weight that is nearly whole
    patch: {spec: {weight: 10.000000001}}
    expect: rejected
  - name: the most replicas
    patch: {spec: {replicas: 2147483647}}
    expect: accepted
  - name: replicas that are nearly whole
    patch: {spec: {replicas: 2000000000.5}}
    expect: rejected
  - name: minValues that is nearly whole
    patch: {spec: {template: {spec: {requirements: [{key: a, operator: Exists, minValues: 2.000000001}]}}}}
    expect: rejected
