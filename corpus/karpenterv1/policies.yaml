# Refuses NodePools and EC2NodeClasses that the CRDs of Karpenter v1.14.1 accept and its controller
# cannot use. Needs Kubernetes 1.30 or later.
#
# Only a new or changed spec is judged, so finalizers, status and deletion are never held up. The
# rules do not lean on the CRDs' patterns, which the server skips for fields that an update leaves alone.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: unhook.nodepools.karpenter.sh
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [karpenter.sh]
        apiVersions: [v1]
        resources: [nodepools]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: spec-is-new-or-changed
      expression: oldObject == null || object.?spec != oldObject.?spec
  variables:
    - name: spec
      expression: object.?spec.orValue({})
    - name: node
      expression: variables.spec.?template.?spec.orValue({})
    - name: labels
      expression: variables.spec.?template.?metadata.?labels.orValue({})
    - name: requirements
      expression: variables.node.?requirements.orValue([])
    - name: taints
      expression: variables.node.?taints.orValue([])
    - name: startupTaints
      expression: variables.node.?startupTaints.orValue([])
    - name: budgets
      expression: variables.spec.?disruption.?budgets.orValue([])
    - name: limits
      expression: variables.spec.?limits.orValue({})
    - name: amounts
      expression: variables.limits.map(k, variables.limits[k]).filter(a, type(a) == string)
    - name: durations
      expression: |-
        [?variables.node.?expireAfter, ?variables.node.?terminationGracePeriod, ?variables.spec.?disruption.?consolidateAfter] +
        variables.budgets.filter(b, has(b.duration)).map(b, b.duration)
    - name: knownValues
      expression: |-
        {
          'karpenter.sh/capacity-type': ['on-demand', 'reserved', 'spot'],
          'karpenter.k8s.aws/instance-tenancy': ['dedicated', 'default']
        }
    - name: choices
      expression: variables.requirements.filter(r, r.?operator.orValue('') == 'In' && r.?key.orValue('') in variables.knownValues)
    # The CRD bounds few of these. Within the bounds, no rule can overrun the cost limit.
    - name: tooLarge
      expression: |-
        size(variables.taints) > 400 || size(variables.startupTaints) > 400 || size(variables.budgets) > 100 ||
        size(variables.limits) > 1000 || size(variables.labels) > 500 || size(variables.requirements) > 500 ||
        variables.choices.map(r, size(r.?values.orValue([]))).sum() > 10000 ||
        (variables.amounts + variables.durations).exists(text, size(text) > 100) ||
        (variables.taints + variables.startupTaints).exists(t, size(t.?timeAdded.orValue('')) > 100)
    # duration() crashes on overflow, so the terms are added up here: first roughly, to see that the
    # sum fits an unsigned integer, and then exactly.
    - name: badDurations
      expression: |-
        variables.durations.filter(d, !(
          d.matches('^[-+]?(0|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$') &&
          d.findAll('[0-9.]+[^0-9.]+').map(t,
            double(t.find('[0-9.]+')) * double(int(duration('1' + t.find('[^0-9.]+'))))
          ).sum() < 1e19 &&
          d.findAll('[0-9.]+[^0-9.]+').map(t,
            uint('0' + t.find('^[0-9]*')) * uint(int(duration('1' + t.find('[^0-9.]+')))) +
            uint(int(duration('0' + t.find('[^0-9].*'))))
          ).sum() <= (d.startsWith('-') ? 9223372036854775808u : 9223372036854775807u)
        ))
    # A rule for each value would overrun the cost limit. Short patterns over joined values do not.
    - name: joinedValues
      expression: variables.requirements.map(r, r.?values.orValue([]).join(','))
    - name: namePattern
      expression: |-
        '^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$'
    - name: reservedPattern
      expression: |-
        '^(([^/]*[.])?karpenter[.](sh|k8s[.]aws)/|kubernetes[.]io/hostname$)'
    - name: timePattern
      expression: |-
        '^[0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|[12][0-9])|(0[13-9]|1[0-2])-30|(0[13578]|1[02])-31)' +
        'T([01]?[0-9]|2[0-3])(:[0-5][0-9]){2}([.,][0-9]+)?(Z|[-+]([01][0-9]|2[0-4]):([0-5][0-9]|60))$'
    - name: knownKeys
      expression: |-
        ['karpenter.sh/capacity-type'] + [
          'capacity-reservation-id', 'capacity-reservation-interruptible', 'capacity-reservation-type',
          'instance-accelerator-count', 'instance-accelerator-manufacturer', 'instance-accelerator-name',
          'instance-capability-flex', 'instance-category', 'instance-cpu', 'instance-cpu-manufacturer',
          'instance-cpu-sustained-clock-speed-mhz', 'instance-ebs-bandwidth',
          'instance-encryption-in-transit-supported', 'instance-family', 'instance-generation',
          'instance-gpu-count', 'instance-gpu-manufacturer', 'instance-gpu-memory', 'instance-gpu-name',
          'instance-hypervisor', 'instance-local-nvme', 'instance-memory', 'instance-network-bandwidth',
          'instance-size', 'instance-tenancy', 'placement-group-id', 'placement-group-partition'
        ].map(name, 'karpenter.k8s.aws/' + name)

  validations:
    - expression: |-
        !variables.tooLarge
      message: "spec: too large for the policy to check; keep to 400 taints, 400 startup taints, 100 budgets, 1000 limits, 500 labels, 500 requirements, 10000 capacity types and tenancies, and 100 characters in a duration, amount or time"

    # Labels
    - expression: |-
        variables.tooLarge || variables.labels.all(k,
          size(k) <= 317 && k.matches('^([^/]{1,253}/)?[^/]{1,63}$') && k.matches(variables.namePattern)
        )
      message: "spec.template.metadata.labels: a key must be at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end, after an optional DNS subdomain and '/'"
    - expression: |-
        variables.tooLarge || variables.labels.all(k,
          size(k) > 317 || k in variables.knownKeys || !k.matches(variables.reservedPattern)
        )
      message: "spec.template.metadata.labels: the key kubernetes.io/hostname, and keys under karpenter.sh or karpenter.k8s.aws that Karpenter does not select on, are reserved; use a domain of your own"
    - expression: |-
        variables.tooLarge || variables.labels.map(k, variables.labels[k]).all(v,
          size(v) <= 63 && v.matches('^([A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*)?$')
        )
      message: "spec.template.metadata.labels: a value must be at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"

    # Requirements
    - expression: |-
        variables.tooLarge || variables.requirements.map(r, r.?key.orValue('')).all(k,
          size(k) <= 317 && k.matches('^([^/]{1,253}/)?[^/]{1,63}$') && k.matches(variables.namePattern)
        )
      message: "spec.template.spec.requirements: a key must be at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end, after an optional DNS subdomain and '/'"
    - expression: |-
        variables.tooLarge || variables.requirements.map(r, r.?key.orValue('')).all(k,
          size(k) > 317 || k in variables.knownKeys || !k.matches(variables.reservedPattern)
        )
      message: "spec.template.spec.requirements: the key kubernetes.io/hostname, and keys under karpenter.sh or karpenter.k8s.aws that Karpenter does not select on, are reserved; use a domain of your own"
    - expression: |-
        variables.tooLarge || variables.requirements.all(r,
          r.?operator.orValue('') in ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Gte', 'Lt', 'Lte']
        )
      message: "spec.template.spec.requirements: an operator must be In, NotIn, Exists, DoesNotExist, Gt, Gte, Lt or Lte"
    - expression: |-
        variables.tooLarge || !variables.joinedValues.exists(text, text.matches(r'[^-.,\w]'))
      message: "spec.template.spec.requirements: a value may have only letters, digits, '-', '_' and '.'"
    - expression: |-
        variables.tooLarge || !variables.requirements.exists(r, r.?values.orValue([]).join('').contains(','))
      message: "spec.template.spec.requirements: a value may not have a comma; make each value an item of the list"
    - expression: |-
        variables.tooLarge || !variables.joinedValues.exists(text, text.matches('[^,]{64}'))
      message: "spec.template.spec.requirements: a value may have at most 63 characters"
    - expression: |-
        variables.tooLarge || !variables.joinedValues.exists(text, text.matches('(^|,)[-_.]'))
      message: "spec.template.spec.requirements: a value must start with a letter or digit"
    - expression: |-
        variables.tooLarge || !variables.joinedValues.exists(text, text.matches('[-_.](,|$)'))
      message: "spec.template.spec.requirements: a value must end with a letter or digit"
    - expression: |-
        variables.tooLarge || variables.requirements.map(r, r.?minValues.orValue(0)).all(n,
          type(n) == int || n > -9.2e18 && n < 9.2e18 && n == int(n)
        )
      message: "spec.template.spec.requirements: minValues must be a whole number that fits in 64 bits"
    - expression: |-
        variables.tooLarge || variables.requirements.filter(r, r.?operator.orValue('') == 'In').all(r,
          size(r.?values.orValue([])) > 0 && size(r.values) >= r.?minValues.orValue(0)
        )
      message: "spec.template.spec.requirements: the operator In needs a value, and no fewer than minValues"
    - expression: |-
        variables.tooLarge ||
        variables.requirements.filter(r, r.?operator.orValue('') in ['Gt', 'Gte', 'Lt', 'Lte']).all(r,
          size(r.?values.orValue([])) == 1 && size(r.values[0]) <= 63 &&
          r.values[0].matches('^0*[0-9]{1,19}$') && uint(r.values[0]) <= 9223372036854775807u
        )
      message: "spec.template.spec.requirements: a comparison needs one value, a whole number from 0 to 9223372036854775807 with no sign"
    - expression: |-
        variables.tooLarge || variables.choices.all(r,
          [size(r.?values.orValue([]).filter(v, v in variables.knownValues[r.key]))].all(n, n > 0 && n >= r.?minValues.orValue(0))
        )
      message: "spec.template.spec.requirements: needs a value that Karpenter knows, and no fewer than minValues; capacity types are on-demand, reserved and spot, and tenancies are dedicated and default"

    # Taints
    - expression: |-
        variables.tooLarge || variables.taints.map(t, t.?key.orValue('')).all(k,
          size(k) <= 317 && k.matches('^([^/]{1,253}/)?[^/]{1,63}$') && k.matches(variables.namePattern)
        )
      message: "spec.template.spec.taints: a key must be at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end, after an optional DNS subdomain and '/'"
    - expression: |-
        variables.tooLarge || variables.taints.map(t, t.?value.orValue('')).all(v, v == '' ||
          size(v) <= 317 && v.matches('^([^/]{1,253}/)?[^/]{1,63}$') && v.matches(variables.namePattern)
        )
      message: "spec.template.spec.taints: a value must be at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end, after an optional DNS subdomain and '/'"
    - expression: |-
        variables.tooLarge ||
        variables.taints.all(t, t.?effect.orValue('') in ['', 'NoSchedule', 'PreferNoSchedule', 'NoExecute'])
      message: "spec.template.spec.taints: an effect must be NoSchedule, PreferNoSchedule or NoExecute"
    - expression: |-
        variables.tooLarge || variables.taints.filter(t, has(t.timeAdded)).map(t, t.timeAdded).all(time,
          time.matches(variables.timePattern) &&
          (!time.contains('-02-29T') || [int(time.substring(0, 4))].all(y, y % 4 == 0 && y % 100 != 0 || y % 400 == 0))
        )
      message: "spec.template.spec.taints: timeAdded must be written like 2030-01-02T15:04:05Z, with T and Z in upper case and an offset of at most 24 hours"
    # Comparing pairs costs the same for any length of key; comparing strings does not.
    - expression: |-
        variables.tooLarge || [variables.taints.map(t, [t.?key.orValue(''), t.?effect.orValue('')])].all(pairs,
          pairs.all(a, pairs.exists_one(b, a == b))
        )
      message: "spec.template.spec.taints: two taints have the same key and effect; remove one"

    # Startup taints
    - expression: |-
        variables.tooLarge || variables.startupTaints.map(t, t.?key.orValue('')).all(k,
          size(k) <= 317 && k.matches('^([^/]{1,253}/)?[^/]{1,63}$') && k.matches(variables.namePattern)
        )
      message: "spec.template.spec.startupTaints: a key must be at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end, after an optional DNS subdomain and '/'"
    - expression: |-
        variables.tooLarge || variables.startupTaints.map(t, t.?value.orValue('')).all(v, v == '' ||
          size(v) <= 317 && v.matches('^([^/]{1,253}/)?[^/]{1,63}$') && v.matches(variables.namePattern)
        )
      message: "spec.template.spec.startupTaints: a value must be at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end, after an optional DNS subdomain and '/'"
    - expression: |-
        variables.tooLarge ||
        variables.startupTaints.all(t, t.?effect.orValue('') in ['', 'NoSchedule', 'PreferNoSchedule', 'NoExecute'])
      message: "spec.template.spec.startupTaints: an effect must be NoSchedule, PreferNoSchedule or NoExecute"
    - expression: |-
        variables.tooLarge || variables.startupTaints.filter(t, has(t.timeAdded)).map(t, t.timeAdded).all(time,
          time.matches(variables.timePattern) &&
          (!time.contains('-02-29T') || [int(time.substring(0, 4))].all(y, y % 4 == 0 && y % 100 != 0 || y % 400 == 0))
        )
      message: "spec.template.spec.startupTaints: timeAdded must be written like 2030-01-02T15:04:05Z, with T and Z in upper case and an offset of at most 24 hours"
    - expression: |-
        variables.tooLarge || [variables.startupTaints.map(t, [t.?key.orValue(''), t.?effect.orValue('')])].all(pairs,
          pairs.all(a, pairs.exists_one(b, a == b))
        )
      message: "spec.template.spec.startupTaints: two taints have the same key and effect; remove one"
    - expression: |-
        variables.tooLarge || !sets.intersects(
          variables.taints.map(t, [t.?key.orValue(''), t.?effect.orValue('')]),
          variables.startupTaints.map(t, [t.?key.orValue(''), t.?effect.orValue('')])
        )
      message: "spec.template.spec.startupTaints: a startup taint has the same key and effect as one in taints; remove one"

    # Durations
    - expression: |-
        variables.tooLarge || [?variables.node.?expireAfter].all(d, d == 'Never' || !(d in variables.badDurations))
      message: "spec.template.spec.expireAfter: must be Never or a duration such as 1h30m, of at most 2562047h47m16s"
    - expression: |-
        variables.tooLarge || [?variables.node.?terminationGracePeriod].all(d, !(d in variables.badDurations))
      message: "spec.template.spec.terminationGracePeriod: must be a duration such as 1h30m, of at most 2562047h47m16s"
    - expression: |-
        variables.tooLarge ||
        [?variables.spec.?disruption.?consolidateAfter].all(d, d == 'Never' || !(d in variables.badDurations))
      message: "spec.disruption.consolidateAfter: must be Never or a duration such as 1h30m, of at most 2562047h47m16s"
    - expression: |-
        variables.tooLarge || variables.budgets.all(b, !has(b.duration) || !(b.duration in variables.badDurations))
      message: "spec.disruption.budgets: duration must be a duration such as 1h30m, of at most 2562047h47m16s"

    # Numbers. A schema takes 10.000000001 for an integer.
    - expression: |-
        [?variables.spec.?weight].all(n, n >= -2147483648 && n <= 2147483647 && n == int(n))
      message: "spec.weight: must be a whole number that fits in 32 bits, so at most 2147483647"
    # isQuantity() would stall on a huge exponent. The decoder trims spaces, but none that JSON escapes.
    - expression: |-
        variables.tooLarge || variables.amounts.all(a,
          !a.matches(r'[eE][-+]?0*[1-9][0-9]{6}|[\x00-\x1f\x{2028}\x{2029}]') && isQuantity(a.trim())
        )
      message: "spec.limits: a limit must be an amount such as 500Gi or 1e3, with any exponent a whole number of at most six digits"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: unhook.nodepools.karpenter.sh
spec:
  policyName: unhook.nodepools.karpenter.sh
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: unhook.ec2nodeclasses.karpenter.k8s.aws
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [karpenter.k8s.aws]
        apiVersions: [v1]
        resources: [ec2nodeclasses]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: spec-is-new-or-changed
      expression: oldObject == null || object.?spec != oldObject.?spec
  variables:
    - name: spec
      expression: object.?spec.orValue({})
    - name: kubelet
      expression: variables.spec.?kubelet.orValue({})
    - name: gracePeriods
      expression: variables.kubelet.?evictionSoftGracePeriod.orValue({})
    - name: interfaces
      expression: variables.spec.?networkInterfaces.orValue([])
    - name: devices
      expression: variables.spec.?blockDeviceMappings.orValue([])
    - name: volumes
      expression: variables.devices.map(d, d.?ebs.orValue({}))
    - name: amounts
      expression: variables.volumes.map(v, v.?volumeSize.orValue(0)).filter(a, type(a) == string)
    - name: durations
      expression: variables.gracePeriods.map(k, variables.gracePeriods[k])
    # Within these bounds, no rule can overrun the cost limit.
    - name: tooLarge
      expression: |-
        size(variables.gracePeriods) > 100 || size(variables.devices) > 1000 || size(variables.interfaces) > 1000 ||
        (variables.amounts + variables.durations).exists(text, size(text) > 100)
    # duration() crashes on overflow, so the terms are added up here: first roughly, to see that the
    # sum fits an unsigned integer, and then exactly.
    - name: badDurations
      expression: |-
        variables.durations.filter(d, !(
          d.matches('^[-+]?(0|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$') &&
          d.findAll('[0-9.]+[^0-9.]+').map(t,
            double(t.find('[0-9.]+')) * double(int(duration('1' + t.find('[^0-9.]+'))))
          ).sum() < 1e19 &&
          d.findAll('[0-9.]+[^0-9.]+').map(t,
            uint('0' + t.find('^[0-9]*')) * uint(int(duration('1' + t.find('[^0-9.]+')))) +
            uint(int(duration('0' + t.find('[^0-9].*'))))
          ).sum() <= (d.startsWith('-') ? 9223372036854775808u : 9223372036854775807u)
        ))

  validations:
    - expression: |-
        !variables.tooLarge
      message: "spec: too large for the policy to check; keep to 100 grace periods, 1000 block devices, 1000 network interfaces, and 100 characters in a duration or amount"
    - expression: |-
        variables.tooLarge || size(variables.badDurations) == 0
      message: "spec.kubelet.evictionSoftGracePeriod: a grace period must be a duration such as 1h30m, of at most 2562047h47m16s"
    # isQuantity() would stall on a huge exponent. The decoder trims spaces, but none that JSON escapes.
    - expression: |-
        variables.tooLarge || variables.amounts.all(a,
          !a.matches(r'[eE][-+]?0*[1-9][0-9]{6}|[\x00-\x1f\x{2028}\x{2029}]') && isQuantity(a.trim())
        )
      message: "spec.blockDeviceMappings: volumeSize must be an amount such as 500Gi or 1e3, with any exponent a whole number of at most six digits"

    # Numbers. A schema takes 10.000000001 for an integer, and older servers ignore format int32.
    - expression: |-
        [?variables.kubelet.?maxPods].all(n, n >= -2147483648 && n <= 2147483647 && n == int(n))
      message: "spec.kubelet.maxPods: must be a whole number that fits in 32 bits, so at most 2147483647"
    - expression: |-
        [?variables.kubelet.?podsPerCore].all(n, n >= -2147483648 && n <= 2147483647 && n == int(n))
      message: "spec.kubelet.podsPerCore: must be a whole number that fits in 32 bits, so at most 2147483647"
    - expression: |-
        [?variables.kubelet.?evictionMaxPodGracePeriod].all(n, n >= -2147483648 && n <= 2147483647 && n == int(n))
      message: "spec.kubelet.evictionMaxPodGracePeriod: must be a whole number that fits in 32 bits, so at most 2147483647"
    - expression: |-
        [?variables.kubelet.?imageGCHighThresholdPercent].all(n, n >= -2147483648 && n <= 2147483647 && n == int(n))
      message: "spec.kubelet.imageGCHighThresholdPercent: must be a whole number that fits in 32 bits, so at most 2147483647"
    - expression: |-
        [?variables.kubelet.?imageGCLowThresholdPercent].all(n, n >= -2147483648 && n <= 2147483647 && n == int(n))
      message: "spec.kubelet.imageGCLowThresholdPercent: must be a whole number that fits in 32 bits, so at most 2147483647"
    - expression: |-
        [?variables.spec.?ipPrefixCount].all(n, n >= -2147483648 && n <= 2147483647 && n == int(n))
      message: "spec.ipPrefixCount: must be a whole number that fits in 32 bits, so at most 2147483647"
    - expression: |-
        [?variables.spec.?connectionTracking].all(c,
          [?c.?tcpEstablishedTimeout, ?c.?udpStreamTimeout, ?c.?udpTimeout].all(n, n >= -2147483648 && n <= 2147483647 && n == int(n))
        )
      message: "spec.connectionTracking: a timeout must be a whole number that fits in 32 bits, so at most 2147483647"
    - expression: |-
        [?variables.spec.?metadataOptions.?httpPutResponseHopLimit].all(n,
          type(n) == int || n > -9.2e18 && n < 9.2e18 && n == int(n)
        )
      message: "spec.metadataOptions.httpPutResponseHopLimit: must be a whole number that fits in 64 bits"
    - expression: |-
        variables.tooLarge || variables.interfaces.all(i,
          [?i.?networkCardIndex, ?i.?deviceIndex].all(n, n >= -2147483648 && n <= 2147483647 && n == int(n))
        )
      message: "spec.networkInterfaces: an index must be a whole number that fits in 32 bits, so at most 2147483647"
    - expression: |-
        variables.tooLarge || variables.volumes.all(v,
          [?v.?volumeInitializationRate].all(n, n >= -2147483648 && n <= 2147483647 && n == int(n))
        )
      message: "spec.blockDeviceMappings: volumeInitializationRate must be a whole number that fits in 32 bits, so at most 2147483647"
    - expression: |-
        variables.tooLarge || variables.volumes.all(v,
          [?v.?iops, ?v.?throughput].all(n, type(n) == int || n > -9.2e18 && n < 9.2e18 && n == int(n))
        )
      message: "spec.blockDeviceMappings: each of iops and throughput must be a whole number that fits in 64 bits"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: unhook.ec2nodeclasses.karpenter.k8s.aws
spec:
  policyName: unhook.ec2nodeclasses.karpenter.k8s.aws
  validationActions: [Deny]
