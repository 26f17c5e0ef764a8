# hack/gencel writes the expression beneath each +cel: comment, from the functions in apis/cel.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ec2nodeclasses.karpenter.k8s.aws
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [karpenter.k8s.aws]
        apiVersions: [v1beta1]
        resources: [ec2nodeclasses]
        operations: [CREATE, UPDATE]
        scope: Cluster
  # A policy does not ratchet by itself. As in the CRD, a rule is skipped when
  # an update leaves its field as it was stored.
  matchConditions:
    - name: spec-is-new-or-changed
      expression: oldObject == null || object.?spec != oldObject.?spec
  variables:
    - name: spec
      expression: object.?spec.orValue({})
    # On a create oldObject is null, which has no fields.
    - name: oldSpec
      expression: oldObject.?spec.orValue({})
    # The fields of the spec that this request adds or changes.
    - name: changed
      expression: variables.spec.filter(name, !(name in variables.oldSpec) || variables.spec[name] != variables.oldSpec[name])
    # Each of these is empty unless its field is among them.
    - name: amis
      expression: "'amiSelectorTerms' in variables.changed ? object.spec.amiSelectorTerms : []"
    - name: subnets
      expression: "'subnetSelectorTerms' in variables.changed ? object.spec.subnetSelectorTerms : []"
    - name: groups
      expression: "'securityGroupSelectorTerms' in variables.changed ? object.spec.securityGroupSelectorTerms : []"
    - name: mappings
      expression: "'blockDeviceMappings' in variables.changed ? object.spec.blockDeviceMappings : []"
    - name: tags
      expression: "'tags' in variables.changed ? object.spec.tags : {}"
  validations:
    # The object
    - expression: oldObject != null || object.metadata.name.matches('^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$')
      message: "metadata.name: must be 1 to 63 lowercase letters, digits and hyphens, with a letter first and no hyphen last"
    - expression: oldObject != null || !has(object.metadata.generateName) || object.metadata.generateName.matches('^[a-z][-a-z0-9]{0,62}$')
      message: "metadata.generateName: must be 1 to 63 lowercase letters, digits and hyphens, with a letter first"
    - expression: has(object.spec)
      message: "spec: add a spec with an AMI family, subnets, security groups, and a role or an instance profile"

    # Role and instance profile
    - expression: "!has(object.spec) || has(object.spec.role) != has(object.spec.instanceProfile)"
      message: "spec: set exactly one of role and instanceProfile"
    - expression: "!('role' in variables.changed) || object.spec.role != ''"
      message: "spec.role: must not be empty; give a name or leave the field out"
    - expression: "!('instanceProfile' in variables.changed) || object.spec.instanceProfile != ''"
      message: "spec.instanceProfile: must not be empty; give a name or leave the field out"
    - expression: >-
        !has(oldObject.spec) || !has(object.spec) ||
        object.spec.?role.orValue('') == oldObject.spec.?role.orValue('')
      message: "spec.role: cannot be changed, added or removed; create another EC2NodeClass instead"

    # Images
    - expression: variables.spec.?amiFamily.orValue('') != 'Custom' || size(object.spec.?amiSelectorTerms.orValue([])) > 0
      message: "spec.amiSelectorTerms: the Custom family has no default image; add a term that selects one"
    - expression: "!('amiSelectorTerms' in variables.changed) || size(variables.amis) > 0"
      message: "spec.amiSelectorTerms: must not be empty; add a term or leave the list out"
    - expression: variables.amis.all(t, has(t.id) || t.?name.orValue('') != '' || size(t.?tags.orValue({})) > 0)
      message: "spec.amiSelectorTerms: a term selects nothing; give it an id, a name or tags"
    - expression: >-
        variables.amis.all(t, !has(t.id) ||
        t.?name.orValue('') == '' && t.?owner.orValue('') == '' && size(t.?tags.orValue({})) == 0)
      message: "spec.amiSelectorTerms: id cannot be combined with name, owner or tags; put them in separate terms"
    - expression: variables.amis.all(t, t.?tags.orValue({}).all(key, key != '' && t.tags[key] != ''))
      message: "spec.amiSelectorTerms: a tag needs a key and a value; use * to match any value"
    # +cel: notEveryAMITermHasAnEmptyField(variables.amis)
    - expression: |-
        size(variables.amis) == 0 ||
        !variables.amis.all(t,
          has(t.id) &&
          (has(t.name) && t.name == '' || has(t.owner) && t.owner == '' || has(t.tags) && size(t.tags) == 0)
        )
      message: "spec.amiSelectorTerms: every term has an empty field; remove the empty fields"

    # Subnets
    - expression: "!('subnetSelectorTerms' in variables.changed) || size(variables.subnets) > 0"
      message: "spec.subnetSelectorTerms: add at least one term"
    - expression: variables.subnets.all(t, has(t.id) || size(t.?tags.orValue({})) > 0)
      message: "spec.subnetSelectorTerms: a term selects nothing; give it an id or tags"
    - expression: variables.subnets.all(t, !has(t.id) || size(t.?tags.orValue({})) == 0)
      message: "spec.subnetSelectorTerms: id cannot be combined with tags; put them in separate terms"
    - expression: variables.subnets.all(t, t.?tags.orValue({}).all(key, key != '' && t.tags[key] != ''))
      message: "spec.subnetSelectorTerms: a tag needs a key and a value; use * to match any value"
    - expression: size(variables.subnets) == 0 || !variables.subnets.all(t, has(t.id) && has(t.tags) && size(t.tags) == 0)
      message: "spec.subnetSelectorTerms: every term has an empty field; remove the empty fields"

    # Security groups
    - expression: "!('securityGroupSelectorTerms' in variables.changed) || size(variables.groups) > 0"
      message: "spec.securityGroupSelectorTerms: add at least one term"
    - expression: variables.groups.all(t, has(t.id) || t.?name.orValue('') != '' || size(t.?tags.orValue({})) > 0)
      message: "spec.securityGroupSelectorTerms: a term selects nothing; give it an id, a name or tags"
    - expression: >-
        variables.groups.all(t,
        size([has(t.id), t.?name.orValue('') != '', size(t.?tags.orValue({})) > 0].filter(given, given)) <= 1)
      message: "spec.securityGroupSelectorTerms: id, name and tags cannot be combined; put them in separate terms"
    - expression: variables.groups.all(t, t.?tags.orValue({}).all(key, key != '' && t.tags[key] != ''))
      message: "spec.securityGroupSelectorTerms: a tag needs a key and a value; use * to match any value"
    # +cel: notEveryGroupTermHasAnEmptyField(variables.groups)
    - expression: |-
        size(variables.groups) == 0 ||
        !variables.groups.all(t, has(t.id) && (has(t.name) && t.name == '' || has(t.tags) && size(t.tags) == 0)) &&
        !variables.groups.all(t, has(t.name) && (t.name == '' || has(t.tags) && size(t.tags) == 0))
      message: "spec.securityGroupSelectorTerms: every term has an empty field; remove the empty fields"

    # Tags
    - expression: "!('' in variables.tags)"
      message: "spec.tags: a key must not be empty; name the tag or remove it"
    # +cel: !hasKarpenterTag(variables.tags)
    - expression: |-
        ![
          'karpenter.sh/nodepool', 'karpenter.sh/nodeclaim', 'karpenter.sh/managed-by',
          'karpenter.k8s.aws/ec2nodeclass'
        ].exists(key, key in variables.tags)
      message: "spec.tags: Karpenter sets karpenter.sh/nodepool, karpenter.sh/nodeclaim, karpenter.sh/managed-by and karpenter.k8s.aws/ec2nodeclass itself; remove them"
    - expression: "!variables.tags.exists(key, key.startsWith('kubernetes.io/cluster'))"
      message: "spec.tags: keys that begin with kubernetes.io/cluster are reserved; remove them"

    # Volumes
    - expression: size(variables.mappings.filter(m, m.?rootVolume.orValue(false))) <= 1
      message: "spec.blockDeviceMappings: only one mapping may be the root volume; unset rootVolume on the others"
    - expression: variables.mappings.all(m, has(m.deviceName))
      message: "spec.blockDeviceMappings: give each mapping a deviceName, such as /dev/xvda"
    - expression: variables.mappings.all(m, has(m.ebs))
      message: "spec.blockDeviceMappings: give each mapping an ebs volume"
    - expression: variables.mappings.all(m, !has(m.ebs) || has(m.ebs.volumeSize) || has(m.ebs.snapshotID))
      message: "spec.blockDeviceMappings: give each volume a volumeSize or a snapshotID"
    - expression: variables.mappings.all(m, !(m.?ebs.?volumeSize.orValue('') in ['T', 'Ti']))
      message: "spec.blockDeviceMappings: a volumeSize needs a number before its unit, such as 1Ti"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: ec2nodeclasses.karpenter.k8s.aws
spec:
  policyName: ec2nodeclasses.karpenter.k8s.aws
  validationActions: [Deny]
