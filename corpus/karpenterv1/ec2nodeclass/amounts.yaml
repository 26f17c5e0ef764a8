# Karpenter panics on these as it works out the capacity of instance types.
base: _base.yaml
cases:
  - name: reserved amounts
    patch: {spec: {kubelet: {kubeReserved: {cpu: 80m, memory: 1Gi}, systemReserved: {pid: "1e3"}}}}
    expect: accepted
  - name: a reserved amount beyond 64 bits
    patch: {spec: {kubelet: {systemReserved: {memory: "9223372036854775808"}}}}
    expect: accepted
  - name: a fractional exponent for the kubelet
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1e1.5"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved}]
  - name: a fractional exponent for the system
    patch: {spec: {kubelet: {systemReserved: {memory: "1e3."}}}}
    expect: rejected
    errors: [{field: spec.kubelet.systemReserved}]
  - name: an exponent of six digits
    patch: {spec: {kubelet: {kubeReserved: {pid: "1e999999"}}}}
    expect: accepted
  - name: an exponent of seven digits
    patch: {spec: {kubelet: {kubeReserved: {pid: "1e1000000"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved}]
  - name: an exponent that would stall the parser
    patch: {spec: {kubelet: {systemReserved: {cpu: "1e-999999999"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.systemReserved}]
  - name: thresholds
    patch: {spec: {kubelet: {evictionHard: {memory.available: 200Mi, nodefs.available: 7.5%}}}}
    expect: accepted
  - name: an empty threshold for memory
    patch: {spec: {kubelet: {evictionHard: {memory.available: ""}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionHard}]
  - name: an empty threshold for the disk
    patch: {spec: {kubelet: {evictionHard: {nodefs.available: ""}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionHard}]
  - name: a threshold with a fractional exponent
    patch: {spec: {kubelet: {evictionHard: {memory.available: "1e1.5"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionHard}]
  - name: a threshold that would stall the parser
    patch: {spec: {kubelet: {evictionHard: {nodefs.available: "1e-999999999"}}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionHard}]
  - name: an empty threshold that Karpenter does not read
    patch: {spec: {kubelet: {evictionHard: {pid.available: ""}}}}
    expect: accepted
  - name: an empty soft threshold
    patch: {spec: {kubelet: {evictionSoft: {memory.available: ""}, evictionSoftGracePeriod: {memory.available: 1m}}}}
    expect: accepted
  - name: a stored percentage over 100
    legacy: true
    oldPatch: {spec: {kubelet: {evictionHard: {memory.available: "150%"}}}}
    patch: {spec: {tags: {team: search}}}
    expect: accepted
  - name: a stored percentage in words
    legacy: true
    oldPatch: {spec: {kubelet: {evictionHard: {memory.available: "five%"}}}}
    patch: {spec: {tags: {team: search}}}
    expect: rejected
    errors: [{field: spec.kubelet.evictionHard}]
  - name: a stored amount with a space
    legacy: true
    oldPatch: {spec: {kubelet: {kubeReserved: {cpu: " 1"}}}}
    patch: {spec: {tags: {team: search}}}
    expect: rejected
    errors: [{field: spec.kubelet.kubeReserved}]
  - name: an amount is mended
    legacy: true
    oldPatch: {spec: {kubelet: {kubeReserved: {cpu: "1e1.5"}}}}
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1"}}}}
    expect: accepted
