# The CRD takes any string for a grace period. The controller decodes it as a Go duration.
base: _base.yaml
cases:
  - name: minutes and seconds
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: 1m30s}}}}
    expect: accepted
  - name: a bare zero
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: "0"}}}}
    expect: accepted
  - name: a fraction
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: .5h}}}}
    expect: accepted
  - name: small units
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: 1ms2us3µs4ns}}}}
    expect: accepted
  - name: a negative period
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: -1m}}}}
    expect: accepted
  - name: the longest period
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: 2562047h47m16.854775807s}}}}
    expect: accepted
  - name: the most negative period
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: -9223372036854775808ns}}}}
    expect: accepted
  - name: a number with no unit
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: "90"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionSoftGracePeriod}]
  - name: an empty period
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: ""}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionSoftGracePeriod}]
  - name: days
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: 1d}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionSoftGracePeriod}]
  - name: a spelt-out unit
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: 2min}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionSoftGracePeriod}]
  - name: a space between terms
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: 1m 30s}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionSoftGracePeriod}]
  - name: a capital unit
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: 30S}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionSoftGracePeriod}]
  - name: Never
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: Never}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionSoftGracePeriod}]
  - name: a unit with no number
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: s}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionSoftGracePeriod}]
  - name: a point with no digits
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: .s}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionSoftGracePeriod}]
  - name: a nanosecond too long
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: 2562047h47m16.854775808s}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionSoftGracePeriod}]
  - name: more digits than 64 bits hold
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}, evictionSoftGracePeriod: {memory.available: 9999999999999999999999999s}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionSoftGracePeriod}]
  - name: one bad period among good ones
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%, pid.available: 5%}, evictionSoftGracePeriod: {memory.available: 1m, pid.available: soon}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionSoftGracePeriod}]
  - name: a soft threshold with no grace periods
    note: The CRD's rule crashes, which refuses the object.
    patch: {spec: {kubelet: {evictionSoft: {memory.available: 5%}}}}
    expect: rejected
  - name: a grace period with no soft thresholds
    patch: {spec: {kubelet: {evictionSoftGracePeriod: {memory.available: 1m}}}}
    expect: rejected
