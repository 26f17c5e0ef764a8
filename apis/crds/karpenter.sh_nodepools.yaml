---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: nodepools.karpenter.sh
spec:
  group: karpenter.sh
  names:
    categories:
    - karpenter
    kind: NodePool
    listKind: NodePoolList
    plural: nodepools
    singular: nodepool
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.template.spec.nodeClassRef.name
      name: NodeClass
      type: string
    - jsonPath: .spec.weight
      name: Weight
      priority: 1
      type: integer
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: NodePool describes the nodes that Karpenter may start, and when
          it may stop them.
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
            description: NodePoolSpec is what the user asks of a NodePool.
            properties:
              disruption:
                default: {}
                description: Disruption says when nodes may be replaced or removed.
                properties:
                  budgets:
                    default:
                    - nodes: 10%
                    description: Budgets cap how many nodes are disrupted at once.
                      The strictest active one holds.
                    items:
                      description: |
                        Budget caps how many nodes are disrupted at once, always or within a window.
                      properties:
                        duration:
                          description: Duration is how long the window stays open,
                            in hours and minutes.
                          maxLength: 40
                          pattern: ^([0-9]+h|([0-9]+h)?[0-9]+m)(0s)?$
                          type: string
                          x-kubernetes-validations:
                          - message: a duration may be at most 2562047h47m
                            rule: double('0' + self.find('[0-9]+h').find('[0-9]+'))
                              * 60.0 + double('0' + self.find('[0-9]+m').find('[0-9]+'))
                              <= 153722867.0
                        nodes:
                          default: 10%
                          description: Nodes is a number or a percentage of the pool's
                            nodes.
                          pattern: ^([0-9]+|([0-9]{1,2}|100)%)$
                          type: string
                        schedule:
                          description: Schedule is when the window opens, in cron
                            syntax.
                          maxLength: 256
                          pattern: ^@(yearly|annually|monthly|weekly|daily|midnight|hourly)|.+(\s.+){4}$
                          type: string
                      type: object
                      x-kubernetes-validations:
                      - message: a budget needs both schedule and duration, or neither
                        rule: has(self.schedule) == has(self.duration)
                      - fieldPath: .schedule
                        message: 'a schedule must be a word such as @daily, or five
                          cron fields: minute 0-59, hour 0-23, day 1-31, month 1-12
                          and weekday 0-6'
                        rule: '!has(self.schedule) || [self.schedule.matches(''^(CRON_)?TZ=[^
                          ]* '') ? self.schedule.substring(self.schedule.indexOf(''
                          '')).trim() : self.schedule].all(s, s in [''@yearly'', ''@annually'',
                          ''@monthly'', ''@weekly'', ''@daily'', ''@midnight'', ''@hourly'']
                          || (s.matches(''^@every .{1,40}$'') ? [s.substring(7)].all(d,
                          d.matches(''^[-+]?(0|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$'')
                          && d.findAll(''[0-9.]+[^0-9.]+'').map(t, double(t.find(''[0-9.]+''))
                          * double(int(duration(''1'' + t.find(''[^0-9.]+''))))).sum()
                          < 1e19 && d.findAll(''[0-9.]+[^0-9.]+'').map(t, uint(''0''
                          + t.find(''^[0-9]*'')) * uint(int(duration(''1'' + t.find(''[^0-9.]+''))))
                          + uint(int(duration(''0'' + t.find(''[^0-9].*''))))).sum()
                          <= (d.startsWith(''-'') ? 9223372036854775808u : 9223372036854775807u))
                          : [s.lowerAscii().replace(''İ'', ''i'')].all(c, size(c.findAll(r''[^\s\v\x85\pZ]+''))
                          == 5 && c.findAll(r''[^\s\v\x85\pZ]+'')[0].matches(''^((([*?](-[^/,]*)?|[+]?0*[1-5]?[0-9](-[+]?0*[1-5]?[0-9])?)(/[^,]*)?)?(,|$))*$'')
                          && c.findAll(r''[^\s\v\x85\pZ]+'')[1].matches(''^((([*?](-[^/,]*)?|[+]?0*(1?[0-9]|2[0-3])(-[+]?0*(1?[0-9]|2[0-3]))?)(/[^,]*)?)?(,|$))*$'')
                          && c.findAll(r''[^\s\v\x85\pZ]+'')[2].matches(''^((([*?](-[^/,]*)?|[+]?0*([1-9]|[12][0-9]|3[01])(-[+]?0*([1-9]|[12][0-9]|3[01]))?)(/[^,]*)?)?(,|$))*$'')
                          && c.findAll(r''[^\s\v\x85\pZ]+'')[3].matches(''^((([*?](-[^/,]*)?|([+]?0*([1-9]|1[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(-([+]?0*([1-9]|1[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))?)(/[^,]*)?)?(,|$))*$'')
                          && c.findAll(r''[^\s\v\x85\pZ]+'')[4].matches(''^((([*?](-[^/,]*)?|([+]?0*[0-6]|sun|mon|tue|wed|thu|fri|sat)(-([+]?0*[0-6]|sun|mon|tue|wed|thu|fri|sat))?)(/[^,]*)?)?(,|$))*$'')
                          && c.findAll(r''[^\s\v\x85\pZ]+'').all(field, field.findAll(''/[^,]*'').all(step,
                          step.matches(''^/[+]?0*[1-9][0-9]{0,18}$'') && uint(step.find(''[0-9]+''))
                          <= 9223372036854775807u)) && c.findAll(r''[^\s\v\x85\pZ]+'').all(field,
                          field.findAll(''(^|,)[+a-z0-9]+-[+a-z0-9]+'').all(span,
                          span.findAll(''[a-z0-9]+'').map(end, {''jan'': 1, ''feb'':
                          2, ''mar'': 3, ''apr'': 4, ''may'': 5, ''jun'': 6, ''jul'':
                          7, ''aug'': 8, ''sep'': 9, ''oct'': 10, ''nov'': 11, ''dec'':
                          12, ''sun'': 0, ''mon'': 1, ''tue'': 2, ''wed'': 3, ''thu'':
                          4, ''fri'': 5, ''sat'': 6}[?end].orValue(int(end))).isSorted())))))'
                    maxItems: 50
                    type: array
                  consolidateAfter:
                    description: ConsolidateAfter is how long a node must have been
                      empty. It goes with WhenEmpty.
                    maxLength: 40
                    pattern: ^[0-9]+[hms]|Never$
                    type: string
                    x-kubernetes-validations:
                    - message: must be Never or a duration such as 1h30m, of at most
                        2562047h47m16.854775807s
                      rule: self == 'Never' || self.matches('^(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h))+$')
                        && self.findAll('[0-9.]+[^0-9.]+').map(t, double(t.find('[0-9.]+'))
                        * double(int(duration('1' + t.find('[^0-9.]+'))))).sum() <
                        1e19 && self.findAll('[0-9.]+[^0-9.]+').map(t, uint('0' +
                        t.find('^[0-9]*')) * uint(int(duration('1' + t.find('[^0-9.]+'))))
                        + uint(int(duration('0' + t.find('[^0-9].*'))))).sum() <=
                        9223372036854775807u
                  consolidationPolicy:
                    default: WhenUnderutilized
                    description: ConsolidationPolicy says which nodes may be removed
                      to save cost.
                    enum:
                    - WhenEmpty
                    - WhenUnderutilized
                    type: string
                  expireAfter:
                    default: 720h
                    description: ExpireAfter is the age at which a node is replaced.
                    maxLength: 40
                    pattern: ^[0-9]+[hms]|Never$
                    type: string
                    x-kubernetes-validations:
                    - message: must be Never or a duration such as 1h30m, of at most
                        2562047h47m16.854775807s
                      rule: self == 'Never' || self.matches('^(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h))+$')
                        && self.findAll('[0-9.]+[^0-9.]+').map(t, double(t.find('[0-9.]+'))
                        * double(int(duration('1' + t.find('[^0-9.]+'))))).sum() <
                        1e19 && self.findAll('[0-9.]+[^0-9.]+').map(t, uint('0' +
                        t.find('^[0-9]*')) * uint(int(duration('1' + t.find('[^0-9.]+'))))
                        + uint(int(duration('0' + t.find('[^0-9].*'))))).sum() <=
                        9223372036854775807u
                type: object
                x-kubernetes-validations:
                - fieldPath: .consolidateAfter
                  message: must be Never or absent unless consolidationPolicy is WhenEmpty
                  rule: self.?consolidateAfter.orValue('Never') == 'Never' || self.?consolidationPolicy.orValue('WhenUnderutilized')
                    == 'WhenEmpty'
                - fieldPath: .consolidateAfter
                  message: must be set when consolidationPolicy is WhenEmpty
                  rule: has(self.consolidateAfter) || self.?consolidationPolicy.orValue('WhenUnderutilized')
                    != 'WhenEmpty'
              limits:
                additionalProperties:
                  description: |
                    Amount is an integer, or a Kubernetes quantity such as 500Mi.
                  maxLength: 64
                  pattern: ^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+[.]?[0-9]*|[.][0-9]+))?$
                  x-kubernetes-int-or-string: true
                description: Limits caps the resources of all the pool's nodes together.
                maxProperties: 256
                type: object
                x-kubernetes-validations:
                - message: an amount is written like 8.0; write it as 8, or in quotes
                  rule: self in [self]
                - message: an exponent must be a whole number that fits in 64 bits,
                    as in 1e3
                  rule: '!(self in [self]) || self.map(k, self[k]).all(v, type(v)
                    != string || !v.matches(''[eE][-+.0-9]'') || v.matches(''[eE][-+]?0*[0-9]{1,19}$'')
                    && uint(v.find(''[0-9]+$'')) <= (v.matches(''-[0-9]+$'') ? 9223372036854775808u
                    : 9223372036854775807u))'
              template:
                description: Template is what each node of the pool starts from.
                properties:
                  metadata:
                    description: NodeMetadata is put on each node of a pool.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        type: object
                      labels:
                        additionalProperties:
                          description: LabelValue is the value of a label.
                          maxLength: 63
                          pattern: ^([A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*)?$
                          type: string
                        description: |
                          Labels are put on a node.
                        maxProperties: 100
                        type: object
                        x-kubernetes-validations:
                        - message: a key must be at most 63 letters, digits, '-',
                            '_' and '.', with a letter or digit at each end, after
                            an optional DNS subdomain and '/'
                          rule: self.all(k, k.indexOf('/') <= 253 && size(k) - k.indexOf('/')
                            <= 64 && k.matches('^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$'))
                        - message: the key karpenter.sh/nodepool is set by Karpenter;
                            remove it
                          rule: '!(''karpenter.sh/nodepool'' in self)'
                        - message: a key in a domain of Kubernetes or Karpenter must
                            be a well-known label; use a domain of your own
                          rule: self.filter(k, size(k) <= 317).all(k, !k.matches('^[^/]*(kubernetes[.]io|k8s[.]io|karpenter[.]sh)(/|$)')
                            || k.matches('^[^/]*(kops[.]k8s[.]io|node(-restriction)?[.]kubernetes[.]io)(/|$)')
                            || k in ['karpenter.sh/nodepool', 'karpenter.sh/capacity-type',
                            'kubernetes.io/arch', 'kubernetes.io/os', 'topology.kubernetes.io/region',
                            'topology.kubernetes.io/zone'])
                        - message: a key in the domain karpenter.k8s.aws must be a
                            known instance label; check its spelling or use a domain
                            of your own
                          rule: self.filter(k, size(k) <= 317).all(k, !k.matches('^[^/]*karpenter[.]k8s[.]aws(/|$)')
                            || k in ['karpenter.k8s.aws/instance-accelerator-count',
                            'karpenter.k8s.aws/instance-accelerator-manufacturer',
                            'karpenter.k8s.aws/instance-accelerator-name', 'karpenter.k8s.aws/instance-category',
                            'karpenter.k8s.aws/instance-cpu', 'karpenter.k8s.aws/instance-cpu-manufacturer',
                            'karpenter.k8s.aws/instance-ebs-bandwidth', 'karpenter.k8s.aws/instance-encryption-in-transit-supported',
                            'karpenter.k8s.aws/instance-family', 'karpenter.k8s.aws/instance-generation',
                            'karpenter.k8s.aws/instance-gpu-count', 'karpenter.k8s.aws/instance-gpu-manufacturer',
                            'karpenter.k8s.aws/instance-gpu-memory', 'karpenter.k8s.aws/instance-gpu-name',
                            'karpenter.k8s.aws/instance-hypervisor', 'karpenter.k8s.aws/instance-local-nvme',
                            'karpenter.k8s.aws/instance-memory', 'karpenter.k8s.aws/instance-network-bandwidth',
                            'karpenter.k8s.aws/instance-size'])
                    type: object
                  spec:
                    description: NodeTemplateSpec is a NodeClaim's spec, less what
                      Karpenter fills in.
                    properties:
                      kubelet:
                        description: Kubelet overrides settings of the node's kubelet.
                        properties:
                          clusterDNS:
                            description: ClusterDNS lists the addresses of the cluster's
                              DNS servers.
                            items:
                              type: string
                            type: array
                          cpuCFSQuota:
                            description: CPUCFSQuota makes the kubelet enforce CPU
                              limits.
                            type: boolean
                          evictionHard:
                            additionalProperties:
                              description: Threshold is a percentage or a Kubernetes
                                quantity.
                              maxLength: 64
                              pattern: ^(([0-9]{1,2}([.][0-9]{1,2})?|100([.]00?)?)%|[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+[.]?[0-9]*|[.][0-9]+))?)?$
                              type: string
                            description: EvictionHard says when pods are evicted at
                              once.
                            maxProperties: 16
                            type: object
                            x-kubernetes-validations:
                            - message: a key must be memory.available, nodefs.available,
                                nodefs.inodesFree, imagefs.available, imagefs.inodesFree
                                or pid.available
                              rule: self.all(k, k in ['memory.available', 'nodefs.available',
                                'nodefs.inodesFree', 'imagefs.available', 'imagefs.inodesFree',
                                'pid.available'])
                            - message: a threshold may not be empty; give a percentage
                                or an amount, such as 5% or 500Mi
                              rule: self.all(k, self[k] != "")
                            - message: an exponent must be a whole number that fits
                                in 64 bits, as in 1e3
                              rule: 'self.all(k, !self[k].matches(''[eE][-+.0-9]'')
                                || self[k].matches(''[eE][-+]?0*[0-9]{1,19}$'') &&
                                uint(self[k].find(''[0-9]+$'')) <= (self[k].matches(''-[0-9]+$'')
                                ? 9223372036854775808u : 9223372036854775807u))'
                          evictionMaxPodGracePeriod:
                            description: EvictionMaxPodGracePeriod caps, in seconds,
                              how long a softly evicted pod may take to stop.
                            format: int32
                            maximum: 2147483647
                            minimum: -2147483648
                            type: integer
                          evictionSoft:
                            additionalProperties:
                              description: Threshold is a percentage or a Kubernetes
                                quantity.
                              maxLength: 64
                              pattern: ^(([0-9]{1,2}([.][0-9]{1,2})?|100([.]00?)?)%|[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+[.]?[0-9]*|[.][0-9]+))?)?$
                              type: string
                            description: EvictionSoft says when pods are evicted after
                              a grace period.
                            maxProperties: 16
                            type: object
                            x-kubernetes-validations:
                            - message: a key must be memory.available, nodefs.available,
                                nodefs.inodesFree, imagefs.available, imagefs.inodesFree
                                or pid.available
                              rule: self.all(k, k in ['memory.available', 'nodefs.available',
                                'nodefs.inodesFree', 'imagefs.available', 'imagefs.inodesFree',
                                'pid.available'])
                            - message: a threshold may not be empty; give a percentage
                                or an amount, such as 5% or 500Mi
                              rule: self.all(k, self[k] != "")
                            - message: an exponent must be a whole number that fits
                                in 64 bits, as in 1e3
                              rule: 'self.all(k, !self[k].matches(''[eE][-+.0-9]'')
                                || self[k].matches(''[eE][-+]?0*[0-9]{1,19}$'') &&
                                uint(self[k].find(''[0-9]+$'')) <= (self[k].matches(''-[0-9]+$'')
                                ? 9223372036854775808u : 9223372036854775807u))'
                          evictionSoftGracePeriod:
                            additionalProperties:
                              description: GracePeriod is a Go duration, such as 1m30s.
                              maxLength: 40
                              type: string
                            description: EvictionSoftGracePeriod has a duration for
                              each signal in evictionSoft.
                            maxProperties: 16
                            type: object
                            x-kubernetes-validations:
                            - message: a key must be memory.available, nodefs.available,
                                nodefs.inodesFree, imagefs.available, imagefs.inodesFree
                                or pid.available
                              rule: self.all(k, k in ['memory.available', 'nodefs.available',
                                'nodefs.inodesFree', 'imagefs.available', 'imagefs.inodesFree',
                                'pid.available'])
                            - message: a grace period must be a duration such as 1m30s,
                                of at most 2562047h47m16.854775807s
                              rule: 'self.all(k, self[k].matches(''^[-+]?(0|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$'')
                                && self[k].findAll(''[0-9.]+[^0-9.]+'').map(t, double(t.find(''[0-9.]+''))
                                * double(int(duration(''1'' + t.find(''[^0-9.]+''))))).sum()
                                < 1e19 && self[k].findAll(''[0-9.]+[^0-9.]+'').map(t,
                                uint(''0'' + t.find(''^[0-9]*'')) * uint(int(duration(''1''
                                + t.find(''[^0-9.]+'')))) + uint(int(duration(''0''
                                + t.find(''[^0-9].*''))))).sum() <= (self[k].startsWith(''-'')
                                ? 9223372036854775808u : 9223372036854775807u))'
                          imageGCHighThresholdPercent:
                            description: ImageGCHighThresholdPercent is the disk usage
                              at which unused images are deleted.
                            maximum: 100
                            minimum: 0
                            multipleOf: 1
                            type: number
                          imageGCLowThresholdPercent:
                            description: ImageGCLowThresholdPercent is the disk usage
                              at which deleting stops.
                            maximum: 100
                            minimum: 0
                            multipleOf: 1
                            type: number
                          kubeReserved:
                            additionalProperties:
                              description: Reservation is a Kubernetes quantity, such
                                as 500Mi.
                              maxLength: 64
                              pattern: ^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+[.]?[0-9]*|[.][0-9]+))?$
                              type: string
                            description: KubeReserved is set aside for the daemons
                              of Kubernetes.
                            maxProperties: 16
                            type: object
                            x-kubernetes-validations:
                            - message: a key must be cpu, memory, ephemeral-storage
                                or pid
                              rule: self.all(k, k in ['cpu', 'memory', 'ephemeral-storage',
                                'pid'])
                            - message: an amount may not be negative; remove the minus
                                sign
                              rule: self.all(k, !self[k].startsWith('-'))
                            - message: an exponent must be a whole number that fits
                                in 64 bits, as in 1e3
                              rule: 'self.all(k, !self[k].matches(''[eE][-+.0-9]'')
                                || self[k].matches(''[eE][-+]?0*[0-9]{1,19}$'') &&
                                uint(self[k].find(''[0-9]+$'')) <= (self[k].matches(''-[0-9]+$'')
                                ? 9223372036854775808u : 9223372036854775807u))'
                            - message: an amount overflows a signed 64-bit integer;
                                keep it below 9223372036854775808
                              rule: self.all(k, !self[k].matches('^[+]?[0-9]+[kMG]?$')
                                || quantity(self[k]).isLessThan(quantity('9223372036854775808'))
                                || quantity(self[k]).isGreaterThan(quantity('18446744073709551615')))
                          maxPods:
                            description: MaxPods caps the pods on the node.
                            format: int32
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          podsPerCore:
                            description: PodsPerCore caps the pods on the node by
                              its cores.
                            format: int32
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          systemReserved:
                            additionalProperties:
                              description: Reservation is a Kubernetes quantity, such
                                as 500Mi.
                              maxLength: 64
                              pattern: ^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+[.]?[0-9]*|[.][0-9]+))?$
                              type: string
                            description: SystemReserved is set aside for the operating
                              system.
                            maxProperties: 16
                            type: object
                            x-kubernetes-validations:
                            - message: a key must be cpu, memory, ephemeral-storage
                                or pid
                              rule: self.all(k, k in ['cpu', 'memory', 'ephemeral-storage',
                                'pid'])
                            - message: an amount may not be negative; remove the minus
                                sign
                              rule: self.all(k, !self[k].startsWith('-'))
                            - message: an exponent must be a whole number that fits
                                in 64 bits, as in 1e3
                              rule: 'self.all(k, !self[k].matches(''[eE][-+.0-9]'')
                                || self[k].matches(''[eE][-+]?0*[0-9]{1,19}$'') &&
                                uint(self[k].find(''[0-9]+$'')) <= (self[k].matches(''-[0-9]+$'')
                                ? 9223372036854775808u : 9223372036854775807u))'
                            - message: an amount overflows a signed 64-bit integer;
                                keep it below 9223372036854775808
                              rule: self.all(k, !self[k].matches('^[+]?[0-9]+[kMG]?$')
                                || quantity(self[k]).isLessThan(quantity('9223372036854775808'))
                                || quantity(self[k]).isGreaterThan(quantity('18446744073709551615')))
                        type: object
                        x-kubernetes-validations:
                        - fieldPath: .imageGCHighThresholdPercent
                          message: must be greater than imageGCLowThresholdPercent
                          rule: '!has(self.imageGCHighThresholdPercent) || !has(self.imageGCLowThresholdPercent)
                            || self.imageGCHighThresholdPercent > self.imageGCLowThresholdPercent'
                        - fieldPath: .evictionSoftGracePeriod
                          message: needs an entry for each signal in evictionSoft
                          rule: '!has(self.evictionSoft) || self.evictionSoft.all(k,
                            k in self.?evictionSoftGracePeriod.orValue({}))'
                        - fieldPath: .evictionSoft
                          message: needs an entry for each signal in evictionSoftGracePeriod
                          rule: '!has(self.evictionSoftGracePeriod) || self.evictionSoftGracePeriod.all(k,
                            k in self.?evictionSoft.orValue({}))'
                      nodeClassRef:
                        description: NodeClassRef names the provider's settings for
                          the node.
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
                        description: Requirements constrain the node's labels, and
                          so the instances that may back it.
                        items:
                          description: Requirement constrains one label of a node.
                          properties:
                            key:
                              description: Key is the label.
                              maxLength: 316
                              pattern: ^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$
                              type: string
                              x-kubernetes-validations:
                              - message: a key may have at most 63 characters, after
                                  an optional prefix of at most 253
                                rule: self.matches('^([^/]{0,253}/)?[^/]{0,63}$')
                              - message: a key in a domain of Kubernetes or Karpenter
                                  must be a well-known label; use a domain of your
                                  own
                                rule: '!self.matches(''^[^/]*(kubernetes[.]io|k8s[.]io|karpenter[.]sh)(/|$)'')
                                  || self.matches(''^[^/]*(kops[.]k8s[.]io|node(-restriction)?[.]kubernetes[.]io)(/|$)'')
                                  || self in [''karpenter.sh/nodepool'', ''karpenter.sh/capacity-type'',
                                  ''kubernetes.io/arch'', ''kubernetes.io/os'', ''topology.kubernetes.io/region'',
                                  ''topology.kubernetes.io/zone'', ''beta.kubernetes.io/arch'',
                                  ''beta.kubernetes.io/instance-type'', ''beta.kubernetes.io/os'',
                                  ''failure-domain.beta.kubernetes.io/region'', ''failure-domain.beta.kubernetes.io/zone'']'
                              - message: a key in the domain karpenter.k8s.aws must
                                  be a known instance label; check its spelling or
                                  use a domain of your own
                                rule: '!self.matches(''^[^/]*karpenter[.]k8s[.]aws(/|$)'')
                                  || self in [''karpenter.k8s.aws/instance-accelerator-count'',
                                  ''karpenter.k8s.aws/instance-accelerator-manufacturer'',
                                  ''karpenter.k8s.aws/instance-accelerator-name'',
                                  ''karpenter.k8s.aws/instance-category'', ''karpenter.k8s.aws/instance-cpu'',
                                  ''karpenter.k8s.aws/instance-cpu-manufacturer'',
                                  ''karpenter.k8s.aws/instance-ebs-bandwidth'', ''karpenter.k8s.aws/instance-encryption-in-transit-supported'',
                                  ''karpenter.k8s.aws/instance-family'', ''karpenter.k8s.aws/instance-generation'',
                                  ''karpenter.k8s.aws/instance-gpu-count'', ''karpenter.k8s.aws/instance-gpu-manufacturer'',
                                  ''karpenter.k8s.aws/instance-gpu-memory'', ''karpenter.k8s.aws/instance-gpu-name'',
                                  ''karpenter.k8s.aws/instance-hypervisor'', ''karpenter.k8s.aws/instance-local-nvme'',
                                  ''karpenter.k8s.aws/instance-memory'', ''karpenter.k8s.aws/instance-network-bandwidth'',
                                  ''karpenter.k8s.aws/instance-size'']'
                            minValues:
                              description: MinValues is how many different values
                                the candidate instances must offer.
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
                              description: Values are label values. In needs at least
                                one; Gt and Lt need one whole number.
                              items:
                                description: |
                                  RequirementValue is a label value.
                                maxLength: 100
                                type: string
                                x-kubernetes-validations:
                                - message: a value must be at most 63 letters, digits,
                                    '-', '_' and '.', with a letter or digit at each
                                    end
                                  rule: size(self) <= 63 && !self.matches(r'[^-.\w]')
                                - message: a value must be at most 63 letters, digits,
                                    '-', '_' and '.', with a letter or digit at each
                                    end
                                  rule: '!self.matches(''^[-._]'')'
                                - message: a value must be at most 63 letters, digits,
                                    '-', '_' and '.', with a letter or digit at each
                                    end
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
                            message: the operator In needs at least minValues values;
                              add values or lower minValues
                            rule: self.?operator.orValue("") != 'In' || double(size(self.?values.orValue([])))
                              >= self.?minValues.orValue(0.0)
                          - fieldPath: .values
                            message: the operators Gt and Lt need exactly one value,
                              a whole number from 0 to 9223372036854775807
                            rule: '!(self.?operator.orValue("") in [''Gt'', ''Lt''])
                              || size(self.?values.orValue([])) == 1 && self.values[0].matches(''^0*[0-9]{1,19}$'')
                              && uint(self.values[0]) <= 9223372036854775807u'
                        maxItems: 100
                        type: array
                        x-kubernetes-validations:
                        - message: the key karpenter.sh/nodepool is set by Karpenter;
                            remove it
                          rule: self.all(r, r.?key.orValue("") != 'karpenter.sh/nodepool')
                        - message: requirements with several values may have at most
                            5000 among them; remove some
                          rule: self.map(r, size(r.?values.orValue([]))).filter(n,
                            n > 1).sum() <= 5000
                      resources:
                        description: 'Resources must be empty: Karpenter works them
                          out from the pending pods.'
                        maxProperties: 0
                        properties:
                          requests:
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                      startupTaints:
                        description: StartupTaints are put on the node until something
                          on it removes them.
                        items:
                          description: Taint keeps off a node the pods that do not
                            tolerate it.
                          properties:
                            effect:
                              description: Effect is what happens to pods that do
                                not tolerate the taint.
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
                              - message: a key may have at most 63 characters, after
                                  an optional prefix of at most 253
                                rule: self.matches('^([^/]{0,253}/)?[^/]{0,63}$')
                            timeAdded:
                              description: TimeAdded is when the taint was added,
                                in RFC 3339.
                              format: datetime
                              maxLength: 64
                              type: string
                              x-kubernetes-validations:
                              - message: timeAdded must be written like 2030-01-02T15:04:05Z,
                                  with T and Z in upper case and an offset of at most
                                  24 hours
                                rule: self.matches('^[-0-9]{10}T[:0-9]{8}([.,][0-9]+)?(Z|[-+]([01][0-9]|2[0-4]):([0-5][0-9]|60))$')
                            value:
                              description: Value has the syntax of a key.
                              maxLength: 512
                              pattern: ^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$
                              type: string
                              x-kubernetes-validations:
                              - message: a value may have at most 63 characters, after
                                  an optional prefix of at most 253
                                rule: self.matches('^([^/]{0,253}/)?[^/]{0,63}$')
                          required:
                          - effect
                          - key
                          type: object
                        maxItems: 250
                        type: array
                        x-kubernetes-validations:
                        - message: two taints have the same key and effect; remove
                            one
                          rule: '[(size(self) <= 250 ? self : []).map(t, [t.?key,
                            t.?effect])].all(pairs, pairs.all(a, pairs.exists_one(b,
                            a == b)))'
                      taints:
                        description: Taints are put on the node.
                        items:
                          description: Taint keeps off a node the pods that do not
                            tolerate it.
                          properties:
                            effect:
                              description: Effect is what happens to pods that do
                                not tolerate the taint.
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
                              - message: a key may have at most 63 characters, after
                                  an optional prefix of at most 253
                                rule: self.matches('^([^/]{0,253}/)?[^/]{0,63}$')
                            timeAdded:
                              description: TimeAdded is when the taint was added,
                                in RFC 3339.
                              format: datetime
                              maxLength: 64
                              type: string
                              x-kubernetes-validations:
                              - message: timeAdded must be written like 2030-01-02T15:04:05Z,
                                  with T and Z in upper case and an offset of at most
                                  24 hours
                                rule: self.matches('^[-0-9]{10}T[:0-9]{8}([.,][0-9]+)?(Z|[-+]([01][0-9]|2[0-4]):([0-5][0-9]|60))$')
                            value:
                              description: Value has the syntax of a key.
                              maxLength: 512
                              pattern: ^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$
                              type: string
                              x-kubernetes-validations:
                              - message: a value may have at most 63 characters, after
                                  an optional prefix of at most 253
                                rule: self.matches('^([^/]{0,253}/)?[^/]{0,63}$')
                          required:
                          - effect
                          - key
                          type: object
                        maxItems: 250
                        type: array
                        x-kubernetes-validations:
                        - message: two taints have the same key and effect; remove
                            one
                          rule: '[(size(self) <= 250 ? self : []).map(t, [t.?key,
                            t.?effect])].all(pairs, pairs.all(a, pairs.exists_one(b,
                            a == b)))'
                    required:
                    - nodeClassRef
                    - requirements
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .startupTaints
                      message: a startup taint has the same key and effect as one
                        in taints; remove one
                      rule: '!has(self.taints) || !has(self.startupTaints) || !sets.intersects(self.taints.map(t,
                        [t.?key, t.?effect]), self.startupTaints.map(t, [t.?key, t.?effect]))'
                required:
                - spec
                type: object
              weight:
                description: 'Weight ranks the pool: the highest is tried first.'
                format: int32
                maximum: 100
                minimum: 1
                type: integer
            required:
            - template
            type: object
          status:
            description: NodePoolStatus is what Karpenter reports of a NodePool.
            properties:
              resources:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: Resources is what the pool's nodes have in all.
                type: object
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
