# Older servers ignore format int32, and take a number for an integer when it is close enough to one.
# Newer ones refuse these in the schema, with no field, so the cases list no errors.
base: _base.yaml
cases:
  - name: maxPods at the largest
    patch: {spec: {kubelet: {maxPods: 2147483647}}}
    expect: accepted
  - name: maxPods beyond 32 bits
    patch: {spec: {kubelet: {maxPods: 2147483648}}}
    expect: rejected
  - name: podsPerCore at the largest
    patch: {spec: {kubelet: {podsPerCore: 2147483647}}}
    expect: accepted
  - name: podsPerCore beyond 32 bits
    patch: {spec: {kubelet: {podsPerCore: 2147483648}}}
    expect: rejected
  - name: evictionMaxPodGracePeriod at the largest
    patch: {spec: {kubelet: {evictionMaxPodGracePeriod: 2147483647}}}
    expect: accepted
  - name: evictionMaxPodGracePeriod beyond 32 bits
    patch: {spec: {kubelet: {evictionMaxPodGracePeriod: 2147483648}}}
    expect: rejected
  - name: ipPrefixCount at the largest
    patch: {spec: {ipPrefixCount: 2147483647}}
    expect: accepted
  - name: ipPrefixCount beyond 32 bits
    patch: {spec: {ipPrefixCount: 2147483648}}
    expect: rejected
  - name: evictionMaxPodGracePeriod at the smallest
    patch: {spec: {kubelet: {evictionMaxPodGracePeriod: -2147483648}}}
    expect: accepted
  - name: evictionMaxPodGracePeriod below 32 bits
    patch: {spec: {kubelet: {evictionMaxPodGracePeriod: -2147483649}}}
    expect: rejected
  - name: a second network interface
    patch: {spec: {networkInterfaces: [{networkCardIndex: 0, deviceIndex: 0, interfaceType: interface}, {networkCardIndex: 1, deviceIndex: 0, interfaceType: efa-only}]}}
    expect: accepted
  - name: networkCardIndex beyond 32 bits
    patch: {spec: {networkInterfaces: [{networkCardIndex: 0, deviceIndex: 0, interfaceType: interface}, {networkCardIndex: 2147483648, deviceIndex: 0, interfaceType: efa-only}]}}
    expect: rejected
  - name: deviceIndex beyond 32 bits
    patch: {spec: {networkInterfaces: [{networkCardIndex: 0, deviceIndex: 0, interfaceType: interface}, {networkCardIndex: 1, deviceIndex: 2147483648, interfaceType: efa-only}]}}
    expect: rejected
  - name: maxPods that is nearly whole
    patch: {spec: {kubelet: {maxPods: 110.00000001}}}
    expect: rejected
  - name: iops beyond 32 bits
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 80Gi, iops: 2147483648}}]}}
    expect: accepted
  - name: iops that are nearly whole
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 80Gi, iops: 3000.0000001}}]}}
    expect: rejected
  - name: every other number
    patch: {spec: {connectionTracking: {tcpEstablishedTimeout: 600, udpStreamTimeout: 90, udpTimeout: 45}, metadataOptions: {httpPutResponseHopLimit: 2}, kubelet: {imageGCHighThresholdPercent: 80, imageGCLowThresholdPercent: 60}}}
    expect: accepted
