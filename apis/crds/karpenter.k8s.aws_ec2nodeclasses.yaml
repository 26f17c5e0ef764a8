---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: ec2nodeclasses.karpenter.k8s.aws
spec:
  group: karpenter.k8s.aws
  names:
    categories:
    - karpenter
    kind: EC2NodeClass
    listKind: EC2NodeClassList
    plural: ec2nodeclasses
    shortNames:
    - ec2nc
    - ec2ncs
    singular: ec2nodeclass
  scope: Cluster
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: 'EC2NodeClass describes the AWS side of a node: its image, network,
          identity and disks.'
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
            description: Spec is what nodes of this class are launched with. It is
              required.
            properties:
              amiFamily:
                description: AMIFamily decides the default image and how user data
                  is written.
                enum:
                - AL2
                - AL2023
                - Bottlerocket
                - Ubuntu
                - Custom
                - Windows2019
                - Windows2022
                type: string
              amiSelectorTerms:
                description: AMISelectorTerms choose images in place of the family's
                  default. An image may match any term.
                items:
                  description: AMISelectorTerm selects images by ID, or by name, tags
                    or both, optionally of one owner.
                  properties:
                    id:
                      description: ID is the ID of one image.
                      pattern: ami-[a-z0-9]
                      type: string
                    name:
                      description: Name is the name of the image, in which * matches
                        any text.
                      type: string
                    owner:
                      description: Owner is the account ID or alias that owns the
                        image.
                      type: string
                    tags:
                      additionalProperties:
                        type: string
                      description: Tags are the tags that an image must have.
                      maxProperties: 20
                      type: object
                      x-kubernetes-validations:
                      - message: a tag needs a key and a value; use * to match any
                          value
                        rule: self.all(key, key != '' && self[key] != '')
                  type: object
                  x-kubernetes-validations:
                  - message: a term selects nothing; give it an id, a name or tags
                    reason: FieldValueRequired
                    rule: has(self.id) || self.?name.orValue('') != '' || size(self.?tags.orValue({}))
                      > 0
                  - message: id cannot be combined with name, owner or tags; put them
                      in separate terms
                    rule: '!has(self.id) || self.?name.orValue('''') == '''' && self.?owner.orValue('''')
                      == '''' && size(self.?tags.orValue({})) == 0'
                maxItems: 30
                type: array
                x-kubernetes-validations:
                - message: must not be empty; add a term or leave the list out
                  rule: size(self) > 0
                - message: every term has an empty field; remove the empty fields
                  rule: size(self) == 0 || !self.all(t, has(t.id) && (has(t.name)
                    && t.name == '' || has(t.owner) && t.owner == '' || has(t.tags)
                    && size(t.tags) == 0))
              associatePublicIPAddress:
                description: AssociatePublicIPAddress overrides the subnet's choice
                  of whether nodes get a public address.
                type: boolean
              blockDeviceMappings:
                description: BlockDeviceMappings replace the family's default volumes.
                items:
                  description: BlockDeviceMapping attaches one volume to a node.
                  properties:
                    deviceName:
                      description: DeviceName is where the volume is attached. It
                        is required.
                      type: string
                    ebs:
                      description: EBS describes the volume. It is required.
                      properties:
                        deleteOnTermination:
                          description: DeleteOnTermination deletes the volume with
                            its instance.
                          type: boolean
                        encrypted:
                          description: Encrypted turns on encryption at rest.
                          type: boolean
                        iops:
                          description: IOPS is the provisioned number of operations
                            a second.
                          format: int64
                          type: integer
                        kmsKeyID:
                          description: KMSKeyID is the key that encrypts the volume.
                          type: string
                        snapshotID:
                          description: SnapshotID is the snapshot that the volume
                            starts from.
                          type: string
                        throughput:
                          description: Throughput is the provisioned throughput in
                            MiB/s.
                          format: int64
                          type: integer
                        volumeSize:
                          description: |-
                            VolumeSize is a whole number and a unit: up to 59000Gi, 64000G, 58Ti or 64T.
                            Of the sizes in Ti, 18, 19, 28, 29, 38, 39, 48 and 49 are refused; write those in Gi.
                          pattern: ^(([1-9][0-9]{0,3}|[1-4][0-9]{4}|5[0-8][0-9]{3}|59000)Gi|([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-3][0-9]{3}|64000)G|([1-9]|[1-5][0-7]|58)?Ti|([1-9]|[1-5][0-9]|6[0-4])?T)$
                          type: string
                          x-kubernetes-validations:
                          - message: a volumeSize needs a number before its unit,
                              such as 1Ti
                            rule: '!(self in [''T'', ''Ti''])'
                        volumeType:
                          description: VolumeType is the EBS volume type.
                          enum:
                          - standard
                          - io1
                          - io2
                          - gp2
                          - gp3
                          - sc1
                          - st1
                          type: string
                      type: object
                      x-kubernetes-validations:
                      - message: give each volume a volumeSize or a snapshotID
                        reason: FieldValueRequired
                        rule: has(self.volumeSize) || has(self.snapshotID)
                    rootVolume:
                      description: RootVolume marks the volume that holds the kubelet's
                        root folder.
                      type: boolean
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .deviceName
                    message: give each mapping a deviceName, such as /dev/xvda
                    reason: FieldValueRequired
                    rule: has(self.deviceName)
                  - fieldPath: .ebs
                    message: give each mapping an ebs volume
                    reason: FieldValueRequired
                    rule: has(self.ebs)
                maxItems: 50
                type: array
                x-kubernetes-validations:
                - message: only one mapping may be the root volume; unset rootVolume
                    on the others
                  rule: size(self.filter(m, m.?rootVolume.orValue(false))) <= 1
              context:
                description: Context is passed to EC2 Fleet, which reserves its meaning.
                type: string
              detailedMonitoring:
                description: DetailedMonitoring turns on one-minute CloudWatch metrics.
                type: boolean
              instanceProfile:
                description: InstanceProfile is an existing instance profile, in place
                  of role.
                type: string
                x-kubernetes-validations:
                - message: must not be empty; give a name or leave the field out
                  rule: self != ''
              instanceStorePolicy:
                description: InstanceStorePolicy says how instance-store disks are
                  used. By default they are not.
                enum:
                - RAID0
                type: string
              metadataOptions:
                default: {}
                description: MetadataOptions configure the instance metadata service.
                properties:
                  httpEndpoint:
                    default: enabled
                    description: HTTPEndpoint turns the service on or off.
                    enum:
                    - enabled
                    - disabled
                    type: string
                  httpProtocolIPv6:
                    default: disabled
                    description: HTTPProtocolIPv6 turns its IPv6 endpoint on or off.
                    enum:
                    - enabled
                    - disabled
                    type: string
                  httpPutResponseHopLimit:
                    default: 2
                    description: HTTPPutResponseHopLimit is how many network hops
                      a token may travel.
                    format: int64
                    maximum: 64
                    minimum: 1
                    type: integer
                  httpTokens:
                    default: required
                    description: HTTPTokens says whether a request must carry a session
                      token.
                    enum:
                    - required
                    - optional
                    type: string
                type: object
              role:
                description: |-
                  Role is the IAM role of the nodes, for which an instance profile is made.
                  Exactly one of role and instanceProfile is set, and role never changes.
                type: string
                x-kubernetes-validations:
                - message: must not be empty; give a name or leave the field out
                  rule: self != ''
              securityGroupSelectorTerms:
                description: SecurityGroupSelectorTerms choose the security groups.
                  A group may match any term.
                items:
                  description: SecurityGroupSelectorTerm selects security groups by
                    ID, by name or by tags.
                  properties:
                    id:
                      description: ID is the ID of one security group.
                      pattern: sg-[a-z0-9]
                      type: string
                    name:
                      description: Name is the name of the group, not its Name tag.
                      type: string
                    tags:
                      additionalProperties:
                        type: string
                      description: Tags are the tags that a group must have.
                      maxProperties: 20
                      type: object
                      x-kubernetes-validations:
                      - message: a tag needs a key and a value; use * to match any
                          value
                        rule: self.all(key, key != '' && self[key] != '')
                  type: object
                  x-kubernetes-validations:
                  - message: a term selects nothing; give it an id, a name or tags
                    reason: FieldValueRequired
                    rule: has(self.id) || self.?name.orValue('') != '' || size(self.?tags.orValue({}))
                      > 0
                  - message: id, name and tags cannot be combined; put them in separate
                      terms
                    rule: size([has(self.id), self.?name.orValue('') != '', size(self.?tags.orValue({}))
                      > 0].filter(given, given)) <= 1
                maxItems: 30
                type: array
                x-kubernetes-validations:
                - message: add at least one term
                  reason: FieldValueRequired
                  rule: size(self) > 0
                - message: every term has an empty field; remove the empty fields
                  rule: size(self) == 0 || !self.all(t, has(t.id) && (has(t.name)
                    && t.name == '' || has(t.tags) && size(t.tags) == 0)) && !self.all(t,
                    has(t.name) && (t.name == '' || has(t.tags) && size(t.tags) ==
                    0))
              subnetSelectorTerms:
                description: SubnetSelectorTerms choose the subnets. A subnet may
                  match any term.
                items:
                  description: SubnetSelectorTerm selects subnets by ID or by tags.
                  properties:
                    id:
                      description: ID is the ID of one subnet.
                      pattern: subnet-[a-z0-9]
                      type: string
                    tags:
                      additionalProperties:
                        type: string
                      description: Tags are the tags that a subnet must have.
                      maxProperties: 20
                      type: object
                      x-kubernetes-validations:
                      - message: a tag needs a key and a value; use * to match any
                          value
                        rule: self.all(key, key != '' && self[key] != '')
                  type: object
                  x-kubernetes-validations:
                  - message: a term selects nothing; give it an id or tags
                    reason: FieldValueRequired
                    rule: has(self.id) || size(self.?tags.orValue({})) > 0
                  - message: id cannot be combined with tags; put them in separate
                      terms
                    rule: '!has(self.id) || size(self.?tags.orValue({})) == 0'
                maxItems: 30
                type: array
                x-kubernetes-validations:
                - message: add at least one term
                  reason: FieldValueRequired
                  rule: size(self) > 0
                - message: every term has an empty field; remove the empty fields
                  rule: size(self) == 0 || !self.all(t, has(t.id) && has(t.tags) &&
                    size(t.tags) == 0)
              tags:
                additionalProperties:
                  type: string
                description: Tags are put on the instances, volumes and launch templates.
                maxProperties: 1000
                type: object
                x-kubernetes-validations:
                - message: a key must not be empty; name the tag or remove it
                  rule: '!('''' in self)'
                - message: Karpenter sets karpenter.sh/nodepool, karpenter.sh/nodeclaim,
                    karpenter.sh/managed-by and karpenter.k8s.aws/ec2nodeclass itself;
                    remove them
                  reason: FieldValueForbidden
                  rule: '![''karpenter.sh/nodepool'', ''karpenter.sh/nodeclaim'',
                    ''karpenter.sh/managed-by'', ''karpenter.k8s.aws/ec2nodeclass''].exists(key,
                    key in self)'
                - message: keys that begin with kubernetes.io/cluster are reserved;
                    remove them
                  reason: FieldValueForbidden
                  rule: '!self.exists(key, key.startsWith(''kubernetes.io/cluster''))'
              userData:
                description: UserData is merged into the user data that the family
                  writes.
                type: string
            required:
            - amiFamily
            - securityGroupSelectorTerms
            - subnetSelectorTerms
            type: object
            x-kubernetes-validations:
            - fieldPath: .amiSelectorTerms
              message: the Custom family has no default image; add a term that selects
                one
              reason: FieldValueRequired
              rule: self.?amiFamily.orValue('') != 'Custom' || size(self.?amiSelectorTerms.orValue([]))
                > 0
            - message: set exactly one of role and instanceProfile
              rule: has(self.role) != has(self.instanceProfile)
            - fieldPath: .role
              message: cannot be changed, added or removed; create another EC2NodeClass
                instead
              reason: FieldValueForbidden
              rule: '(has(self.role) ? self.role : '''') == (has(oldSelf.role) ? oldSelf.role
                : '''')'
          status:
            description: Status is what the selectors resolved to.
            properties:
              amis:
                description: AMIs are the images that nodes can be launched from.
                items:
                  description: AMI is a selected image.
                  properties:
                    id:
                      description: ID is the ID of the image.
                      type: string
                    name:
                      description: Name is the name of the image.
                      type: string
                    requirements:
                      description: Requirements say which instance types can run the
                        image.
                      items:
                        description: |-
                          A node selector requirement is a selector that contains values, a key, and an operator
                          that relates the key and values.
                        properties:
                          key:
                            description: The label key that the selector applies to.
                            type: string
                          operator:
                            description: |-
                              Represents a key's relationship to a set of values.
                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                            type: string
                          values:
                            description: |-
                              An array of string values. If the operator is In or NotIn,
                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                              the values array must be empty. If the operator is Gt or Lt, the values
                              array must have a single element, which will be interpreted as an integer.
                              This array is replaced during a strategic merge patch.
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - key
                        - operator
                        type: object
                      type: array
                  required:
                  - id
                  - requirements
                  type: object
                type: array
              conditions:
                description: Conditions say whether the class is ready for use.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              instanceProfile:
                description: InstanceProfile is the profile that nodes are launched
                  with.
                type: string
              securityGroups:
                description: SecurityGroups are the security groups that the terms
                  select.
                items:
                  description: SecurityGroup is a selected security group.
                  properties:
                    id:
                      description: ID is the ID of the group.
                      type: string
                    name:
                      description: Name is the name of the group.
                      type: string
                  required:
                  - id
                  type: object
                type: array
              subnets:
                description: Subnets are the subnets that the terms select.
                items:
                  description: Subnet is a selected subnet.
                  properties:
                    id:
                      description: ID is the ID of the subnet.
                      type: string
                    zone:
                      description: Zone is the name of its availability zone.
                      type: string
                    zoneID:
                      description: ZoneID is the ID of that zone, which is the same
                        in every account.
                      type: string
                  required:
                  - id
                  - zone
                  type: object
                type: array
            type: object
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
        - fieldPath: .spec
          message: add a spec with an AMI family, subnets, security groups, and a
            role or an instance profile
          optionalOldSelf: true
          reason: FieldValueRequired
          rule: has(self.spec) || oldSelf.hasValue() && !has(oldSelf.value().spec)
    served: true
    storage: true
    subresources:
      status: {}
