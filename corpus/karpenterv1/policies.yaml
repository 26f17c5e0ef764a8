# Refuses NodePools, NodeOverlays and EC2NodeClasses that the CRDs of Karpenter v1.14.1 accept and its
# controller cannot use. Needs Kubernetes 1.30 or later.
#
# Only a new or changed spec is judged, so finalizers, status and deletion are never held up. The
# rules do not lean on the CRDs' patterns, which the server skips for fields that an update leaves alone.
#
# A variable finds what breaks a rule, so that the message can name it: the index of an item in a list (-1 for
# none), or the keys of a map. The server works out the variables twice, once for the rules and once for their
# messages, within one cost limit for each policy; that is why there are several. The CRDs have few bounds, so
# "excess" names what is too large to check within that limit, and the other rules then look at nothing.

# A NodePool's name, labels, annotations, durations and numbers.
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
    - name: annotations
      expression: variables.spec.?template.?metadata.?annotations.orValue({})
    - name: limits
      expression: variables.spec.?limits.orValue({})
    - name: durations
      expression: |-
        [
          ?variables.node.?expireAfter, ?variables.node.?terminationGracePeriod,
          ?variables.spec.?disruption.?consolidateAfter
        ]
    - name: excess
      expression: |-
        size(variables.labels) > 500 ? 'spec.template.metadata.labels: keep to 500 labels' :
        size(variables.annotations) > 500 ? 'spec.template.metadata.annotations: keep to 500 annotations' :
        size(variables.limits) > 1000 ? 'spec.limits: keep to 1000 limits' :
        variables.limits.exists(k, type(variables.limits[k]) == string && size(variables.limits[k]) > 100) ?
          'spec.limits: keep each amount to 100 characters' :
        variables.durations.exists(d, size(d) > 100) ? 'spec: keep each duration to 100 characters' : ''
    - name: fits
      expression: variables.excess == ''
    - name: namePattern
      expression: |-
        '^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$'
    - name: reservedPattern
      expression: |-
        '^(([^/]*[.])?karpenter[.](sh|k8s[.]aws)/|kubernetes[.]io/hostname$)'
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

    - name: badLabelKeys
      expression: |-
        !variables.fits ? [] : variables.labels.filter(k, !(
          size(k) <= 317 && k.matches('^([^/]{1,253}/)?[^/]{1,63}$') && k.matches(variables.namePattern)
        ))
    - name: reservedLabels
      expression: |-
        !variables.fits ? [] : variables.labels.filter(k,
          size(k) <= 317 && !(k in variables.knownKeys) && k.matches(variables.reservedPattern)
        )
    - name: badLabelValues
      expression: |-
        !variables.fits ? [] : variables.labels.filter(k, ![variables.labels[k]].all(v,
          size(v) <= 63 && v.matches('^([A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*)?$')
        ))
    - name: badAnnotationKeys
      expression: |-
        !variables.fits ? [] : variables.annotations.filter(k, !(
          size(k) <= 317 && k.matches('^([^/]{1,253}/)?[^/]{1,63}$') && k.lowerAscii().matches(variables.namePattern)
        ))
    # duration() crashes on overflow, so the terms are added up here: first roughly, to see that the sum fits an
    # unsigned integer, and then exactly.
    - name: badDurations
      expression: |-
        !variables.fits ? [] : variables.durations.filter(d, !(
          d.matches('^[-+]?(0|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$') &&
          d.findAll('[0-9.]+[^0-9.]+').map(t,
            double(t.find('[0-9.]+')) * double(int(duration('1' + t.find('[^0-9.]+'))))
          ).sum() < 1e19 &&
          d.findAll('[0-9.]+[^0-9.]+').map(t,
            uint('0' + t.find('^[0-9]*')) * uint(int(duration('1' + t.find('[^0-9.]+')))) +
            uint(int(duration('0' + t.find('[^0-9].*'))))
          ).sum() <= (d.startsWith('-') ? 9223372036854775808u : 9223372036854775807u)
        ))
    # isQuantity() would stall on a huge exponent. The decoder trims spaces, but none that JSON escapes.
    - name: badLimits
      expression: |-
        !variables.fits ? [] : variables.limits.filter(k, [variables.limits[k]].exists(a, type(a) == string && !(
          !a.matches(r'[eE][-+]?0*[1-9][0-9]{6}|[\x00-\x1f\x{2028}\x{2029}]') && isQuantity(a.trim())
        )))

  validations:
    - expression: variables.fits
      messageExpression: |-
        '%s; more is too large for the policy to check'.format([variables.excess])
    # A name cannot be changed, so only a new one is judged.
    - expression: oldObject != null || size(object.metadata.?name.orValue('')) <= 63
      message: "metadata.name: must have at most 63 characters, since it becomes a label on each NodeClaim"
    - expression: |-
        [?variables.node.?nodeClassRef.?name].all(name,
          size(name) <= 63 && name.matches('^([A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*)?$')
        )
      message: "spec.template.spec.nodeClassRef.name: becomes a label on each NodeClaim, so must be at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"
    - expression: size(variables.badLabelKeys) == 0
      messageExpression: |-
        ("spec.template.metadata.labels: the key %s must be at most 63 letters, digits, '-', '_' and '.', with a " +
         "letter or digit at each end, after an optional DNS subdomain and '/'")
          .format([strings.quote(variables.badLabelKeys.min())])
    - expression: size(variables.reservedLabels) == 0
      messageExpression: |-
        ('spec.template.metadata.labels: the key %s is reserved, as are kubernetes.io/hostname and all keys under ' +
         'karpenter.sh or karpenter.k8s.aws that Karpenter does not select on; use a domain of your own')
          .format([strings.quote(variables.reservedLabels.min())])
    - expression: size(variables.badLabelValues) == 0
      messageExpression: |-
        ("spec.template.metadata.labels: the value of %s must be at most 63 letters, digits, '-', '_' and '.', " +
         "with a letter or digit at each end")
          .format([strings.quote(variables.badLabelValues.min())])
    - expression: size(variables.badAnnotationKeys) == 0
      messageExpression: |-
        ("spec.template.metadata.annotations: the key %s must be at most 63 letters, digits, '-', '_' and '.', " +
         "with a letter or digit at each end, after an optional DNS subdomain and '/'")
          .format([strings.quote(variables.badAnnotationKeys.min())])
    - expression: |-
        !variables.fits ||
        variables.annotations.map(k, size(bytes(k)) + size(bytes(variables.annotations[k]))).sum() <= 262144
      message: "spec.template.metadata.annotations: must fit on a NodeClaim, which holds 256 KiB of keys and values"
    - expression: |-
        [?variables.node.?expireAfter].all(d, d == 'Never' || !(d in variables.badDurations))
      message: "spec.template.spec.expireAfter: must be Never or a duration such as 1h30m, of at most 2562047h47m16s"
    - expression: |-
        [?variables.node.?terminationGracePeriod].all(d, !(d in variables.badDurations))
      message: "spec.template.spec.terminationGracePeriod: must be a duration such as 1h30m, of at most 2562047h47m16s"
    - expression: |-
        [?variables.spec.?disruption.?consolidateAfter].all(d, d == 'Never' || !(d in variables.badDurations))
      message: "spec.disruption.consolidateAfter: must be Never or a duration such as 1h30m, of at most 2562047h47m16s"
    - expression: size(variables.badLimits) == 0
      messageExpression: |-
        ('spec.limits: the limit for %s must be an amount such as 500Gi or 1e3, with any exponent a whole number ' +
         'of at most six digits')
          .format([strings.quote(variables.badLimits.min())])
    # A schema takes 10.000000001 for an integer, and older servers ignore format int32.
    - expression: |-
        [?variables.spec.?weight].all(n, n >= -2147483648 && n <= 2147483647 && n == int(n))
      message: "spec.weight: must be a whole number that fits in 32 bits, so at most 2147483647"
    - expression: |-
        [?variables.spec.?replicas].all(n, type(n) == int || n > -9.2e18 && n < 9.2e18 && n == int(n))
      message: "spec.replicas: must be a whole number that fits in 64 bits"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: unhook.nodepools.karpenter.sh
spec:
  policyName: unhook.nodepools.karpenter.sh
  validationActions: [Deny]
---
# A NodePool's taints and startup taints.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: unhook.taints.karpenter.sh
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
    - name: node
      expression: object.?spec.?template.?spec.orValue({})
    - name: excess
      expression: |-
        size(variables.node.?taints.orValue([])) > 400 ? 'spec.template.spec.taints: keep to 400 taints' :
        size(variables.node.?startupTaints.orValue([])) > 400 ? 'spec.template.spec.startupTaints: keep to 400 taints' :
        (variables.node.?taints.orValue([]) + variables.node.?startupTaints.orValue([]))
          .exists(t, size(t.?timeAdded.orValue('')) > 100) ?
          'spec.template.spec: keep each timeAdded to 100 characters' : ''
    - name: fits
      expression: variables.excess == ''
    - name: namePattern
      expression: |-
        '^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$'
    - name: timePattern
      expression: |-
        '^[0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|[12][0-9])|(0[13-9]|1[0-2])-30|(0[13578]|1[02])-31)' +
        'T([01]?[0-9]|2[0-3])(:[0-5][0-9]){2}([.,][0-9]+)?(Z|[-+]([01][0-9]|2[0-4]):([0-5][0-9]|60))$'

    - name: taints
      expression: |-
        variables.fits ? variables.node.?taints.orValue([]) : []
    - name: badTaintKey
      expression: |-
        variables.taints.map(t, t.?key.orValue('')).map(k,
          size(k) <= 317 && k.matches('^([^/]{1,253}/)?[^/]{1,63}$') && k.matches(variables.namePattern)
        ).indexOf(false)
    - name: badTaintValue
      expression: |-
        variables.taints.map(t, t.?value.orValue('')).map(v, v == '' ||
          size(v) <= 317 && v.matches('^([^/]{1,253}/)?[^/]{1,63}$') && v.matches(variables.namePattern)
        ).indexOf(false)
    - name: badTaintEffect
      expression: |-
        variables.taints.map(t,
          t.?effect.orValue('') in ['', 'NoSchedule', 'PreferNoSchedule', 'NoExecute']
        ).indexOf(false)
    - name: badTaintTime
      expression: |-
        variables.taints.map(t, [?t.?timeAdded].all(time,
          time.matches(variables.timePattern) && (
            !time.contains('-02-29T') || [int(time.substring(0, 4))].all(y, y % 4 == 0 && y % 100 != 0 || y % 400 == 0)
          )
        )).indexOf(false)
    # Comparing pairs costs the same for any length of key; comparing strings does not.
    - name: taintPairs
      expression: variables.taints.map(t, [t.?key.orValue(''), t.?effect.orValue('')])
    - name: repeatedTaint
      expression: |-
        [variables.taintPairs].map(pairs, pairs.map(a, pairs.exists_one(b, a == b)))[0].lastIndexOf(false)

    - name: startupTaints
      expression: |-
        variables.fits ? variables.node.?startupTaints.orValue([]) : []
    - name: badStartupTaintKey
      expression: |-
        variables.startupTaints.map(t, t.?key.orValue('')).map(k,
          size(k) <= 317 && k.matches('^([^/]{1,253}/)?[^/]{1,63}$') && k.matches(variables.namePattern)
        ).indexOf(false)
    - name: badStartupTaintValue
      expression: |-
        variables.startupTaints.map(t, t.?value.orValue('')).map(v, v == '' ||
          size(v) <= 317 && v.matches('^([^/]{1,253}/)?[^/]{1,63}$') && v.matches(variables.namePattern)
        ).indexOf(false)
    - name: badStartupTaintEffect
      expression: |-
        variables.startupTaints.map(t,
          t.?effect.orValue('') in ['', 'NoSchedule', 'PreferNoSchedule', 'NoExecute']
        ).indexOf(false)
    - name: badStartupTaintTime
      expression: |-
        variables.startupTaints.map(t, [?t.?timeAdded].all(time,
          time.matches(variables.timePattern) && (
            !time.contains('-02-29T') || [int(time.substring(0, 4))].all(y, y % 4 == 0 && y % 100 != 0 || y % 400 == 0)
          )
        )).indexOf(false)
    - name: startupTaintPairs
      expression: variables.startupTaints.map(t, [t.?key.orValue(''), t.?effect.orValue('')])
    - name: repeatedStartupTaint
      expression: |-
        [variables.startupTaintPairs].map(pairs, pairs.map(a, pairs.exists_one(b, a == b)))[0].lastIndexOf(false)
    - name: clashingStartupTaint
      expression: variables.startupTaintPairs.map(pair, pair in variables.taintPairs).indexOf(true)

  validations:
    - expression: variables.fits
      messageExpression: |-
        '%s; more is too large for the policy to check'.format([variables.excess])
    - expression: variables.badTaintKey < 0
      messageExpression: |-
        ("spec.template.spec.taints[%d].key: must be at most 63 letters, digits, '-', '_' and '.', with a letter " +
         "or digit at each end, after an optional DNS subdomain and '/'")
          .format([variables.badTaintKey])
    - expression: variables.badTaintValue < 0
      messageExpression: |-
        ("spec.template.spec.taints[%d].value: must be at most 63 letters, digits, '-', '_' and '.', with a letter" +
         " or digit at each end, after an optional DNS subdomain and '/'")
          .format([variables.badTaintValue])
    - expression: variables.badTaintEffect < 0
      messageExpression: |-
        'spec.template.spec.taints[%d].effect: must be NoSchedule, PreferNoSchedule or NoExecute'
          .format([variables.badTaintEffect])
    - expression: variables.badTaintTime < 0
      messageExpression: |-
        ('spec.template.spec.taints[%d].timeAdded: must be written like 2030-01-02T15:04:05Z, with T and Z in ' +
         'upper case and an offset of at most 24 hours')
          .format([variables.badTaintTime])
    - expression: variables.repeatedTaint < 0
      messageExpression: |-
        'spec.template.spec.taints[%d]: has the same key and effect as an earlier one; remove one of the two'
          .format([variables.repeatedTaint])
    - expression: variables.badStartupTaintKey < 0
      messageExpression: |-
        ("spec.template.spec.startupTaints[%d].key: must be at most 63 letters, digits, '-', '_' and '.', with a " +
         "letter or digit at each end, after an optional DNS subdomain and '/'")
          .format([variables.badStartupTaintKey])
    - expression: variables.badStartupTaintValue < 0
      messageExpression: |-
        ("spec.template.spec.startupTaints[%d].value: must be at most 63 letters, digits, '-', '_' and '.', with a" +
         " letter or digit at each end, after an optional DNS subdomain and '/'")
          .format([variables.badStartupTaintValue])
    - expression: variables.badStartupTaintEffect < 0
      messageExpression: |-
        'spec.template.spec.startupTaints[%d].effect: must be NoSchedule, PreferNoSchedule or NoExecute'
          .format([variables.badStartupTaintEffect])
    - expression: variables.badStartupTaintTime < 0
      messageExpression: |-
        ('spec.template.spec.startupTaints[%d].timeAdded: must be written like 2030-01-02T15:04:05Z, with T and Z ' +
         'in upper case and an offset of at most 24 hours')
          .format([variables.badStartupTaintTime])
    - expression: variables.repeatedStartupTaint < 0
      messageExpression: |-
        ('spec.template.spec.startupTaints[%d]: has the same key and effect as an earlier one; remove one of the ' +
         'two')
          .format([variables.repeatedStartupTaint])
    - expression: variables.clashingStartupTaint < 0
      messageExpression: |-
        ('spec.template.spec.startupTaints[%d]: has the same key and effect as one in taints; remove one of the ' +
         'two')
          .format([variables.clashingStartupTaint])
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: unhook.taints.karpenter.sh
spec:
  policyName: unhook.taints.karpenter.sh
  validationActions: [Deny]
---
# A NodePool's disruption budgets. One that Karpenter cannot read stops all disruption in the pool.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: unhook.budgets.karpenter.sh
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
    - name: written
      expression: object.?spec.?disruption.?budgets.orValue([])
    - name: excess
      expression: |-
        size(variables.written) > 100 ? 'spec.disruption.budgets: keep to 100 budgets' :
        variables.written.map(b, size(b.?schedule.orValue(''))).sum() > 5000 ?
          'spec.disruption.budgets: keep all schedules together to 5000 characters' :
        variables.written.exists(b, size(b.?duration.orValue('')) > 100 || size(b.?nodes.orValue('')) > 100) ?
          'spec.disruption.budgets: keep each duration, and each number of nodes, to 100 characters' : ''
    - name: fits
      expression: variables.excess == ''
    - name: budgets
      expression: |-
        variables.fits ? variables.written : []

    - name: badNodes
      expression: |-
        variables.budgets.map(b, b.?nodes.orValue('')).map(nodes,
          nodes.matches('^[-+]?0*[0-9]{1,18}%$') ||
          nodes.matches('^[-+]?0*[0-9]{1,10}$') && int(nodes) >= -2147483648 && int(nodes) <= 2147483647
        ).indexOf(false)
    # A budget with neither field always applies, and needs no schedule. Any sound one stands in for it.
    - name: schedules
      expression: |-
        variables.budgets.map(b,
          has(b.schedule) || has(b.duration) ? b.?schedule.orValue('').trim() : '@hourly'
        )
    - name: durations
      expression: |-
        variables.budgets.filter(b, has(b.duration)).map(b, b.duration) +
        variables.schedules.filter(s, s.startsWith('@every ')).map(s, s.substring(7))
    # duration() crashes on overflow, so the terms are added up here: first roughly, to see that the sum fits an
    # unsigned integer, and then exactly.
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
    - name: badDuration
      expression: variables.budgets.map(b, has(b.duration) && b.duration in variables.badDurations).indexOf(true)

    # The fields of a schedule: minute, hour, day of the month, month, and day of the week.
    - name: units
      expression: |-
        [0, 1, 2, 3, 4]
    - name: least
      expression: |-
        [0, 0, 1, 1, 0]
    - name: most
      expression: |-
        [59, 23, 31, 12, 6]
    - name: names
      expression: |-
        [
          [], [], [], ['', 'jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'],
          ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat']
        ]
    - name: words
      expression: variables.schedules.map(s, s.findAll(r'[^\s\v\x{85}\p{Z}]+'))
    # Each item of each field as [first, last, step], so mon-fri/2 is [1, 5, 2]. What cannot be read is out of range.
    - name: ranges
      expression: |-
        variables.words.map(words, size(words) != 5 ? [] : variables.units.map(u,
          words[u].findAll('[^,]+').map(item, item.split('/')).map(parts,
            [parts[0].split('-')].map(ends,
              ends[0] in ['*', '?'] ? [variables.least[u], variables.most[u]] :
              size(ends) > 2 ? [-1, -1] :
              [ends[0], size(ends) == 2 ? ends[1] : size(parts) == 1 ? ends[0] : string(variables.most[u])].map(end,
                end.matches('^[+]?0*[0-9]{1,2}$') ? int(end) : variables.names[u].indexOf(end.lowerAscii())
              )
            )[0] + [
              size(parts) == 1 ? 1 :
              size(parts) == 2 && parts[1].matches('^[+]?0*[0-9]{1,19}$') &&
                uint(parts[1].find('[0-9]+')) <= 9223372036854775807u ? int(parts[1]) : 0
            ]
          )
        ))
    - name: readable
      expression: |-
        variables.ranges.map(fields, size(fields) == 5 && variables.units.all(u, fields[u].all(r,
          variables.least[u] <= r[0] && r[0] <= r[1] && r[1] <= variables.most[u] && r[2] > 0
        )))
    - name: badSchedule
      expression: |-
        variables.schedules.map(s,
          s in ['@yearly', '@annually', '@monthly', '@weekly', '@daily', '@midnight', '@hourly'] ||
          s.startsWith('@every ') && !(s.substring(7) in variables.badDurations) ||
          variables.readable[variables.schedules.indexOf(s)]
        ).indexOf(false)
    - name: starPattern
      expression: |-
        '(^|,)[*?][^/,]*(/[+]?0*1)?(,|$)'
    # A day must match both its date and its weekday if either field has a star, and else one of the two.
    - name: idleSchedule
      expression: |-
        variables.schedules.map(s, variables.schedules.indexOf(s)).map(i,
          !variables.readable[i] || [variables.ranges[i]].all(fields,
            size(fields[0]) > 0 && size(fields[1]) > 0 && size(fields[3]) > 0 && (
              size(fields[2]) > 0 && [fields[2].map(r, r[0]).min()].all(day, fields[3].exists(r,
                day <= 29 || (day == 30 ? [1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] : [1, 3, 5, 7, 8, 10, 12])
                  .exists(month, r[0] <= month && month <= r[1] && (month - r[0]) % r[2] == 0)
              )) ?
                size(fields[4]) > 0 || !variables.words[i][2].matches(variables.starPattern) :
                size(fields[4]) > 0 && !variables.words[i][4].matches(variables.starPattern)
            )
          )
        ).indexOf(false)

  validations:
    - expression: variables.fits
      messageExpression: |-
        '%s; more is too large for the policy to check'.format([variables.excess])
    - expression: variables.badNodes < 0
      messageExpression: |-
        'spec.disruption.budgets[%d].nodes: must be a percentage, or a whole number of at most 2147483647'
          .format([variables.badNodes])
    - expression: variables.badDuration < 0
      messageExpression: |-
        'spec.disruption.budgets[%d].duration: must be a duration such as 1h30m, of at most 2562047h47m16s'
          .format([variables.badDuration])
    - expression: variables.badSchedule < 0
      messageExpression: |-
        ('spec.disruption.budgets[%d].schedule: %s must be a word such as @daily, or a minute (0-59), hour (0-23),' +
         ' day (1-31), month (1-12) and weekday (0-6), with no time zone; Karpenter would stop all disruption')
          .format([variables.badSchedule, strings.quote(variables.schedules[variables.badSchedule])])
    - expression: variables.idleSchedule < 0
      messageExpression: |-
        ('spec.disruption.budgets[%d].schedule: %s never comes round, and Karpenter would take that for always; ' +
         'name a time that exists')
          .format([variables.idleSchedule, strings.quote(variables.schedules[variables.idleSchedule])])
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: unhook.budgets.karpenter.sh
spec:
  policyName: unhook.budgets.karpenter.sh
  validationActions: [Deny]
---
# The keys and operators in the requirements of a NodePool or a NodeOverlay.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: unhook.requirements.karpenter.sh
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [karpenter.sh]
        apiVersions: [v1]
        resources: [nodepools]
        operations: [CREATE, UPDATE]
      - apiGroups: [karpenter.sh]
        apiVersions: [v1alpha1]
        resources: [nodeoverlays]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: spec-is-new-or-changed
      expression: oldObject == null || object.?spec != oldObject.?spec
  variables:
    - name: isPool
      expression: request.kind.kind == 'NodePool'
    - name: path
      expression: |-
        variables.isPool ? 'spec.template.spec.requirements' : 'spec.requirements'
    - name: written
      expression: |-
        (variables.isPool ? object.?spec.?template.?spec : object.?spec).?requirements.orValue([])
    - name: knownValues
      expression: |-
        {
          'karpenter.sh/capacity-type': ['on-demand', 'reserved', 'spot'],
          'karpenter.k8s.aws/instance-tenancy': ['dedicated', 'default']
        }
    - name: excess
      expression: |-
        size(variables.written) > 500 ? variables.path + ': keep to 500 requirements' :
        variables.written.filter(r, r.?operator.orValue('') == 'In' && r.?key.orValue('') in variables.knownValues)
          .map(r, size(r.?values.orValue([]))).sum() > 10000 ?
          variables.path + ': keep to 10000 capacity types and tenancies' : ''
    - name: fits
      expression: variables.excess == ''
    - name: requirements
      expression: |-
        variables.fits ? variables.written : []
    - name: namePattern
      expression: |-
        '^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$'
    - name: reservedPattern
      expression: |-
        '^(([^/]*[.])?karpenter[.](sh|k8s[.]aws)/|kubernetes[.]io/hostname$)'
    - name: knownKeys
      expression: |-
        (variables.isPool ? [] : ['karpenter.sh/nodepool']) + ['karpenter.sh/capacity-type'] + [
          'capacity-reservation-id', 'capacity-reservation-interruptible', 'capacity-reservation-type',
          'instance-accelerator-count', 'instance-accelerator-manufacturer', 'instance-accelerator-name',
          'instance-capability-flex', 'instance-category', 'instance-cpu', 'instance-cpu-manufacturer',
          'instance-cpu-sustained-clock-speed-mhz', 'instance-ebs-bandwidth',
          'instance-encryption-in-transit-supported', 'instance-family', 'instance-generation',
          'instance-gpu-count', 'instance-gpu-manufacturer', 'instance-gpu-memory', 'instance-gpu-name',
          'instance-hypervisor', 'instance-local-nvme', 'instance-memory', 'instance-network-bandwidth',
          'instance-size', 'instance-tenancy', 'placement-group-id', 'placement-group-partition'
        ].map(name, 'karpenter.k8s.aws/' + name)

    - name: badKey
      expression: |-
        variables.requirements.map(r, r.?key.orValue('')).map(k,
          size(k) <= 317 && k.matches('^([^/]{1,253}/)?[^/]{1,63}$') && k.matches(variables.namePattern)
        ).indexOf(false)
    - name: reservedKey
      expression: |-
        variables.requirements.map(r, r.?key.orValue('')).map(k,
          size(k) <= 317 && !(k in variables.knownKeys) && k.matches(variables.reservedPattern)
        ).indexOf(true)
    - name: badOperator
      expression: |-
        variables.requirements.map(r,
          r.?operator.orValue('') in ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Gte', 'Lt', 'Lte']
        ).indexOf(false)
    - name: badMinValues
      expression: |-
        variables.requirements.map(r, r.?minValues.orValue(0)).map(n,
          type(n) == int || n > -9.2e18 && n < 9.2e18 && n == int(n)
        ).indexOf(false)
    - name: tooFewValues
      expression: |-
        variables.requirements.map(r, r.?operator.orValue('') != 'In' ||
          size(r.?values.orValue([])) > 0 && size(r.values) >= r.?minValues.orValue(0)
        ).indexOf(false)
    - name: emptyNotIn
      expression: |-
        variables.isPool ? -1 : variables.requirements.map(r,
          r.?operator.orValue('') == 'NotIn' && size(r.?values.orValue([])) == 0
        ).indexOf(true)
    - name: badComparison
      expression: |-
        variables.requirements.map(r, !(r.?operator.orValue('') in ['Gt', 'Gte', 'Lt', 'Lte']) ||
          size(r.?values.orValue([])) == 1 && size(r.values[0]) <= 63 &&
          r.values[0].matches('^0*[0-9]{1,19}$') && uint(r.values[0]) <= 9223372036854775807u
        ).indexOf(false)
    - name: badChoice
      expression: |-
        variables.requirements.map(r,
          r.?operator.orValue('') != 'In' || !(r.?key.orValue('') in variables.knownValues) ||
          [size(r.?values.orValue([]).filter(v, v in variables.knownValues[r.key]))]
            .all(n, n > 0 && n >= r.?minValues.orValue(0))
        ).indexOf(false)

  validations:
    - expression: variables.fits
      messageExpression: |-
        '%s; more is too large for the policy to check'.format([variables.excess])
    - expression: variables.badKey < 0
      messageExpression: |-
        ("%s[%d].key: must be at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end, " +
         "after an optional DNS subdomain and '/'")
          .format([variables.path, variables.badKey])
    - expression: variables.reservedKey < 0
      messageExpression: |-
        ('%s[%d].key: is reserved, as are kubernetes.io/hostname and all keys under karpenter.sh or ' +
         'karpenter.k8s.aws that Karpenter does not select on; use a domain of your own')
          .format([variables.path, variables.reservedKey])
    - expression: variables.badOperator < 0
      messageExpression: |-
        '%s[%d].operator: must be In, NotIn, Exists, DoesNotExist, Gt, Gte, Lt or Lte'
          .format([variables.path, variables.badOperator])
    - expression: variables.badMinValues < 0
      messageExpression: |-
        '%s[%d].minValues: must be a whole number that fits in 64 bits'
          .format([variables.path, variables.badMinValues])
    - expression: variables.tooFewValues < 0
      messageExpression: |-
        '%s[%d]: the operator In needs a value, and no fewer than minValues'
          .format([variables.path, variables.tooFewValues])
    - expression: variables.emptyNotIn < 0
      messageExpression: |-
        '%s[%d]: the operator NotIn needs a value'.format([variables.path, variables.emptyNotIn])
    - expression: variables.badComparison < 0
      messageExpression: |-
        '%s[%d]: a comparison needs one value, a whole number from 0 to 9223372036854775807 with no sign'
          .format([variables.path, variables.badComparison])
    - expression: variables.badChoice < 0
      messageExpression: |-
        ('%s[%d]: needs a value that Karpenter knows, and no fewer than minValues; capacity types are on-demand, ' +
         'reserved and spot, and tenancies are dedicated and default')
          .format([variables.path, variables.badChoice])
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: unhook.requirements.karpenter.sh
spec:
  policyName: unhook.requirements.karpenter.sh
  validationActions: [Deny]
---
# The values in those requirements, which may fill a whole request.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: unhook.requirement-values.karpenter.sh
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [karpenter.sh]
        apiVersions: [v1]
        resources: [nodepools]
        operations: [CREATE, UPDATE]
      - apiGroups: [karpenter.sh]
        apiVersions: [v1alpha1]
        resources: [nodeoverlays]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: spec-is-new-or-changed
      expression: oldObject == null || object.?spec != oldObject.?spec
  variables:
    - name: isPool
      expression: request.kind.kind == 'NodePool'
    - name: path
      expression: |-
        variables.isPool ? 'spec.template.spec.requirements' : 'spec.requirements'
    - name: written
      expression: |-
        (variables.isPool ? object.?spec.?template.?spec : object.?spec).?requirements.orValue([])
    # The policy above refuses a longer list.
    - name: requirements
      expression: |-
        size(variables.written) <= 500 ? variables.written : []
    # A rule for each value would overrun the cost limit. Short patterns over joined values, such as ,a,b, do not.
    - name: joined
      expression: variables.requirements.map(r, ([''] + r.?values.orValue([]) + ['']).join(','))

    - name: badCharacter
      expression: variables.joined.map(text, text.matches(r'[^-.,\w]')).indexOf(true)
    - name: withComma
      expression: variables.requirements.map(r, r.?values.orValue([]).join('').contains(',')).indexOf(true)
    - name: tooLong
      expression: variables.joined.map(text, text.matches(',[^,]{64}')).indexOf(true)
    - name: badStart
      expression: variables.joined.map(text, text.matches(',[-_.]')).indexOf(true)
    - name: badEnd
      expression: variables.joined.map(text, text.matches('[-_.],')).indexOf(true)

  validations:
    - expression: variables.badCharacter < 0
      messageExpression: |-
        "%s[%d].values: a value may have only letters, digits, '-', '_' and '.'"
          .format([variables.path, variables.badCharacter])
    - expression: variables.withComma < 0
      messageExpression: |-
        '%s[%d].values: a value may not have a comma; make each value an item of the list'
          .format([variables.path, variables.withComma])
    - expression: variables.tooLong < 0
      messageExpression: |-
        '%s[%d].values: a value may have at most 63 characters'.format([variables.path, variables.tooLong])
    - expression: variables.badStart < 0
      messageExpression: |-
        '%s[%d].values: a value must start with a letter or digit'.format([variables.path, variables.badStart])
    - expression: variables.badEnd < 0
      messageExpression: |-
        '%s[%d].values: a value must end with a letter or digit'.format([variables.path, variables.badEnd])
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: unhook.requirement-values.karpenter.sh
spec:
  policyName: unhook.requirement-values.karpenter.sh
  validationActions: [Deny]
---
# A NodeOverlay's capacity, price and weight.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: unhook.nodeoverlays.karpenter.sh
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [karpenter.sh]
        apiVersions: [v1alpha1]
        resources: [nodeoverlays]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: spec-is-new-or-changed
      expression: oldObject == null || object.?spec != oldObject.?spec
  variables:
    - name: spec
      expression: object.?spec.orValue({})
    - name: capacity
      expression: variables.spec.?capacity.orValue({})
    - name: priceField
      expression: |-
        has(variables.spec.price) ? 'price' : 'priceAdjustment'
    - name: price
      expression: variables.spec[?variables.priceField].orValue('')
    - name: excess
      expression: |-
        size(variables.capacity) > 1000 ? 'spec.capacity: keep to 1000 resources' :
        variables.capacity.exists(k, type(variables.capacity[k]) == string && size(variables.capacity[k]) > 100) ?
          'spec.capacity: keep each amount to 100 characters' :
        size(variables.price) > 100 ? 'spec.' + variables.priceField + ': keep to 100 characters' : ''
    - name: fits
      expression: variables.excess == ''

    - name: reservedResources
      expression: |-
        [
          'cpu', 'memory', 'ephemeral-storage', 'pods', 'aws.amazon.com/neuron', 'aws.amazon.com/neuroncore',
          'habana.ai/gaudi', 'vpc.amazonaws.com/efa', 'vpc.amazonaws.com/pod-eni'
        ].filter(name, name in variables.capacity)
    # isQuantity() would stall on a huge exponent. The decoder trims spaces, but none that JSON escapes.
    - name: badAmounts
      expression: |-
        !variables.fits ? [] : variables.capacity.filter(k, [variables.capacity[k]].exists(a, type(a) == string && !(
          !a.matches(r'[eE][-+]?0*[1-9][0-9]{6}|[\x00-\x1f\x{2028}\x{2029}]') && isQuantity(a.trim())
        )))
    - name: numberPattern
      expression: |-
        '([0-9]+[.]?[0-9]*|[.][0-9]+)([eE](-[0-9]+|[+]?0*[0-9]{1,2}))?'

  validations:
    - expression: variables.fits
      messageExpression: |-
        '%s; more is too large for the policy to check'.format([variables.excess])
    - expression: size(variables.reservedResources) == 0
      messageExpression: |-
        'spec.capacity: Karpenter works out %s itself, and would ignore the whole overlay; remove it'
          .format([strings.quote(variables.reservedResources.min())])
    - expression: size(variables.badAmounts) == 0
      messageExpression: |-
        ('spec.capacity: the capacity of %s must be an amount such as 500Gi or 1e3, with any exponent a whole ' +
         'number of at most six digits')
          .format([strings.quote(variables.badAmounts.min())])
    - expression: |-
        !variables.fits ||
        variables.price.matches('^(' + variables.numberPattern + '|[-+]' + variables.numberPattern + '%?)?$')
      messageExpression: |-
        'spec.%s: %s must be a number such as 1.5, or a change such as -0.2 or +10%%; Karpenter would panic'
          .format([variables.priceField, strings.quote(variables.price)])
    # A schema takes 10.000000001 for an integer, and older servers ignore format int32.
    - expression: |-
        [?variables.spec.?weight].all(n, n >= -2147483648 && n <= 2147483647 && n == int(n))
      message: "spec.weight: must be a whole number that fits in 32 bits, so at most 2147483647"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: unhook.nodeoverlays.karpenter.sh
spec:
  policyName: unhook.nodeoverlays.karpenter.sh
  validationActions: [Deny]
---
# An EC2NodeClass.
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
    - name: kubeReserved
      expression: variables.kubelet.?kubeReserved.orValue({})
    - name: systemReserved
      expression: variables.kubelet.?systemReserved.orValue({})
    - name: evictionHard
      expression: variables.kubelet.?evictionHard.orValue({})
    - name: excess
      expression: |-
        ['amiSelectorTerms', 'blockDeviceMappings', 'networkInterfaces']
          .filter(name, size(variables.spec[?name].orValue([])) > 1000)
          .map(name, 'spec.' + name + ': keep to 1000 items')[?0].or(
        ['evictionHard', 'evictionSoftGracePeriod', 'kubeReserved', 'systemReserved']
          .filter(name, [variables.kubelet[?name].orValue({})]
            .exists(m, size(m) > 100 || m.exists(k, size(m[k]) > 100)))
          .map(name, 'spec.kubelet.' + name + ': keep to 100 entries of 100 characters')[?0]
        ).orValue(
          variables.spec.?blockDeviceMappings.orValue([])
            .exists(d, size(string(d.?ebs.?volumeSize.orValue(''))) > 100) ?
            'spec.blockDeviceMappings: keep each volumeSize to 100 characters' : ''
        )
    - name: fits
      expression: variables.excess == ''
    - name: interfaces
      expression: |-
        variables.fits ? variables.spec.?networkInterfaces.orValue([]) : []
    - name: devices
      expression: |-
        variables.fits ? variables.spec.?blockDeviceMappings.orValue([]) : []
    - name: aliases
      expression: |-
        variables.fits ? variables.spec.?amiSelectorTerms.orValue([]).map(t, t.?alias.orValue('')) : []

    # Karpenter reads only the first alias.
    - name: aliasAt
      expression: variables.aliases.map(alias, alias == '').indexOf(false)
    - name: alias
      expression: |-
        variables.aliasAt < 0 ? [] : variables.aliases[variables.aliasAt].split('@', 3)

    - name: durations
      expression: |-
        variables.fits ? variables.gracePeriods.map(k, variables.gracePeriods[k]) : []
    # duration() crashes on overflow, so the terms are added up here: first roughly, to see that the sum fits an
    # unsigned integer, and then exactly.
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
    - name: badGracePeriods
      expression: |-
        !variables.fits ? [] : variables.gracePeriods.filter(k, variables.gracePeriods[k] in variables.badDurations)
    # isQuantity() would stall on one.
    - name: hugeExponent
      expression: |-
        '[eE][-+]?0*[1-9][0-9]{6}'
    - name: badKubeReserved
      expression: |-
        !variables.fits ? [] : variables.kubeReserved.filter(k,
          variables.kubeReserved[k].matches(variables.hugeExponent) || !isQuantity(variables.kubeReserved[k])
        )
    - name: badSystemReserved
      expression: |-
        !variables.fits ? [] : variables.systemReserved.filter(k,
          variables.systemReserved[k].matches(variables.hugeExponent) || !isQuantity(variables.systemReserved[k])
        )
    # Karpenter reads these two, and hands the others to the kubelet as they are.
    - name: badThresholds
      expression: |-
        !variables.fits ? [] : ['memory.available', 'nodefs.available'].filter(k,
          k in variables.evictionHard && ![variables.evictionHard[k]].all(v,
            v.matches('^%*[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE](-[0-9]+|[+]?0*[0-9]{1,2}))?%+$') ||
            !v.matches(variables.hugeExponent) && isQuantity(v)
          )
        )

    - name: noVolume
      expression: variables.devices.map(d, has(d.ebs)).indexOf(false)
    # A unit alone is read as zero. The decoder trims spaces, but none that JSON escapes.
    - name: badVolumeSize
      expression: |-
        variables.devices.map(d, [?d.?ebs.?volumeSize].all(a, type(a) != string ? a > 0 :
          a.trim().matches('^[+]?[0-9.]*[1-9]') &&
          !a.matches(r'[eE][-+]?0*[1-9][0-9]{6}|[\x00-\x1f\x{2028}\x{2029}]') && isQuantity(a.trim())
        )).indexOf(false)
    - name: family
      expression: |-
        has(variables.spec.amiFamily) ? variables.spec.amiFamily :
        variables.aliasAt < 0 ? 'Custom' :
        {
          'bottlerocket': 'Bottlerocket',
          'windows2019': 'Windows2019', 'windows2022': 'Windows2022', 'windows2025': 'Windows2025'
        }[?variables.alias[0]].orValue('AL2')
    - name: podDevice
      expression: |-
        variables.family == 'Bottlerocket' ? '/dev/xvdb' :
        variables.family in ['Windows2019', 'Windows2022', 'Windows2025'] ? '/dev/sda1' : '/dev/xvda'
    # Unless a root volume has a size, Karpenter reads the names in turn until it finds the device that holds the
    # pods.
    - name: searchEnd
      expression: |-
        variables.family == 'Custom' ||
        variables.devices.filter(d, d.?rootVolume.orValue(false))[?0].?ebs.?volumeSize.hasValue() ? -1 :
        variables.devices.map(d, !has(d.deviceName) || d.deviceName == variables.podDevice).indexOf(true)

    # A schema takes 10.000000001 for an integer, and older servers ignore format int32.
    - name: badNetworkCardIndex
      expression: |-
        variables.interfaces.map(i,
          [?i.?networkCardIndex].all(n, n >= -2147483648 && n <= 2147483647 && n == int(n))
        ).indexOf(false)
    - name: badDeviceIndex
      expression: |-
        variables.interfaces.map(i,
          [?i.?deviceIndex].all(n, n >= -2147483648 && n <= 2147483647 && n == int(n))
        ).indexOf(false)
    - name: badVolumeInitializationRate
      expression: |-
        variables.devices.map(d,
          [?d.?ebs.?volumeInitializationRate].all(n, n >= -2147483648 && n <= 2147483647 && n == int(n))
        ).indexOf(false)
    - name: badIops
      expression: |-
        variables.devices.map(d,
          [?d.?ebs.?iops].all(n, type(n) == int || n > -9.2e18 && n < 9.2e18 && n == int(n))
        ).indexOf(false)
    - name: badThroughput
      expression: |-
        variables.devices.map(d,
          [?d.?ebs.?throughput].all(n, type(n) == int || n > -9.2e18 && n < 9.2e18 && n == int(n))
        ).indexOf(false)

  validations:
    - expression: variables.fits
      messageExpression: |-
        '%s; more is too large for the policy to check'.format([variables.excess])
    # A name cannot be changed, so only a new one is judged.
    - expression: oldObject != null || size(object.metadata.?name.orValue('')) <= 63
      message: "metadata.name: must have at most 63 characters, since it becomes a label on each NodeClaim"
    - expression: has(object.spec)
      message: "spec: is needed, since a node class without one can launch nothing"
    - expression: |-
        variables.aliasAt < 0 || size(variables.alias) == 2 &&
        variables.alias[0] in ['al2', 'al2023', 'bottlerocket', 'windows2019', 'windows2022', 'windows2025']
      messageExpression: |-
        ('spec.amiSelectorTerms[%d].alias: must be a known family, one @ and a version, such as al2023@latest; ' +
         'Karpenter would exit')
          .format([variables.aliasAt])
    - expression: size(variables.badGracePeriods) == 0
      messageExpression: |-
        ('spec.kubelet.evictionSoftGracePeriod: the grace period of %s must be a duration such as 1h30m, of at ' +
         'most 2562047h47m16s')
          .format([strings.quote(variables.badGracePeriods.min())])
    - expression: size(variables.badKubeReserved) == 0
      messageExpression: |-
        ('spec.kubelet.kubeReserved: %s must be an amount such as 500Gi or 1e3, with any exponent a whole number ' +
         'of at most six digits')
          .format([strings.quote(variables.badKubeReserved.min())])
    - expression: size(variables.badSystemReserved) == 0
      messageExpression: |-
        ('spec.kubelet.systemReserved: %s must be an amount such as 500Gi or 1e3, with any exponent a whole number' +
         ' of at most six digits')
          .format([strings.quote(variables.badSystemReserved.min())])
    - expression: size(variables.badThresholds) == 0
      messageExpression: |-
        ('spec.kubelet.evictionHard: %s must be a percentage, or an amount such as 500Gi or 1e3, with any exponent' +
         ' a whole number of at most six digits')
          .format([strings.quote(variables.badThresholds.min())])
    - expression: variables.noVolume < 0
      messageExpression: |-
        'spec.blockDeviceMappings[%d].ebs: is needed; Karpenter would panic'.format([variables.noVolume])
    - expression: variables.badVolumeSize < 0
      messageExpression: |-
        ('spec.blockDeviceMappings[%d].ebs.volumeSize: must be more than zero, and an amount such as 500Gi or 1e3,' +
         ' with any exponent a whole number of at most six digits')
          .format([variables.badVolumeSize])
    - expression: variables.searchEnd < 0 || has(variables.devices[variables.searchEnd].deviceName)
      messageExpression: |-
        'spec.blockDeviceMappings[%d].deviceName: is needed; Karpenter would panic'.format([variables.searchEnd])
    - expression: variables.badNetworkCardIndex < 0
      messageExpression: |-
        ('spec.networkInterfaces[%d].networkCardIndex: must be a whole number that fits in 32 bits, so at most ' +
         '2147483647')
          .format([variables.badNetworkCardIndex])
    - expression: variables.badDeviceIndex < 0
      messageExpression: |-
        ('spec.networkInterfaces[%d].deviceIndex: must be a whole number that fits in 32 bits, so at most ' +
         '2147483647')
          .format([variables.badDeviceIndex])
    - expression: variables.badVolumeInitializationRate < 0
      messageExpression: |-
        ('spec.blockDeviceMappings[%d].ebs.volumeInitializationRate: must be a whole number that fits in 32 bits, ' +
         'so at most 2147483647')
          .format([variables.badVolumeInitializationRate])
    - expression: variables.badIops < 0
      messageExpression: |-
        'spec.blockDeviceMappings[%d].ebs.iops: must be a whole number that fits in 64 bits'
          .format([variables.badIops])
    - expression: variables.badThroughput < 0
      messageExpression: |-
        'spec.blockDeviceMappings[%d].ebs.throughput: must be a whole number that fits in 64 bits'
          .format([variables.badThroughput])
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
        [?variables.spec.?connectionTracking.?tcpEstablishedTimeout].all(n,
          n >= -2147483648 && n <= 2147483647 && n == int(n)
        )
      message: "spec.connectionTracking.tcpEstablishedTimeout: must be a whole number that fits in 32 bits, so at most 2147483647"
    - expression: |-
        [?variables.spec.?connectionTracking.?udpStreamTimeout].all(n,
          n >= -2147483648 && n <= 2147483647 && n == int(n)
        )
      message: "spec.connectionTracking.udpStreamTimeout: must be a whole number that fits in 32 bits, so at most 2147483647"
    - expression: |-
        [?variables.spec.?connectionTracking.?udpTimeout].all(n, n >= -2147483648 && n <= 2147483647 && n == int(n))
      message: "spec.connectionTracking.udpTimeout: must be a whole number that fits in 32 bits, so at most 2147483647"
    - expression: |-
        [?variables.spec.?metadataOptions.?httpPutResponseHopLimit].all(n,
          type(n) == int || n > -9.2e18 && n < 9.2e18 && n == int(n)
        )
      message: "spec.metadataOptions.httpPutResponseHopLimit: must be a whole number that fits in 64 bits"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: unhook.ec2nodeclasses.karpenter.k8s.aws
spec:
  policyName: unhook.ec2nodeclasses.karpenter.k8s.aws
  validationActions: [Deny]
