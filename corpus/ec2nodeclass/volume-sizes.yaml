# The size of an EBS volume.
base: _base.yaml
cases:
  - name: 1 of each unit
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {volumeSize: 1Gi}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 1G}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 1Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 1T}}
    expect: accepted

  - name: 0 of each unit
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {volumeSize: 0Gi}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 0G}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 0Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 0T}}
    expect: rejected
    errors:
      - {field: "spec.blockDeviceMappings[0].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[1].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[2].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[3].ebs.volumeSize", reason: FieldValueInvalid}

  - name: the most of each unit
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {volumeSize: 59000Gi}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 64000G}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 58Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 64T}}
    expect: accepted

  - name: one more than the most of each unit
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {volumeSize: 59001Gi}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 64001G}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 59Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 65T}}
    expect: rejected
    errors:
      - {field: "spec.blockDeviceMappings[0].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[1].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[2].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[3].ebs.volumeSize", reason: FieldValueInvalid}

  - name: sizes in Gi where the digits roll over
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {volumeSize: 9999Gi}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 10000Gi}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 49999Gi}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 50000Gi}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 58999Gi}}
    expect: accepted

  - name: sizes in G where the digits roll over
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {volumeSize: 9999G}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 10000G}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 59999G}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 60000G}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 63999G}}
    expect: accepted

  - name: sizes in T where the digits roll over
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {volumeSize: 9T}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 10T}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 59T}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 60T}}
    expect: accepted

  - name: sizes in Ti around the holes
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {volumeSize: 9Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 10Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 17Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 20Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 47Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 50Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 57Ti}}
    expect: accepted

  - name: sizes in Ti that fall in a hole
    note: A Karpenter quirk, kept. The pattern leaves out these eight sizes.
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {volumeSize: 18Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 19Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 28Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 29Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 38Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 39Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 48Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 49Ti}}
    expect: rejected
    errors:
      - {field: "spec.blockDeviceMappings[0].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[1].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[2].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[3].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[4].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[5].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[6].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[7].ebs.volumeSize", reason: FieldValueInvalid}

  - name: a bare T
    note: The pattern lets it through, and it reads as zero bytes.
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: T}}]}}
    expect: rejected
    errors:
      - {field: spec.blockDeviceMappings, message: a number before its unit}

  - name: a bare Ti among good sizes
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {volumeSize: 1Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: Ti}}
    expect: rejected
    errors:
      - {field: spec.blockDeviceMappings, message: a number before its unit}

  - name: a bare G or Gi
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {volumeSize: G}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: Gi}}
    expect: rejected
    errors:
      - {field: "spec.blockDeviceMappings[0].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[1].ebs.volumeSize", reason: FieldValueInvalid}

  - name: other units
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {volumeSize: 2048Mi}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 1Pi}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 80GB}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 80gi}}
    expect: rejected
    errors:
      - {field: "spec.blockDeviceMappings[0].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[1].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[2].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[3].ebs.volumeSize", reason: FieldValueInvalid}

  - name: no unit
    labels: [departs]
    note: >-
      Round trip. Karpenter accepted this: its defaulting webhook wrote the size as 1G before the schema could refuse
      it. We judge the object as it is sent.
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: "1000000000"}}]}}
    expect: rejected
    errors:
      - {field: "spec.blockDeviceMappings[0].ebs.volumeSize", reason: FieldValueInvalid}

  - name: a fraction, a sign or a leading zero
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {volumeSize: 1.5Ti}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: +80Gi}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: -80Gi}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: 080Gi}}
    expect: rejected
    errors:
      - {field: "spec.blockDeviceMappings[0].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[1].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[2].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[3].ebs.volumeSize", reason: FieldValueInvalid}

  - name: white space around a size
    patch:
      spec:
        blockDeviceMappings:
          - {deviceName: /dev/xvda, ebs: {volumeSize: " 80Gi"}}
          - {deviceName: /dev/xvda, ebs: {volumeSize: "80Gi\n"}}
    expect: rejected
    errors:
      - {field: "spec.blockDeviceMappings[0].ebs.volumeSize", reason: FieldValueInvalid}
      - {field: "spec.blockDeviceMappings[1].ebs.volumeSize", reason: FieldValueInvalid}

  - name: an empty size
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: ""}}]}}
    expect: rejected
    errors:
      - {field: "spec.blockDeviceMappings[0].ebs.volumeSize", reason: FieldValueInvalid}

  - name: a size is text
    labels: [departs]
    note: >-
      Round trip. Karpenter accepted this: its defaulting webhook wrote the size as 1G before the schema could refuse
      it. We judge the object as it is sent.
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 1000000000}}]}}
    expect: rejected
    errors:
      - {field: "spec.blockDeviceMappings[0].ebs.volumeSize", reason: FieldValueTypeInvalid}
