---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: nodeclaims.karpenter.sh
spec:
  group: karpenter.sh
  names:
    categories:
    - karpenter
    kind: NodeClaim
    listKind: NodeClaimList
    plural: nodeclaims
    singular: nodeclaim
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.nodeName
      name: Node
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: NodeClaim asks for one node.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            properties:
              generateName:
                type: string
              name:
                type: string
            type: object
          spec:
            description: NodeClaimSpec describes the node that is wanted.
            properties:
              kubelet:
                description: Kubelet overrides settings of the node's kubelet.
                properties:
                  clusterDNS:
                    description: ClusterDNS lists the addresses of the cluster's DNS
                      servers.
                    items:
                      type: string
                    type: array
                  cpuCFSQuota:
                    description: CPUCFSQuota makes the kubelet enforce CPU limits.
                    type: boolean
                  evictionHard:
                    additionalProperties:
                      description: Threshold is a percentage or a Kubernetes quantity.
                      maxLength: 64
                      pattern: ^(([0-9]{1,2}([.][0-9]{1,2})?|100([.]00?)?)%|[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+[.]?[0-9]*|[.][0-9]+))?)?$
                      type: string
                    description: EvictionHard says when pods are evicted at once.
                    maxProperties: 16
                    type: object
                    x-kubernetes-validations:
                    - message: a key must be memory.available, nodefs.available, nodefs.inodesFree,
                        imagefs.available, imagefs.inodesFree or pid.available
                      rule: self.all(k, k in ['memory.available', 'nodefs.available',
                        'nodefs.inodesFree', 'imagefs.available', 'imagefs.inodesFree',
                        'pid.available'])
                    - message: a threshold may not be empty; give a percentage or
                        an amount, such as 5% or 500Mi
                      rule: self.all(k, self[k] != "")
                    - message: an exponent must be a whole number that fits in 64
                        bits, as in 1e3
                      rule: 'self.all(k, !self[k].matches(''[eE][-+.0-9]'') || self[k].matches(''[eE][-+]?0*[0-9]{1,19}$'')
                        && uint(self[k].find(''[0-9]+$'')) <= (self[k].matches(''-[0-9]+$'')
                        ? 9223372036854775808u : 9223372036854775807u))'
                  evictionMaxPodGracePeriod:
                    description: EvictionMaxPodGracePeriod caps, in seconds, how long
                      a softly evicted pod may take to stop.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  evictionSoft:
                    additionalProperties:
                      description: Threshold is a percentage or a Kubernetes quantity.
                      maxLength: 64
                      pattern: ^(([0-9]{1,2}([.][0-9]{1,2})?|100([.]00?)?)%|[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+[.]?[0-9]*|[.][0-9]+))?)?$
                      type: string
                    description: EvictionSoft says when pods are evicted after a grace
                      period.
                    maxProperties: 16
                    type: object
                    x-kubernetes-validations:
                    - message: a key must be memory.available, nodefs.available, nodefs.inodesFree,
                        imagefs.available, imagefs.inodesFree or pid.available
                      rule: self.all(k, k in ['memory.available', 'nodefs.available',
                        'nodefs.inodesFree', 'imagefs.available', 'imagefs.inodesFree',
                        'pid.available'])
                    - message: a threshold may not be empty; give a percentage or
                        an amount, such as 5% or 500Mi
                      rule: self.all(k, self[k] != "")
                    - message: an exponent must be a whole number that fits in 64
                        bits, as in 1e3
                      rule: 'self.all(k, !self[k].matches(''[eE][-+.0-9]'') || self[k].matches(''[eE][-+]?0*[0-9]{1,19}$'')
                        && uint(self[k].find(''[0-9]+$'')) <= (self[k].matches(''-[0-9]+$'')
                        ? 9223372036854775808u : 9223372036854775807u))'
                  evictionSoftGracePeriod:
                    additionalProperties:
                      description: GracePeriod is a Go duration, such as 1m30s.
                      maxLength: 40
                      type: string
                    description: EvictionSoftGracePeriod has a duration for each signal
                      in evictionSoft.
                    maxProperties: 16
                    type: object
                    x-kubernetes-validations:
                    - message: a key must be memory.available, nodefs.available, nodefs.inodesFree,
                        imagefs.available, imagefs.inodesFree or pid.available
                      rule: self.all(k, k in ['memory.available', 'nodefs.available',
                        'nodefs.inodesFree', 'imagefs.available', 'imagefs.inodesFree',
                        'pid.available'])
                    - message: a grace period must be a duration such as 1m30s, of
                        at most 2562047h47m16.854775807s
                      rule: 'self.all(k, self[k].matches(''^[-+]?(0|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$'')
                        && self[k].findAll(''[0-9.]+[^0-9.]+'').map(t, double(t.find(''[0-9.]+''))
                        * double(int(duration(''1'' + t.find(''[^0-9.]+''))))).sum()
                        < 1e19 && self[k].findAll(''[0-9.]+[^0-9.]+'').map(t, uint(''0''
                        + t.find(''^[0-9]*'')) * uint(int(duration(''1'' + t.find(''[^0-9.]+''))))
                        + uint(int(duration(''0'' + t.find(''[^0-9].*''))))).sum()
                        <= (self[k].startsWith(''-'') ? 9223372036854775808u : 9223372036854775807u))'
                  imageGCHighThresholdPercent:
                    description: ImageGCHighThresholdPercent is the disk usage at
                      which unused images are deleted.
                    maximum: 100
                    minimum: 0
                    multipleOf: 1
                    type: number
                  imageGCLowThresholdPercent:
                    description: ImageGCLowThresholdPercent is the disk usage at which
                      deleting stops.
                    maximum: 100
                    minimum: 0
                    multipleOf: 1
                    type: number
                  kubeReserved:
                    additionalProperties:
                      description: Reservation is a Kubernetes quantity, such as 500Mi.
                      maxLength: 64
                      pattern: ^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+[.]?[0-9]*|[.][0-9]+))?$
                      type: string
                    description: KubeReserved is set aside for the daemons of Kubernetes.
                    maxProperties: 16
                    type: object
                    x-kubernetes-validations:
                    - message: a key must be cpu, memory, ephemeral-storage or pid
                      rule: self.all(k, k in ['cpu', 'memory', 'ephemeral-storage',
                        'pid'])
                    - message: an amount may not be negative; remove the minus sign
                      rule: self.all(k, !self[k].startsWith('-'))
                    - message: an exponent must be a whole number that fits in 64
                        bits, as in 1e3
                      rule: 'self.all(k, !self[k].matches(''[eE][-+.0-9]'') || self[k].matches(''[eE][-+]?0*[0-9]{1,19}$'')
                        && uint(self[k].find(''[0-9]+$'')) <= (self[k].matches(''-[0-9]+$'')
                        ? 9223372036854775808u : 9223372036854775807u))'
                    - message: an amount overflows a signed 64-bit integer; keep it
                        below 9223372036854775808
                      rule: self.all(k, !self[k].matches('^[+]?[0-9]+[kMG]?$') ||
                        quantity(self[k]).isLessThan(quantity('9223372036854775808'))
                        || quantity(self[k]).isGreaterThan(quantity('18446744073709551615')))
                  maxPods:
                    description: MaxPods caps the pods on the node.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  podsPerCore:
                    description: PodsPerCore caps the pods on the node by its cores.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  systemReserved:
                    additionalProperties:
                      description: Reservation is a Kubernetes quantity, such as 500Mi.
                      maxLength: 64
                      pattern: ^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+[.]?[0-9]*|[.][0-9]+))?$
                      type: string
                    description: SystemReserved is set aside for the operating system.
                    maxProperties: 16
                    type: object
                    x-kubernetes-validations:
                    - message: a key must be cpu, memory, ephemeral-storage or pid
                      rule: self.all(k, k in ['cpu', 'memory', 'ephemeral-storage',
                        'pid'])
                    - message: an amount may not be negative; remove the minus sign
                      rule: self.all(k, !self[k].startsWith('-'))
                    - message: an exponent must be a whole number that fits in 64
                        bits, as in 1e3
                      rule: 'self.all(k, !self[k].matches(''[eE][-+.0-9]'') || self[k].matches(''[eE][-+]?0*[0-9]{1,19}$'')
                        && uint(self[k].find(''[0-9]+$'')) <= (self[k].matches(''-[0-9]+$'')
                        ? 9223372036854775808u : 9223372036854775807u))'
                    - message: an amount overflows a signed 64-bit integer; keep it
                        below 9223372036854775808
                      rule: self.all(k, !self[k].matches('^[+]?[0-9]+[kMG]?$') ||
                        quantity(self[k]).isLessThan(quantity('9223372036854775808'))
                        || quantity(self[k]).isGreaterThan(quantity('18446744073709551615')))
                type: object
                x-kubernetes-validations:
                - fieldPath: .imageGCHighThresholdPercent
                  message: must be greater than imageGCLowThresholdPercent
                  rule: '!has(self.imageGCHighThresholdPercent) || !has(self.imageGCLowThresholdPercent)
                    || self.imageGCHighThresholdPercent > self.imageGCLowThresholdPercent'
                - fieldPath: .evictionSoftGracePeriod
                  message: needs an entry for each signal in evictionSoft
                  rule: '!has(self.evictionSoft) || self.evictionSoft.all(k, k in
                    self.?evictionSoftGracePeriod.orValue({}))'
                - fieldPath: .evictionSoft
                  message: needs an entry for each signal in evictionSoftGracePeriod
                  rule: '!has(self.evictionSoftGracePeriod) || self.evictionSoftGracePeriod.all(k,
                    k in self.?evictionSoft.orValue({}))'
              nodeClassRef:
                description: NodeClassRef names the provider's settings for the node.
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  name:
                    type: string
                required:
                - name
                type: object
              requirements:
                description: Requirements constrain the node's labels, and so the
                  instances that may back it.
                items:
                  description: Requirement constrains one label of a node.
                  properties:
                    key:
                      description: Key is the label.
                      maxLength: 316
                      pattern: ^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$
                      type: string
                      x-kubernetes-validations:
                      - message: a key may have at most 63 characters, after an optional
                          prefix of at most 253
                        rule: self.matches('^([^/]{0,253}/)?[^/]{0,63}$')
                      - message: a key in a domain of Kubernetes or Karpenter must
                          be a well-known label; use a domain of your own
                        rule: '!self.matches(''^[^/]*(kubernetes[.]io|k8s[.]io|karpenter[.]sh)(/|$)'')
                          || self.matches(''^[^/]*(kops[.]k8s[.]io|node(-restriction)?[.]kubernetes[.]io)(/|$)'')
                          || self in [''karpenter.sh/nodepool'', ''karpenter.sh/capacity-type'',
                          ''kubernetes.io/arch'', ''kubernetes.io/os'', ''topology.kubernetes.io/region'',
                          ''topology.kubernetes.io/zone'', ''beta.kubernetes.io/arch'',
                          ''beta.kubernetes.io/instance-type'', ''beta.kubernetes.io/os'',
                          ''failure-domain.beta.kubernetes.io/region'', ''failure-domain.beta.kubernetes.io/zone'']'
                      - message: a key in the domain karpenter.k8s.aws must be a known
                          instance label; check its spelling or use a domain of your
                          own
                        rule: '!self.matches(''^[^/]*karpenter[.]k8s[.]aws(/|$)'')
                          || self in [''karpenter.k8s.aws/instance-accelerator-count'',
                          ''karpenter.k8s.aws/instance-accelerator-manufacturer'',
                          ''karpenter.k8s.aws/instance-accelerator-name'', ''karpenter.k8s.aws/instance-category'',
                          ''karpenter.k8s.aws/instance-cpu'', ''karpenter.k8s.aws/instance-cpu-manufacturer'',
                          ''karpenter.k8s.aws/instance-ebs-bandwidth'', ''karpenter.k8s.aws/instance-encryption-in-transit-supported'',
                          ''karpenter.k8s.aws/instance-family'', ''karpenter.k8s.aws/instance-generation'',
                          ''karpenter.k8s.aws/instance-gpu-count'', ''karpenter.k8s.aws/instance-gpu-manufacturer'',
                          ''karpenter.k8s.aws/instance-gpu-memory'', ''karpenter.k8s.aws/instance-gpu-name'',
                          ''karpenter.k8s.aws/instance-hypervisor'', ''karpenter.k8s.aws/instance-local-nvme'',
                          ''karpenter.k8s.aws/instance-memory'', ''karpenter.k8s.aws/instance-network-bandwidth'',
                          ''karpenter.k8s.aws/instance-size'']'
                    minValues:
                      description: MinValues is how many different values the candidate
                        instances must offer.
                      maximum: 50
                      minimum: 1
                      multipleOf: 1
                      type: number
                    operator:
                      description: Operator relates the label to the values.
                      enum:
                      - In
                      - NotIn
                      - Exists
                      - DoesNotExist
                      - Gt
                      - Lt
                      type: string
                    values:
                      description: Values are label values. In needs at least one;
                        Gt and Lt need one whole number.
                      items:
                        description: |
                          RequirementValue is a label value.
                        maxLength: 100
                        type: string
                        x-kubernetes-validations:
                        - message: a value must be at most 63 letters, digits, '-',
                            '_' and '.', with a letter or digit at each end
                          rule: size(self) <= 63 && !self.matches(r'[^-.\w]')
                        - message: a value must be at most 63 letters, digits, '-',
                            '_' and '.', with a letter or digit at each end
                          rule: '!self.matches(''^[-._]'')'
                        - message: a value must be at most 63 letters, digits, '-',
                            '_' and '.', with a letter or digit at each end
                          rule: '!self.matches(''[-._]$'')'
                      maxItems: 1000
                      type: array
                  required:
                  - key
                  - operator
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .values
                    message: the operator In needs at least one value
                    rule: self.?operator.orValue("") != 'In' || size(self.?values.orValue([]))
                      > 0
                  - fieldPath: .values
                    message: the operator In needs at least minValues values; add
                      values or lower minValues
                    rule: self.?operator.orValue("") != 'In' || double(size(self.?values.orValue([])))
                      >= self.?minValues.orValue(0.0)
                  - fieldPath: .values
                    message: the operators Gt and Lt need exactly one value, a whole
                      number from 0 to 9223372036854775807
                    rule: '!(self.?operator.orValue("") in [''Gt'', ''Lt'']) || size(self.?values.orValue([]))
                      == 1 && self.values[0].matches(''^0*[0-9]{1,19}$'') && uint(self.values[0])
                      <= 9223372036854775807u'
                maxItems: 100
                type: array
                x-kubernetes-validations:
                - message: requirements with several values may have at most 5000
                    among them; remove some
                  rule: self.map(r, size(r.?values.orValue([]))).filter(n, n > 1).sum()
                    <= 5000
              resources:
                description: Resources is the least that the node must offer.
                properties:
                  requests:
                    additionalProperties:
                      description: |
                        Amount is an integer, or a Kubernetes quantity such as 500Mi.
                      maxLength: 64
                      pattern: ^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+[.]?[0-9]*|[.][0-9]+))?$
                      x-kubernetes-int-or-string: true
                    description: |
                      Amounts gives an amount for each of some resources.
                    maxProperties: 256
                    type: object
                    x-kubernetes-validations:
                    - message: an amount is written like 8.0; write it as 8, or in
                        quotes
                      rule: self in [self]
                    - message: an exponent must be a whole number that fits in 64
                        bits, as in 1e3
                      rule: '!(self in [self]) || self.map(k, self[k]).all(v, type(v)
                        != string || !v.matches(''[eE][-+.0-9]'') || v.matches(''[eE][-+]?0*[0-9]{1,19}$'')
                        && uint(v.find(''[0-9]+$'')) <= (v.matches(''-[0-9]+$'') ?
                        9223372036854775808u : 9223372036854775807u))'
                type: object
              startupTaints:
                description: StartupTaints are put on the node until something on
                  it removes them.
                items:
                  description: Taint keeps off a node the pods that do not tolerate
                    it.
                  properties:
                    effect:
                      description: Effect is what happens to pods that do not tolerate
                        the taint.
                      enum:
                      - NoSchedule
                      - PreferNoSchedule
                      - NoExecute
                      type: string
                    key:
                      description: Key is what a toleration names.
                      maxLength: 512
                      pattern: ^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$
                      type: string
                      x-kubernetes-validations:
                      - message: a key may have at most 63 characters, after an optional
                          prefix of at most 253
                        rule: self.matches('^([^/]{0,253}/)?[^/]{0,63}$')
                    timeAdded:
                      description: TimeAdded is when the taint was added, in RFC 3339.
                      format: datetime
                      maxLength: 64
                      type: string
                      x-kubernetes-validations:
                      - message: timeAdded must be written like 2030-01-02T15:04:05Z,
                          with T and Z in upper case and an offset of at most 24 hours
                        rule: self.matches('^[-0-9]{10}T[:0-9]{8}([.,][0-9]+)?(Z|[-+]([01][0-9]|2[0-4]):([0-5][0-9]|60))$')
                    value:
                      description: Value has the syntax of a key.
                      maxLength: 512
                      pattern: ^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$
                      type: string
                      x-kubernetes-validations:
                      - message: a value may have at most 63 characters, after an
                          optional prefix of at most 253
                        rule: self.matches('^([^/]{0,253}/)?[^/]{0,63}$')
                  required:
                  - effect
                  - key
                  type: object
                maxItems: 250
                type: array
                x-kubernetes-validations:
                - message: two taints have the same key and effect; remove one
                  rule: '[(size(self) <= 250 ? self : []).map(t, [t.?key, t.?effect])].all(pairs,
                    pairs.all(a, pairs.exists_one(b, a == b)))'
              taints:
                description: Taints are put on the node.
                items:
                  description: Taint keeps off a node the pods that do not tolerate
                    it.
                  properties:
                    effect:
                      description: Effect is what happens to pods that do not tolerate
                        the taint.
                      enum:
                      - NoSchedule
                      - PreferNoSchedule
                      - NoExecute
                      type: string
                    key:
                      description: Key is what a toleration names.
                      maxLength: 512
                      pattern: ^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$
                      type: string
                      x-kubernetes-validations:
                      - message: a key may have at most 63 characters, after an optional
                          prefix of at most 253
                        rule: self.matches('^([^/]{0,253}/)?[^/]{0,63}$')
                    timeAdded:
                      description: TimeAdded is when the taint was added, in RFC 3339.
                      format: datetime
                      maxLength: 64
                      type: string
                      x-kubernetes-validations:
                      - message: timeAdded must be written like 2030-01-02T15:04:05Z,
                          with T and Z in upper case and an offset of at most 24 hours
                        rule: self.matches('^[-0-9]{10}T[:0-9]{8}([.,][0-9]+)?(Z|[-+]([01][0-9]|2[0-4]):([0-5][0-9]|60))$')
                    value:
                      description: Value has the syntax of a key.
                      maxLength: 512
                      pattern: ^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$
                      type: string
                      x-kubernetes-validations:
                      - message: a value may have at most 63 characters, after an
                          optional prefix of at most 253
                        rule: self.matches('^([^/]{0,253}/)?[^/]{0,63}$')
                  required:
                  - effect
                  - key
                  type: object
                maxItems: 250
                type: array
                x-kubernetes-validations:
                - message: two taints have the same key and effect; remove one
                  rule: '[(size(self) <= 250 ? self : []).map(t, [t.?key, t.?effect])].all(pairs,
                    pairs.all(a, pairs.exists_one(b, a == b)))'
            required:
            - nodeClassRef
            - requirements
            type: object
            x-kubernetes-validations:
            - fieldPath: .startupTaints
              message: a startup taint has the same key and effect as one in taints;
                remove one
              rule: '!has(self.taints) || !has(self.startupTaints) || !sets.intersects(self.taints.map(t,
                [t.?key, t.?effect]), self.startupTaints.map(t, [t.?key, t.?effect]))'
          status:
            description: NodeClaimStatus is what Karpenter reports of a NodeClaim.
            properties:
              allocatable:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: Allocatable is what pods may use of it.
                type: object
              capacity:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: Capacity is what the node has.
                type: object
              conditions:
                items:
                  description: |-
                    Condition is one aspect of a NodeClaim's state. Unlike the standard
                    condition, it may lack a reason and a message.
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      maxLength: 1024
                      pattern: ^([A-Za-z]([,:]*[A-Za-z0-9_])*)?$
                      type: string
                    status:
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      maxLength: 316
                      pattern: ^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$
                      type: string
                  required:
                  - lastTransitionTime
                  - status
                  - type
                  type: object
                type: array
              imageID:
                description: ImageID is the image that the instance runs.
                type: string
              nodeName:
                description: NodeName is the Node that answers the claim.
                type: string
              providerID:
                description: ProviderID is the provider's name for the instance.
                type: string
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - fieldPath: .metadata.name
          message: must be 1 to 63 lowercase letters, digits and hyphens, with a letter
            first and no hyphen last
          optionalOldSelf: true
          rule: oldSelf.hasValue() || self.metadata.name.matches('^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$')
        - fieldPath: .metadata.generateName
          message: must be 1 to 63 lowercase letters, digits and hyphens, with a letter
            first
          optionalOldSelf: true
          rule: oldSelf.hasValue() || !has(self.metadata.generateName) || self.metadata.generateName.matches('^[a-z][-a-z0-9]{0,62}$')
    served: true
    storage: true
    subresources:
      status: {}
