cases: [nodepool, nodeoverlay, ec2nodeclass]
compare: errors

targets:
  - name: baseline
    manifests:
      - &released {command: [go, run, ./cmd/baseline, crds]}
      - baseline/registration.yaml
    webhook:
      command: [go, run, ./cmd/baseline, serve, $(PORT), $(CERT_DIR)]
  - name: released
    manifests: [*released]
  - name: policies
    manifests: [*released, policies.yaml]

gaps:
  # What the released CRDs store and the controller cannot decode.
  - &undecodable
    target: released
    kind: verdict
    only: missing
    field: spec.kubelet.evictionSoftGracePeriod
    message: cannot decode
    reason: The CRD takes any string for a grace period, and the controller needs a Go duration.
  - &overflow
    <<: *undecodable
    field: spec.template.spec
    message: invalid duration
    reason: The pattern allows any number of digits, and a Go duration holds about 292 years.
  - {<<: *overflow, field: spec.disruption}
  - &pointInExponent
    <<: *undecodable
    field: spec.limits
    reason: The pattern allows a point in an exponent, and the decoder does not.
  - {<<: *pointInExponent, field: spec.capacity}
  - <<: *undecodable
    field: spec
    message: exponent of over six digits
    reason: The pattern allows an exponent of any size, which the decoder refuses, misreads or stalls on.
  - <<: *undecodable
    field: spec.template.spec
    message: parsing time
    reason: The format date-time is looser than the decoder of a taint's timeAdded.
  - <<: *undecodable
    field: spec
    message: cannot unmarshal number
    kubernetes: "<1.36"
    reason: These servers ignore format int32, and take a number for an integer when it is close enough to one.

  # What the released CRDs store and the controller's validation refuses.
  - &unusable
    target: released
    kind: verdict
    only: missing
    field: spec.template.metadata.labels
    message: invalid key
    reason: The CRD does not check the syntax or length of a label's key.
  - <<: *unusable
    field: spec.template
    message: label karpenter.k8s.aws/ec2nodeclass is
    reason: The CRD allows this key in labels and requirements, and the controller reserves it.
  - <<: *unusable
    field: spec.template.spec.requirements
    message: part must be no more than
    reason: The CRD bounds the whole length of a key, and not its prefix and name.
  - <<: *unusable
    field: spec.template.spec.requirements
    message: " for key "
    reason: The CRD's length and pattern for values are on the list, where they do nothing.
  - <<: *unusable
    field: spec.template.spec.requirements
    message: valid values
    reason: The CRD does not know the capacity types or the tenancies.
  - <<: *unusable
    field: spec.template.spec
    message: duplicate taint
    reason: The CRD has no rule against two taints with one key and effect.
  - &longTaint
    <<: *unusable
    field: spec.template.spec.taints
    message: part must be no more than
    reason: The CRD does not bound the key or value of a taint.
  - {<<: *longTaint, field: spec.template.spec.startupTaints}
  - <<: *unusable
    field: spec.requirements
    message: Karpenter will not use the overlay
    reason: The CRD checks an overlay's requirements no better than a pool's.
  - <<: *unusable
    field: spec.capacity
    message: Karpenter will not use the overlay
    reason: The CRD does not know the resources that the AWS provider reserves.

  # What the released CRDs store, and stops the controller later.
  - &stops
    target: released
    kind: verdict
    only: missing
    field: spec.disruption.budgets[*].schedule
    message: Karpenter would stop all disruption
    reason: The pattern only counts the fields of a schedule, and roughly.
  - <<: *stops
    message: never comes round
    reason: The CRD does not know the calendar.
  - <<: *stops
    field: spec.disruption.budgets[*].nodes
    message: Karpenter would
    reason: The pattern allows any number of digits, and the controller keeps 32 bits.
  - &notALabel
    <<: *stops
    field: metadata.name
    message: no NodeClaim could have it as a label
    reason: The CRDs allow names that a label cannot hold.
  - {<<: *notALabel, field: spec.template.spec.nodeClassRef.name}
  - <<: *stops
    field: spec.template.metadata.annotations
    message: no NodeClaim could have them
    reason: The CRD does not check the annotations of the template.
  - <<: *stops
    field: spec.amiSelectorTerms[*].alias
    message: Karpenter would exit
    reason: The CRD's rules allow a second @ in an alias.
  - <<: *stops
    field: spec.kubelet
    message: Karpenter would panic
    reason: The patterns allow a point in an exponent, and an empty threshold.
  - <<: *stops
    field: spec.blockDeviceMappings
    message: Karpenter would panic
    reason: The CRD requires neither the name nor the volume of a block device.
  - <<: *stops
    field: spec.blockDeviceMappings[*].ebs.volumeSize
    message: a volume with no room
    reason: The pattern takes T and Ti with no number.
  - <<: *stops
    field: spec
    message: a node class with no spec
    reason: The CRD does not require a spec, and without one none of its rules runs.
  - &hugePrice
    <<: *stops
    field: spec.price
    message: Karpenter would panic
    reason: The pattern allows any number of digits, and a float holds 309.
  - {<<: *hugePrice, field: spec.priceAdjustment}

  # What an earlier CRD stored.
  - &ratcheted
    target: released
    kind: verdict
    only: missing
    legacy: true
    field: spec
    message: Karpenter cannot decode it
    reason: The server forgives a field that an update leaves alone, and the controller does not.
  - {<<: *ratcheted, message: Karpenter will not use the pool}

  # What the policies cannot follow.
  - target: policies
    kind: verdict
    only: extra
    field: spec
    message: too large for the policy to check
    reason: CEL has a cost limit and the CRDs have few bounds, so the policies refuse what they could not finish checking.

  # Rules of the released CRDs that crash. Every target has them, and a crash refuses the object.
  - &noValues
    target: baseline
    kind: crash
    field: spec.template.spec.requirements
    message: "no such key: values evaluating rule"
    reason: The CRD's rules read the values of a requirement that has none.
  - {<<: *noValues, target: released}
  - {<<: *noValues, target: policies}
  - {<<: *noValues, field: spec.requirements}
  - {<<: *noValues, field: spec.requirements, target: released}
  - {<<: *noValues, field: spec.requirements, target: policies}
  - &noNumber
    target: baseline
    kind: crash
    field: spec.template.spec.requirements
    message: to 'int' evaluating rule
    reason: The CRD's rule converts a comparison's value before it knows that it is a number.
  - {<<: *noNumber, target: released}
  - {<<: *noNumber, target: policies}
  - {<<: *noNumber, field: spec.requirements}
  - {<<: *noNumber, field: spec.requirements, target: released}
  - {<<: *noNumber, field: spec.requirements, target: policies}
  - &noPartner
    target: baseline
    kind: crash
    field: spec.kubelet
    message: "no such key: evictionSoft"
    reason: The CRD's rules pair soft thresholds with grace periods when one of the two maps is absent.
  - {<<: *noPartner, target: released}
  - {<<: *noPartner, target: policies}
  - &noVersion
    target: baseline
    kind: crash
    field: spec.amiSelectorTerms[*].alias
    message: "index out of bounds: 1 evaluating rule"
    reason: The CRD's rule reads the version of a Windows alias that has none.
  - {<<: *noVersion, target: released}
  - {<<: *noVersion, target: policies}
  - &wholeFloat
    target: baseline
    kind: crash
    field: spec
    message: expected int, got float64 evaluating rule
    reason: The schema takes 80.0 for an integer, and a CRD's rule cannot read it.
  - {<<: *wholeFloat, target: released}
  - {<<: *wholeFloat, target: policies}
