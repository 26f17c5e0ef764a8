# The provider reserves more resources than the CRD knows of, and the pattern allows exponents that the decoder does not.
base: _base.yaml
cases:
  - name: a resource of your own
    patch: {spec: {capacity: {example.com/fuse: 1}}}
    expect: accepted
  - name: huge pages
    patch: {spec: {capacity: {hugepages-2Mi: 100Mi}}}
    expect: accepted
  - name: GPUs
    patch: {spec: {capacity: {nvidia.com/gpu: "8"}}}
    expect: accepted
  - name: a resource that the provider reserves
    patch: {spec: {capacity: {vpc.amazonaws.com/efa: 1}}}
    expect: rejected
    errors: [{field: spec.capacity}]
  - name: a whole exponent
    patch: {spec: {capacity: {example.com/fuse: "1e3"}}}
    expect: accepted
  - name: a fractional exponent
    patch: {spec: {capacity: {example.com/fuse: "1e1.5"}}}
    expect: rejected
    errors: [{field: spec.capacity}]
  - name: an exponent of six digits
    patch: {spec: {capacity: {example.com/fuse: "1e999999"}}}
    expect: accepted
  - name: an exponent of seven digits
    patch: {spec: {capacity: {example.com/fuse: "1e1000000"}}}
    expect: rejected
    errors: [{field: spec.capacity}]
