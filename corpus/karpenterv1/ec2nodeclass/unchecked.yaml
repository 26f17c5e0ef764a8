# The v1beta1 webhook refused most of these. They decode, and an EC2NodeClass has no run-time validation,
# so the baseline takes them, though some fail later.
base: _base.yaml
cases:
  - name: no spec
    patch: {spec: null}
    expect: accepted
  - name: a name with a dot
    patch: {metadata: {name: workers.v2}}
    expect: accepted
  - name: an empty eviction threshold
    note: The controller panics when it works out the capacity of instance types.
    patch: {spec: {kubelet: {evictionHard: {memory.available: ""}}}}
    expect: accepted
  - name: a reserved amount with a fractional exponent
    note: The controller panics when it works out the capacity of instance types.
    patch: {spec: {kubelet: {kubeReserved: {cpu: "1e1.5"}}}}
    expect: accepted
  - name: a reserved amount beyond 64 bits
    patch: {spec: {kubelet: {systemReserved: {memory: "9223372036854775808"}}}}
    expect: accepted
  - name: a subnet term with id and tags beside a clean one
    note: The controller ignores the tags.
    patch: {spec: {subnetSelectorTerms: [{id: subnet-0a1, tags: {tier: private}}, {id: subnet-0b2}]}}
    expect: accepted
  - name: a subnet term with only empty tags
    note: The controller asks for subnets with no filter.
    patch: {spec: {subnetSelectorTerms: [{tags: {}}]}}
    expect: accepted
  - name: a block device with no name
    patch: {spec: {blockDeviceMappings: [{ebs: {volumeSize: 80Gi}}]}}
    expect: accepted
  - name: a block device with no volume
    note: The controller follows a nil pointer.
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda}]}}
    expect: accepted
  - name: a volume size of T
    note: It decodes as zero.
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: T}}]}}
    expect: accepted
  - name: a volume size of Ti
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: Ti}}]}}
    expect: accepted
  - name: an alias with two at signs
    note: The controller exits when it reads the alias.
    patch: {spec: {amiSelectorTerms: [{alias: al2023@v1@v2}]}}
    expect: accepted
