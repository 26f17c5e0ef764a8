# The kubelet's plain settings and its image thresholds.
base: _base.yaml
cases:
  - name: DNS servers are any strings
    patch: {spec: {kubelet: {clusterDNS: ["10.0.0.10", "", "not an address"]}}}
    expect: accepted
  - name: cpuCFSQuota
    patch: {spec: {kubelet: {cpuCFSQuota: false}}}
    expect: accepted
  - name: cpuCFSQuota written as a string
    patch: {spec: {kubelet: {cpuCFSQuota: "true"}}}
    expect: rejected
    errors: [{field: spec.kubelet.cpuCFSQuota, reason: FieldValueTypeInvalid}]
  - name: maxPods 0
    patch: {spec: {kubelet: {maxPods: 0}}}
    expect: accepted
  - name: maxPods -1
    patch: {spec: {kubelet: {maxPods: -1}}}
    expect: rejected
    errors: [{field: spec.kubelet.maxPods, reason: FieldValueInvalid}]
  - name: maxPods 2147483647
    patch: {spec: {kubelet: {maxPods: 2147483647}}}
    expect: accepted
  - name: maxPods 2147483648
    note: Newer servers add an error for the format int32, which the second entry matches.
    patch: {spec: {kubelet: {maxPods: 2147483648}}}
    expect: rejected
    errors:
      - {field: spec.kubelet.maxPods, message: less than or equal to}
      - {message: maxPods}
  - name: podsPerCore 0
    patch: {spec: {kubelet: {podsPerCore: 0}}}
    expect: accepted
  - name: podsPerCore -1
    patch: {spec: {kubelet: {podsPerCore: -1}}}
    expect: rejected
    errors: [{field: spec.kubelet.podsPerCore, reason: FieldValueInvalid}]
  - name: podsPerCore 2147483647
    patch: {spec: {kubelet: {podsPerCore: 2147483647}}}
    expect: accepted
  - name: podsPerCore 2147483648
    patch: {spec: {kubelet: {podsPerCore: 2147483648}}}
    expect: rejected
    errors:
      - {field: spec.kubelet.podsPerCore, message: less than or equal to}
      - {message: podsPerCore}
  - name: evictionMaxPodGracePeriod -2147483648
    patch: {spec: {kubelet: {evictionMaxPodGracePeriod: -2147483648}}}
    expect: accepted
  - name: evictionMaxPodGracePeriod -2147483649
    patch: {spec: {kubelet: {evictionMaxPodGracePeriod: -2147483649}}}
    expect: rejected
    errors:
      - {field: spec.kubelet.evictionMaxPodGracePeriod, message: greater than or equal to}
      - {message: evictionMaxPodGracePeriod}
  - name: evictionMaxPodGracePeriod 2147483647
    patch: {spec: {kubelet: {evictionMaxPodGracePeriod: 2147483647}}}
    expect: accepted
  - name: evictionMaxPodGracePeriod 2147483648
    patch: {spec: {kubelet: {evictionMaxPodGracePeriod: 2147483648}}}
    expect: rejected
    errors:
      - {field: spec.kubelet.evictionMaxPodGracePeriod, message: less than or equal to}
      - {message: evictionMaxPodGracePeriod}
  - name: a high threshold of 0 alone
    patch: {spec: {kubelet: {imageGCHighThresholdPercent: 0}}}
    expect: accepted
  - name: a high threshold of 100 alone
    patch: {spec: {kubelet: {imageGCHighThresholdPercent: 100}}}
    expect: accepted
  - name: a high threshold of -1
    patch: {spec: {kubelet: {imageGCHighThresholdPercent: -1}}}
    expect: rejected
    errors: [{field: spec.kubelet.imageGCHighThresholdPercent, reason: FieldValueInvalid}]
  - name: a high threshold of 101
    patch: {spec: {kubelet: {imageGCHighThresholdPercent: 101}}}
    expect: rejected
    errors: [{field: spec.kubelet.imageGCHighThresholdPercent, reason: FieldValueInvalid}]
  - name: a high threshold with a fraction
    patch: {spec: {kubelet: {imageGCHighThresholdPercent: 50.5}}}
    expect: rejected
    errors: [{field: spec.kubelet.imageGCHighThresholdPercent, reason: FieldValueInvalid}]
  - name: a low threshold of 0 alone
    patch: {spec: {kubelet: {imageGCLowThresholdPercent: 0}}}
    expect: accepted
  - name: a low threshold of 100 alone
    patch: {spec: {kubelet: {imageGCLowThresholdPercent: 100}}}
    expect: accepted
  - name: a low threshold of -1
    patch: {spec: {kubelet: {imageGCLowThresholdPercent: -1}}}
    expect: rejected
    errors: [{field: spec.kubelet.imageGCLowThresholdPercent, reason: FieldValueInvalid}]
  - name: a low threshold of 101
    patch: {spec: {kubelet: {imageGCLowThresholdPercent: 101}}}
    expect: rejected
    errors: [{field: spec.kubelet.imageGCLowThresholdPercent, reason: FieldValueInvalid}]
  - name: a low threshold with a fraction
    patch: {spec: {kubelet: {imageGCLowThresholdPercent: 50.5}}}
    expect: rejected
    errors: [{field: spec.kubelet.imageGCLowThresholdPercent, reason: FieldValueInvalid}]
  - name: high just above low
    patch: {spec: {kubelet: {imageGCHighThresholdPercent: 61, imageGCLowThresholdPercent: 60}}}
    expect: accepted
  - name: high equal to low
    patch: {spec: {kubelet: {imageGCHighThresholdPercent: 60, imageGCLowThresholdPercent: 60}}}
    expect: rejected
    errors: [{field: spec.kubelet.imageGCHighThresholdPercent, message: "must be greater than"}]
  - name: high below low
    patch: {spec: {kubelet: {imageGCHighThresholdPercent: 0, imageGCLowThresholdPercent: 60}}}
    expect: rejected
    errors: [{field: spec.kubelet.imageGCHighThresholdPercent, message: "must be greater than"}]
