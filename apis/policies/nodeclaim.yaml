# A policy does not ratchet by itself. Here a variable that is named after a field is empty when an
# update leaves that field as it was stored, so the rules pass over it as the CRD's do.
#
# hack/gencel writes the expression beneath each +cel: comment, from the functions in apis/cel.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: nodeclaims.karpenter.sh
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [karpenter.sh]
        apiVersions: [v1beta1]
        resources: [nodeclaims]
        operations: [CREATE, UPDATE]
        scope: Cluster
  variables:
    - name: oldNode
      expression: oldObject.?spec.orValue({})
    - name: node
      expression: |-
        object.?spec == oldObject.?spec ? {} :
        object.?spec.orValue({})
    - name: requirements
      expression: |-
        variables.node.?requirements == variables.oldNode.?requirements ? [] :
        variables.node.?requirements.orValue([])
    - name: taints
      expression: |-
        variables.node.?taints == variables.oldNode.?taints ? [] :
        variables.node.?taints.orValue([])
    - name: startupTaints
      expression: |-
        variables.node.?startupTaints == variables.oldNode.?startupTaints ? [] :
        variables.node.?startupTaints.orValue([])
    - name: kubelet
      expression: |-
        variables.node.?kubelet == variables.oldNode.?kubelet ? {} :
        variables.node.?kubelet.orValue({})
    - name: systemReserved
      expression: |-
        variables.kubelet.?systemReserved == variables.oldNode.?kubelet.?systemReserved ? {} :
        variables.kubelet.?systemReserved.orValue({})
    - name: kubeReserved
      expression: |-
        variables.kubelet.?kubeReserved == variables.oldNode.?kubelet.?kubeReserved ? {} :
        variables.kubelet.?kubeReserved.orValue({})
    - name: evictionHard
      expression: |-
        variables.kubelet.?evictionHard == variables.oldNode.?kubelet.?evictionHard ? {} :
        variables.kubelet.?evictionHard.orValue({})
    - name: evictionSoft
      expression: |-
        variables.kubelet.?evictionSoft == variables.oldNode.?kubelet.?evictionSoft ? {} :
        variables.kubelet.?evictionSoft.orValue({})
    - name: evictionSoftGracePeriod
      expression: |-
        variables.kubelet.?evictionSoftGracePeriod == variables.oldNode.?kubelet.?evictionSoftGracePeriod ? {} :
        variables.kubelet.?evictionSoftGracePeriod.orValue({})
    - name: requests
      expression: |-
        variables.node.?resources.?requests == variables.oldNode.?resources.?requests ? {} :
        variables.node.?resources.?requests.orValue({})

    - name: fewValues
      expression: variables.requirements.map(r, size(r.?values.orValue([]))).filter(n, n > 1).sum() <= 5000
    # The amounts and the durations that are not valid. Each field's rule looks its own up here.
    - name: badExponents
      # +cel: withBadExponent(kubeletAmounts() +
      # +cel: valuesOf(variables.requests))
      expression: |-
        (
          variables.systemReserved.map(k, variables.systemReserved[k]) +
          variables.kubeReserved.map(k, variables.kubeReserved[k]) +
          variables.evictionHard.map(k, variables.evictionHard[k]) +
          variables.evictionSoft.map(k, variables.evictionSoft[k]) +
          variables.requests.map(k, variables.requests[k])
        ).filter(v, type(v) == string).filter(v, !(
          !v.matches('[eE][-+.0-9]') ||
          v.matches('[eE][-+]?0*[0-9]{1,19}$') &&
          uint(v.find('[0-9]+$')) <= (v.matches('-[0-9]+$') ? 9223372036854775808u : 9223372036854775807u)
        ))
    - name: badDurations
      # +cel: valuesOf(variables.evictionSoftGracePeriod).filter(d, !(
      # +cel:   isDuration(d)
      # +cel: ))
      expression: |-
        variables.evictionSoftGracePeriod.map(k, variables.evictionSoftGracePeriod[k]).filter(d, !(
          d.matches('^[-+]?(0|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$') &&
          d.findAll('[0-9.]+[^0-9.]+').map(t,
            double(t.find('[0-9.]+')) * double(int(duration('1' + t.find('[^0-9.]+'))))
          ).sum() < 1e19 &&
          d.findAll('[0-9.]+[^0-9.]+').map(t,
            uint('0' + t.find('^[0-9]*')) * uint(int(duration('1' + t.find('[^0-9.]+')))) +
            uint(int(duration('0' + t.find('[^0-9].*'))))
          ).sum() <= (d.startsWith('-') ? 9223372036854775808u : 9223372036854775807u)
        ))
    - name: signals
      # +cel: evictionSignals()
      expression: |-
        [
          'memory.available', 'nodefs.available', 'nodefs.inodesFree', 'imagefs.available',
          'imagefs.inodesFree', 'pid.available'
        ]
    - name: wellKnownKeys
      # +cel: wellKnownKeys()
      expression: |-
        [
          'karpenter.sh/nodepool', 'karpenter.sh/capacity-type', 'kubernetes.io/arch', 'kubernetes.io/os',
          'topology.kubernetes.io/region', 'topology.kubernetes.io/zone'
        ]
    - name: awsKeys
      # +cel: awsKeys()
      expression: |-
        [
          'karpenter.k8s.aws/instance-accelerator-count',
          'karpenter.k8s.aws/instance-accelerator-manufacturer',
          'karpenter.k8s.aws/instance-accelerator-name',
          'karpenter.k8s.aws/instance-category',
          'karpenter.k8s.aws/instance-cpu',
          'karpenter.k8s.aws/instance-cpu-manufacturer',
          'karpenter.k8s.aws/instance-ebs-bandwidth',
          'karpenter.k8s.aws/instance-encryption-in-transit-supported',
          'karpenter.k8s.aws/instance-family',
          'karpenter.k8s.aws/instance-generation',
          'karpenter.k8s.aws/instance-gpu-count',
          'karpenter.k8s.aws/instance-gpu-manufacturer',
          'karpenter.k8s.aws/instance-gpu-memory',
          'karpenter.k8s.aws/instance-gpu-name',
          'karpenter.k8s.aws/instance-hypervisor',
          'karpenter.k8s.aws/instance-local-nvme',
          'karpenter.k8s.aws/instance-memory',
          'karpenter.k8s.aws/instance-network-bandwidth',
          'karpenter.k8s.aws/instance-size'
        ]

  validations:
    - expression: oldObject != null || object.metadata.name.matches('^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$')
      message: "metadata.name: must be 1 to 63 lowercase letters, digits and hyphens, with a letter first and no hyphen last"
    - expression: |-
        oldObject != null || !has(object.metadata.generateName) ||
        object.metadata.generateName.matches('^[a-z][-a-z0-9]{0,62}$')
      message: "metadata.generateName: must be 1 to 63 lowercase letters, digits and hyphens, with a letter first"

    # Requirements
    - expression: variables.requirements.all(r, r.key.matches('^([^/]{0,253}/)?[^/]{0,63}$'))
      message: "spec.requirements: a key may have at most 63 characters, after an optional prefix of at most 253"
    # +cel: variables.requirements.all(r,
    # +cel:   respectsReservedDomains(r.key, variables.wellKnownKeys) ||
    # +cel:   r.key in deprecatedKeys()
    # +cel: )
    - expression: |-
        variables.requirements.all(r,
          !r.key.matches('^[^/]*(kubernetes[.]io|k8s[.]io|karpenter[.]sh)(/|$)') ||
          r.key.matches('^[^/]*(kops[.]k8s[.]io|node(-restriction)?[.]kubernetes[.]io)(/|$)') ||
          r.key in variables.wellKnownKeys ||
          r.key in [
            'beta.kubernetes.io/arch', 'beta.kubernetes.io/instance-type', 'beta.kubernetes.io/os',
            'failure-domain.beta.kubernetes.io/region', 'failure-domain.beta.kubernetes.io/zone'
          ]
        )
      message: "spec.requirements: a key in a domain of Kubernetes or Karpenter must be a well-known label; use a domain of your own"
    # +cel: variables.requirements.all(r, respectsAWSDomain(r.key, variables.awsKeys))
    - expression: |-
        variables.requirements.all(r, !r.key.matches('^[^/]*karpenter[.]k8s[.]aws(/|$)') || r.key in variables.awsKeys)
      message: "spec.requirements: a key in the domain karpenter.k8s.aws must be a known instance label; check its spelling or use a domain of your own"
    - expression: variables.fewValues
      message: "spec.requirements: requirements with several values may have at most 5000 among them; remove some"
    # Too many values would overrun the cost limit, and are refused above.
    - expression: |-
        (variables.fewValues ? variables.requirements : []).all(r,
          r.?values.orValue([]).all(v, v.matches(r'^([A-Za-z0-9]([-.\w]{0,61}[A-Za-z0-9])?)?$'))
        )
      message: "spec.requirements: a value must be at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"
    - expression: variables.requirements.all(r, r.operator != 'In' || size(r.?values.orValue([])) > 0)
      message: "spec.requirements: the operator In needs at least one value"
    - expression: variables.requirements.all(r, r.operator != 'In' || size(r.?values.orValue([])) >= r.?minValues.orValue(0))
      message: "spec.requirements: the operator In needs at least minValues values; add values or lower minValues"
    - expression: |-
        variables.requirements.filter(r, r.operator in ['Gt', 'Lt']).all(r,
          size(r.?values.orValue([])) == 1 &&
          r.values[0].matches('^0*[0-9]{1,19}$') && uint(r.values[0]) <= 9223372036854775807u
        )
      message: "spec.requirements: the operators Gt and Lt need exactly one value, a whole number from 0 to 9223372036854775807"

    # Taints. Comparing pairs costs the same for any length of key; comparing strings does not.
    - expression: variables.taints.all(t, t.key.matches('^([^/]{0,253}/)?[^/]{0,63}$'))
      message: "spec.taints: a key may have at most 63 characters, after an optional prefix of at most 253"
    - expression: variables.taints.all(t, !has(t.value) || t.value.matches('^([^/]{0,253}/)?[^/]{0,63}$'))
      message: "spec.taints: a value may have at most 63 characters, after an optional prefix of at most 253"
    # +cel: variables.taints.all(t,
    # +cel:   !has(t.timeAdded) ||
    # +cel:   isGoTime(t.timeAdded)
    # +cel: )
    - expression: |-
        variables.taints.all(t,
          !has(t.timeAdded) ||
          t.timeAdded.matches('^[-0-9]{10}T[:0-9]{8}([.,][0-9]+)?(Z|[-+]([01][0-9]|2[0-4]):([0-5][0-9]|60))$')
        )
      message: "spec.taints: timeAdded must be written like 2030-01-02T15:04:05Z, with T and Z in upper case and an offset of at most 24 hours"
    - expression: |-
        [variables.taints.map(t, [t.key, t.effect])].all(pairs, pairs.all(a, pairs.exists_one(b, a == b)))
      message: "spec.taints: two taints have the same key and effect; remove one"
    - expression: variables.startupTaints.all(t, t.key.matches('^([^/]{0,253}/)?[^/]{0,63}$'))
      message: "spec.startupTaints: a key may have at most 63 characters, after an optional prefix of at most 253"
    - expression: variables.startupTaints.all(t, !has(t.value) || t.value.matches('^([^/]{0,253}/)?[^/]{0,63}$'))
      message: "spec.startupTaints: a value may have at most 63 characters, after an optional prefix of at most 253"
    # +cel: variables.startupTaints.all(t,
    # +cel:   !has(t.timeAdded) ||
    # +cel:   isGoTime(t.timeAdded)
    # +cel: )
    - expression: |-
        variables.startupTaints.all(t,
          !has(t.timeAdded) ||
          t.timeAdded.matches('^[-0-9]{10}T[:0-9]{8}([.,][0-9]+)?(Z|[-+]([01][0-9]|2[0-4]):([0-5][0-9]|60))$')
        )
      message: "spec.startupTaints: timeAdded must be written like 2030-01-02T15:04:05Z, with T and Z in upper case and an offset of at most 24 hours"
    - expression: |-
        [variables.startupTaints.map(t, [t.key, t.effect])].all(pairs, pairs.all(a, pairs.exists_one(b, a == b)))
      message: "spec.startupTaints: two taints have the same key and effect; remove one"
    # +cel: !shareKeyAndEffect(variables.node.?taints.orValue([]), variables.node.?startupTaints.orValue([]))
    - expression: |-
        !sets.intersects(
          variables.node.?taints.orValue([]).map(t, [t.?key, t.?effect]),
          variables.node.?startupTaints.orValue([]).map(t, [t.?key, t.?effect])
        )
      message: "spec.startupTaints: a startup taint has the same key and effect as one in taints; remove one"

    # Kubelet
    - expression: |-
        !has(variables.kubelet.imageGCHighThresholdPercent) || !has(variables.kubelet.imageGCLowThresholdPercent) ||
        variables.kubelet.imageGCHighThresholdPercent > variables.kubelet.imageGCLowThresholdPercent
      message: "spec.kubelet.imageGCHighThresholdPercent: must be greater than imageGCLowThresholdPercent"
    - expression: variables.systemReserved.all(k, k in ['cpu', 'memory', 'ephemeral-storage', 'pid'])
      message: "spec.kubelet.systemReserved: a key must be cpu, memory, ephemeral-storage or pid"
    - expression: variables.systemReserved.all(k, !variables.systemReserved[k].startsWith('-'))
      message: "spec.kubelet.systemReserved: an amount may not be negative; remove the minus sign"
    - expression: variables.systemReserved.all(k, !(variables.systemReserved[k] in variables.badExponents))
      message: "spec.kubelet.systemReserved: an exponent must be a whole number that fits in 64 bits, as in 1e3"
    # +cel: valuesOf(variables.systemReserved).all(v,
    # +cel:   keepsItsSign(v)
    # +cel: )
    - expression: |-
        variables.systemReserved.map(k, variables.systemReserved[k]).all(v,
          !v.matches('^[+]?[0-9]+[kMG]?$') ||
          quantity(v).isLessThan(quantity('9223372036854775808')) ||
          quantity(v).isGreaterThan(quantity('18446744073709551615'))
        )
      message: "spec.kubelet.systemReserved: an amount overflows a signed 64-bit integer; keep it below 9223372036854775808"
    - expression: variables.kubeReserved.all(k, k in ['cpu', 'memory', 'ephemeral-storage', 'pid'])
      message: "spec.kubelet.kubeReserved: a key must be cpu, memory, ephemeral-storage or pid"
    - expression: variables.kubeReserved.all(k, !variables.kubeReserved[k].startsWith('-'))
      message: "spec.kubelet.kubeReserved: an amount may not be negative; remove the minus sign"
    - expression: variables.kubeReserved.all(k, !(variables.kubeReserved[k] in variables.badExponents))
      message: "spec.kubelet.kubeReserved: an exponent must be a whole number that fits in 64 bits, as in 1e3"
    # +cel: valuesOf(variables.kubeReserved).all(v,
    # +cel:   keepsItsSign(v)
    # +cel: )
    - expression: |-
        variables.kubeReserved.map(k, variables.kubeReserved[k]).all(v,
          !v.matches('^[+]?[0-9]+[kMG]?$') ||
          quantity(v).isLessThan(quantity('9223372036854775808')) ||
          quantity(v).isGreaterThan(quantity('18446744073709551615'))
        )
      message: "spec.kubelet.kubeReserved: an amount overflows a signed 64-bit integer; keep it below 9223372036854775808"
    - expression: variables.evictionHard.all(k, k in variables.signals)
      message: "spec.kubelet.evictionHard: a key must be memory.available, nodefs.available, nodefs.inodesFree, imagefs.available, imagefs.inodesFree or pid.available"
    - expression: variables.evictionHard.all(k, variables.evictionHard[k] != '')
      message: "spec.kubelet.evictionHard: a threshold may not be empty; give a percentage or an amount, such as 5% or 500Mi"
    - expression: variables.evictionHard.all(k, !(variables.evictionHard[k] in variables.badExponents))
      message: "spec.kubelet.evictionHard: an exponent must be a whole number that fits in 64 bits, as in 1e3"
    - expression: variables.evictionSoft.all(k, k in variables.signals)
      message: "spec.kubelet.evictionSoft: a key must be memory.available, nodefs.available, nodefs.inodesFree, imagefs.available, imagefs.inodesFree or pid.available"
    - expression: variables.evictionSoft.all(k, variables.evictionSoft[k] != '')
      message: "spec.kubelet.evictionSoft: a threshold may not be empty; give a percentage or an amount, such as 5% or 500Mi"
    - expression: variables.evictionSoft.all(k, !(variables.evictionSoft[k] in variables.badExponents))
      message: "spec.kubelet.evictionSoft: an exponent must be a whole number that fits in 64 bits, as in 1e3"
    - expression: variables.evictionSoftGracePeriod.all(k, k in variables.signals)
      message: "spec.kubelet.evictionSoftGracePeriod: a key must be memory.available, nodefs.available, nodefs.inodesFree, imagefs.available, imagefs.inodesFree or pid.available"
    - expression: variables.evictionSoftGracePeriod.all(k, !(variables.evictionSoftGracePeriod[k] in variables.badDurations))
      message: "spec.kubelet.evictionSoftGracePeriod: a grace period must be a duration such as 1m30s, of at most 2562047h47m16.854775807s"
    - expression: variables.kubelet.?evictionSoft.orValue({}).all(k, k in variables.kubelet.?evictionSoftGracePeriod.orValue({}))
      message: "spec.kubelet.evictionSoftGracePeriod: needs an entry for each signal in evictionSoft"
    - expression: variables.kubelet.?evictionSoftGracePeriod.orValue({}).all(k, k in variables.kubelet.?evictionSoft.orValue({}))
      message: "spec.kubelet.evictionSoft: needs an entry for each signal in evictionSoftGracePeriod"

    # Requests
    - expression: variables.requests.all(k, !(variables.requests[k] in variables.badExponents))
      message: "spec.resources.requests: an exponent must be a whole number that fits in 64 bits, as in 1e3"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: nodeclaims.karpenter.sh
spec:
  policyName: nodeclaims.karpenter.sh
  validationActions: [Deny]
