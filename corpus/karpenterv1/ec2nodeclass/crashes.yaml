# Found by unhook hunt. A rule of the released CRD crashes on each, which refuses the object.
base: _base.yaml
cases:
  - name: a Windows alias with no version
    patch: {spec: {amiSelectorTerms: [{alias: windows2019}]}}
    expect: rejected
  - name: an initialization rate written as a float
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {snapshotID: snap-0a1, volumeSize: 80Gi, volumeInitializationRate: 100.0}}]}}
    expect: rejected
  - name: an image threshold written as a float
    patch: {spec: {kubelet: {imageGCHighThresholdPercent: 80.0, imageGCLowThresholdPercent: 60}}}
    expect: rejected
  - name: a device index written as a float
    patch: {spec: {networkInterfaces: [{networkCardIndex: 0, deviceIndex: 0.0, interfaceType: interface}]}}
    expect: rejected
