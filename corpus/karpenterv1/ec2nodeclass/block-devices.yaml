# Karpenter reads the volume of every device, and their names until it finds the one that holds the pods.
base: _base.yaml
cases:
  - name: a named volume
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 80Gi}}]}}
    expect: accepted
  - name: a volume from a snapshot
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {snapshotID: snap-0a1}}]}}
    expect: accepted
  - name: a device with no volume
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda}]}}
    expect: rejected
    errors: [{field: "spec.blockDeviceMappings[0].ebs"}]
  - name: a second device with no volume
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 80Gi}}, {deviceName: /dev/xvdb}]}}
    expect: rejected
    errors: [{field: "spec.blockDeviceMappings[1].ebs"}]
  - name: a device with no name
    patch: {spec: {blockDeviceMappings: [{ebs: {volumeSize: 80Gi}}]}}
    expect: rejected
    errors: [{field: "spec.blockDeviceMappings[0].deviceName"}]
  - name: no name before the device of the pods
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvdb, ebs: {volumeSize: 80Gi}}, {ebs: {volumeSize: 80Gi}}, {deviceName: /dev/xvda, ebs: {volumeSize: 80Gi}}]}}
    expect: rejected
    errors: [{field: "spec.blockDeviceMappings[1].deviceName"}]
  - name: no name after the device of the pods
    note: Karpenter hands the device to EC2 as it is.
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 80Gi}}, {ebs: {volumeSize: 80Gi}}]}}
    expect: accepted
  - name: no name after the device of the pods on Bottlerocket
    patch: {spec: {amiSelectorTerms: [{alias: bottlerocket@latest}], blockDeviceMappings: [{deviceName: /dev/xvdb, ebs: {volumeSize: 80Gi}}, {ebs: {volumeSize: 80Gi}}]}}
    expect: accepted
  - name: no name before the device of the pods on Bottlerocket
    patch: {spec: {amiSelectorTerms: [{alias: bottlerocket@latest}], blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 80Gi}}, {ebs: {volumeSize: 80Gi}}]}}
    expect: rejected
    errors: [{field: "spec.blockDeviceMappings[1].deviceName"}]
  - name: no name after the device of the pods on Windows
    patch: {spec: {amiSelectorTerms: [{alias: windows2022@latest}], blockDeviceMappings: [{deviceName: /dev/sda1, ebs: {volumeSize: 80Gi}}, {ebs: {volumeSize: 80Gi}}]}}
    expect: accepted
  - name: no name before the device of the pods on Windows
    patch: {spec: {amiSelectorTerms: [{alias: windows2022@latest}], blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 80Gi}}, {ebs: {volumeSize: 80Gi}}]}}
    expect: rejected
    errors: [{field: "spec.blockDeviceMappings[1].deviceName"}]
  - name: no name in a custom family
    patch: {spec: {amiFamily: Custom, blockDeviceMappings: [{ebs: {volumeSize: 80Gi}}]}}
    expect: accepted
  - name: no name on a root volume with a size
    patch: {spec: {blockDeviceMappings: [{rootVolume: true, ebs: {volumeSize: 80Gi}}]}}
    expect: accepted
  - name: no name on a root volume with no size
    patch: {spec: {blockDeviceMappings: [{rootVolume: true, ebs: {snapshotID: snap-0a1}}]}}
    expect: rejected
    errors: [{field: "spec.blockDeviceMappings[0].deviceName"}]
  - name: a size of 1T
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 1T}}]}}
    expect: accepted
  - name: a size of T
    note: It decodes as zero.
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: T}}]}}
    expect: rejected
    errors: [{field: "spec.blockDeviceMappings[0].ebs.volumeSize"}]
  - name: a size of Ti
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 80Gi}}, {deviceName: /dev/xvdb, ebs: {volumeSize: Ti}}]}}
    expect: rejected
    errors: [{field: "spec.blockDeviceMappings[1].ebs.volumeSize"}]
  - name: a device is mended
    legacy: true
    oldPatch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda}]}}
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 80Gi}}]}}
    expect: accepted
