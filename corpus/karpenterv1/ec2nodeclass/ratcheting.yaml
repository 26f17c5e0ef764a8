# Node classes that break the CRD's own rules. The server forgives a field that an update leaves alone; the controller does not.
base: _base.yaml
cases:
  - name: a stored volume size with an unknown unit
    legacy: true
    oldPatch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 80GB}}]}}
    patch: {spec: {tags: {team: search}}}
    expect: rejected
    errors: [{field: spec.blockDeviceMappings}]
  - name: a stored volume size in mebibytes
    legacy: true
    oldPatch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 8192Mi}}]}}
    patch: {spec: {tags: {team: search}}}
    expect: accepted
  - name: a stored volume size that would stall the decoder
    legacy: true
    oldPatch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: "1e-999999999"}}]}}
    patch: {spec: {tags: {team: search}}}
    expect: rejected
    errors: [{field: spec.blockDeviceMappings}]
  - name: a stored fractional throughput
    legacy: true
    oldPatch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 80Gi, throughput: 125.5}}]}}
    patch: {spec: {tags: {team: search}}}
    expect: rejected
    errors: [{field: spec.blockDeviceMappings}]
  - name: a stored initialization rate beyond 32 bits
    legacy: true
    oldPatch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {snapshotID: snap-0a1, volumeInitializationRate: 2147483648}}]}}
    patch: {spec: {tags: {team: search}}}
    expect: rejected
    errors: [{field: spec.blockDeviceMappings}]
  - name: a stored imageGCHighThresholdPercent beyond 32 bits
    legacy: true
    oldPatch: {spec: {kubelet: {imageGCHighThresholdPercent: 2147483648}}}
    patch: {spec: {tags: {team: search}}}
    expect: rejected
    errors: [{field: spec.kubelet.imageGCHighThresholdPercent}]
  - name: a stored imageGCLowThresholdPercent beyond 32 bits
    legacy: true
    oldPatch: {spec: {kubelet: {imageGCLowThresholdPercent: 2147483648}}}
    patch: {spec: {tags: {team: search}}}
    expect: rejected
    errors: [{field: spec.kubelet.imageGCLowThresholdPercent}]
  - name: a stored timeout beyond 32 bits
    legacy: true
    oldPatch: {spec: {connectionTracking: {udpTimeout: 2147483648}}}
    patch: {spec: {tags: {team: search}}}
    expect: rejected
    errors: [{field: spec.connectionTracking}]
  - name: a stored fractional hop limit
    legacy: true
    oldPatch: {spec: {metadataOptions: {httpPutResponseHopLimit: 1.5}}}
    patch: {spec: {tags: {team: search}}}
    expect: rejected
    errors: [{field: spec.metadataOptions.httpPutResponseHopLimit}]
