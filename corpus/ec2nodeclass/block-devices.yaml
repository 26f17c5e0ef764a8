# Block device mappings.
base: _base.yaml
anchors:
  mapping: &m {deviceName: /dev/xvdb, ebs: {volumeSize: 100Gi}}
  fifty-mappings: &fifty-mappings [
    *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m,
    *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m]
cases:
  - name: no mappings
    patch: {spec: {blockDeviceMappings: []}}
    expect: accepted

  - name: a volume with every field
    patch:
      spec:
        blockDeviceMappings:
          - deviceName: /dev/xvda
            rootVolume: true
            ebs:
              volumeSize: 80Gi
              snapshotID: snap-07c1
              volumeType: gp3
              iops: 4000
              throughput: 250
              encrypted: true
              kmsKeyID: alias/nodes
              deleteOnTermination: false
    expect: accepted

  - name: a device name may repeat
    patch: {spec: {blockDeviceMappings: [*m, *m]}}
    expect: accepted

  - name: 50 mappings
    patch: {spec: {blockDeviceMappings: *fifty-mappings}}
    expect: accepted

  - name: 51 mappings
    patch:
      - {op: add, path: /spec/blockDeviceMappings, value: *fifty-mappings}
      - {op: add, path: /spec/blockDeviceMappings/-, value: *m}
    expect: rejected
    errors:
      - {field: spec.blockDeviceMappings, reason: FieldValueTooMany}

  - name: a null mapping
    patch: [{op: add, path: /spec/blockDeviceMappings, value: [null]}]
    expect: rejected
    errors:
      - {field: "spec.blockDeviceMappings[0]", reason: FieldValueTypeInvalid}

  - name: the mappings are a list
    patch: {spec: {blockDeviceMappings: /dev/xvda}}
    expect: rejected
    errors:
      - {field: spec.blockDeviceMappings, reason: FieldValueTypeInvalid}

  - name: one root volume among others
    patch: {spec: {blockDeviceMappings: [*m, {<<: *m, rootVolume: true}, {<<: *m, rootVolume: false}]}}
    expect: accepted

  - name: two root volumes
    patch: {spec: {blockDeviceMappings: [{<<: *m, rootVolume: true}, *m, {<<: *m, rootVolume: true}]}}
    expect: rejected
    errors:
      - {field: spec.blockDeviceMappings, message: only one mapping may be the root}

  - name: an update may not add a second root volume
    oldPatch: {spec: {blockDeviceMappings: [{<<: *m, rootVolume: true}]}}
    patch: {spec: {blockDeviceMappings: [{<<: *m, rootVolume: true}, {<<: *m, rootVolume: true}]}}
    expect: rejected
    errors:
      - {field: spec.blockDeviceMappings, message: only one mapping may be the root}

  - name: a mapping needs a device name
    patch: {spec: {blockDeviceMappings: [{ebs: {volumeSize: 80Gi}}]}}
    expect: rejected
    errors:
      - {field: spec.blockDeviceMappings, message: a deviceName}

  - name: a nameless mapping among good ones
    patch: {spec: {blockDeviceMappings: [*m, {ebs: {volumeSize: 80Gi}}]}}
    expect: rejected
    errors:
      - {field: spec.blockDeviceMappings, message: a deviceName}

  - name: a device name may be empty
    note: A Karpenter quirk, kept. The name need only be present.
    patch: {spec: {blockDeviceMappings: [{deviceName: "", ebs: {volumeSize: 80Gi}}]}}
    expect: accepted

  - name: a mapping needs a volume
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda}]}}
    expect: rejected
    errors:
      - {field: spec.blockDeviceMappings, message: an ebs volume}

  - name: a mapping with no volume among good ones
    patch: {spec: {blockDeviceMappings: [*m, {deviceName: /dev/xvdc}]}}
    expect: rejected
    errors:
      - {field: spec.blockDeviceMappings, message: an ebs volume}

  - name: null fields are absent ones
    patch: [{op: add, path: /spec/blockDeviceMappings, value: [{deviceName: null, ebs: null, rootVolume: null}]}]
    expect: rejected
    errors:
      - {field: spec.blockDeviceMappings, message: a deviceName}
      - {field: spec.blockDeviceMappings, message: an ebs volume}

  - name: an empty mapping
    patch: {spec: {blockDeviceMappings: [{}]}}
    expect: rejected
    errors:
      - {field: spec.blockDeviceMappings, message: a deviceName}
      - {field: spec.blockDeviceMappings, message: an ebs volume}

  - name: the fields of a mapping have types
    patch: {spec: {blockDeviceMappings: [{deviceName: 1, ebs: gp3, rootVolume: "true"}]}}
    expect: rejected
    errors:
      - {field: "spec.blockDeviceMappings[0].deviceName", reason: FieldValueTypeInvalid}
      - {field: "spec.blockDeviceMappings[0].ebs", reason: FieldValueTypeInvalid}
      - {field: "spec.blockDeviceMappings[0].rootVolume", reason: FieldValueTypeInvalid}

  - name: a snapshot in place of a size
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {snapshotID: snap-07c1}}]}}
    expect: accepted

  - name: an empty snapshot in place of a size
    note: A Karpenter quirk, kept. The snapshot need only be present.
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {snapshotID: ""}}]}}
    expect: accepted

  - name: an empty volume
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {}}]}}
    expect: rejected
    errors:
      - {field: spec.blockDeviceMappings, message: a volumeSize or a snapshotID}

  - name: a volume with neither size nor snapshot among good ones
    patch: {spec: {blockDeviceMappings: [*m, {deviceName: /dev/xvdc, ebs: {volumeType: gp3}}]}}
    expect: rejected
    errors:
      - {field: spec.blockDeviceMappings, message: a volumeSize or a snapshotID}

  - name: every volume type
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {volumeSize: 500Gi, volumeType: standard}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 500Gi, volumeType: io1}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 500Gi, volumeType: io2}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 500Gi, volumeType: gp2}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 500Gi, volumeType: gp3}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 500Gi, volumeType: sc1}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 500Gi, volumeType: st1}}
    expect: accepted

  - name: an unknown volume type
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 80Gi, volumeType: gp4}}]}}
    expect: rejected
    errors:
      - {field: "spec.blockDeviceMappings[0].ebs.volumeType", reason: FieldValueNotSupported}

  - name: rates may be any 64-bit integer
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {volumeSize: 80Gi, iops: 9223372036854775807, throughput: -1}}
    expect: accepted

  - name: a rate may be a whole float
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 80Gi, iops: 3000.0}}]}}
    expect: accepted

  - name: the fields of a volume have types
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {snapshotID: 1, kmsKeyID: 2, iops: "3", throughput: "4", encrypted: 5, deleteOnTermination: 6}}
    expect: rejected
    errors:
      - {field: "spec.blockDeviceMappings[0].ebs.snapshotID", reason: FieldValueTypeInvalid}
      - {field: "spec.blockDeviceMappings[0].ebs.kmsKeyID", reason: FieldValueTypeInvalid}
      - {field: "spec.blockDeviceMappings[0].ebs.iops", reason: FieldValueTypeInvalid}
      - {field: "spec.blockDeviceMappings[0].ebs.throughput", reason: FieldValueTypeInvalid}
      - {field: "spec.blockDeviceMappings[0].ebs.encrypted", reason: FieldValueTypeInvalid}
      - {field: "spec.blockDeviceMappings[0].ebs.deleteOnTermination", reason: FieldValueTypeInvalid}

  - name: an update may remove the mappings
    oldPatch: {spec: {blockDeviceMappings: [*m]}}
    patch: {spec: {blockDeviceMappings: null}}
    expect: accepted
