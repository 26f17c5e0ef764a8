package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The markers of a type stand apart from its comment, where gofmt would turn
// CEL's empty string into a curly quote.

// +kubebuilder:object:root=true
// +kubebuilder:resource:path=ec2nodeclasses,scope=Cluster,categories=karpenter,shortName={ec2nc,ec2ncs}
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="oldSelf.hasValue() || self.metadata.name.matches('^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$')",optionalOldSelf=true,fieldPath=".metadata.name",message="must be 1 to 63 lowercase letters, digits and hyphens, with a letter first and no hyphen last"
// +kubebuilder:validation:XValidation:rule="oldSelf.hasValue() || !has(self.metadata.generateName) || self.metadata.generateName.matches('^[a-z][-a-z0-9]{0,62}$')",optionalOldSelf=true,fieldPath=".metadata.generateName",message="must be 1 to 63 lowercase letters, digits and hyphens, with a letter first"
// +kubebuilder:validation:XValidation:rule="has(self.spec) || oldSelf.hasValue() && !has(oldSelf.value().spec)",optionalOldSelf=true,fieldPath=".spec",reason="FieldValueRequired",message="add a spec with an AMI family, subnets, security groups, and a role or an instance profile"

// EC2NodeClass describes the AWS side of a node: its image, network, identity and disks.
type EC2NodeClass struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is what nodes of this class are launched with. It is required.
	// +optional
	Spec *EC2NodeClassSpec `json:"spec,omitempty"`

	// Status is what the selectors resolved to.
	// +optional
	Status EC2NodeClassStatus `json:"status,omitzero"`
}

// +kubebuilder:object:root=true

// EC2NodeClassList is a list of EC2NodeClasses.
type EC2NodeClassList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []EC2NodeClass `json:"items"`
}

// +kubebuilder:validation:XValidation:rule="self.?amiFamily.orValue('') != 'Custom' || size(self.?amiSelectorTerms.orValue([])) > 0",fieldPath=".amiSelectorTerms",reason="FieldValueRequired",message="the Custom family has no default image; add a term that selects one"
// +kubebuilder:validation:XValidation:rule="has(self.role) != has(self.instanceProfile)",message="set exactly one of role and instanceProfile"
// +kubebuilder:validation:XValidation:rule="(has(self.role) ? self.role : '') == (has(oldSelf.role) ? oldSelf.role : '')",fieldPath=".role",reason="FieldValueForbidden",message="cannot be changed, added or removed; create another EC2NodeClass instead"

// EC2NodeClassSpec is what nodes of a class are launched with.
type EC2NodeClassSpec struct {
	// AMIFamily decides the default image and how user data is written.
	// +kubebuilder:validation:Enum=AL2;AL2023;Bottlerocket;Ubuntu;Custom;Windows2019;Windows2022
	// +required
	AMIFamily string `json:"amiFamily"`

	// AMISelectorTerms choose images in place of the family's default. An image may match any term.
	// +kubebuilder:validation:MaxItems=30
	// +kubebuilder:validation:XValidation:rule="size(self) > 0",message="must not be empty; add a term or leave the list out"
	// +cel: notEveryAMITermHasAnEmptyField(self)
	// +kubebuilder:validation:XValidation:rule="size(self) == 0 || !self.all(t, has(t.id) && (has(t.name) && t.name == '' || has(t.owner) && t.owner == '' || has(t.tags) && size(t.tags) == 0))",message="every term has an empty field; remove the empty fields"
	// +optional
	AMISelectorTerms []AMISelectorTerm `json:"amiSelectorTerms,omitempty"`

	// SubnetSelectorTerms choose the subnets. A subnet may match any term.
	// +kubebuilder:validation:MaxItems=30
	// +kubebuilder:validation:XValidation:rule="size(self) > 0",reason="FieldValueRequired",message="add at least one term"
	// +kubebuilder:validation:XValidation:rule="size(self) == 0 || !self.all(t, has(t.id) && has(t.tags) && size(t.tags) == 0)",message="every term has an empty field; remove the empty fields"
	// +required
	SubnetSelectorTerms []SubnetSelectorTerm `json:"subnetSelectorTerms"`

	// SecurityGroupSelectorTerms choose the security groups. A group may match any term.
	// +kubebuilder:validation:MaxItems=30
	// +kubebuilder:validation:XValidation:rule="size(self) > 0",reason="FieldValueRequired",message="add at least one term"
	// +cel: notEveryGroupTermHasAnEmptyField(self)
	// +kubebuilder:validation:XValidation:rule="size(self) == 0 || !self.all(t, has(t.id) && (has(t.name) && t.name == '' || has(t.tags) && size(t.tags) == 0)) && !self.all(t, has(t.name) && (t.name == '' || has(t.tags) && size(t.tags) == 0))",message="every term has an empty field; remove the empty fields"
	// +required
	SecurityGroupSelectorTerms []SecurityGroupSelectorTerm `json:"securityGroupSelectorTerms"`

	// AssociatePublicIPAddress overrides the subnet's choice of whether nodes get a public address.
	// +optional
	AssociatePublicIPAddress *bool `json:"associatePublicIPAddress,omitempty"`

	// Role is the IAM role of the nodes, for which an instance profile is made.
	// Exactly one of role and instanceProfile is set, and role never changes.
	// +kubebuilder:validation:XValidation:rule="self != ''",message="must not be empty; give a name or leave the field out"
	// +optional
	Role *string `json:"role,omitempty"`

	// InstanceProfile is an existing instance profile, in place of role.
	// +kubebuilder:validation:XValidation:rule="self != ''",message="must not be empty; give a name or leave the field out"
	// +optional
	InstanceProfile *string `json:"instanceProfile,omitempty"`

	// Tags are put on the instances, volumes and launch templates.
	// ---
	// The bound keeps the rule on prefixes within its run-time cost.
	// +kubebuilder:validation:MaxProperties=1000
	// +kubebuilder:validation:XValidation:rule="!('' in self)",message="a key must not be empty; name the tag or remove it"
	// +cel: !hasKarpenterTag(self)
	// +kubebuilder:validation:XValidation:rule="!['karpenter.sh/nodepool', 'karpenter.sh/nodeclaim', 'karpenter.sh/managed-by', 'karpenter.k8s.aws/ec2nodeclass'].exists(key, key in self)",reason="FieldValueForbidden",message="Karpenter sets karpenter.sh/nodepool, karpenter.sh/nodeclaim, karpenter.sh/managed-by and karpenter.k8s.aws/ec2nodeclass itself; remove them"
	// +kubebuilder:validation:XValidation:rule="!self.exists(key, key.startsWith('kubernetes.io/cluster'))",reason="FieldValueForbidden",message="keys that begin with kubernetes.io/cluster are reserved; remove them"
	// +optional
	Tags map[string]string `json:"tags,omitempty"`

	// BlockDeviceMappings replace the family's default volumes.
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:XValidation:rule="size(self.filter(m, m.?rootVolume.orValue(false))) <= 1",message="only one mapping may be the root volume; unset rootVolume on the others"
	// +optional
	BlockDeviceMappings []BlockDeviceMapping `json:"blockDeviceMappings,omitempty"`

	// InstanceStorePolicy says how instance-store disks are used. By default they are not.
	// +kubebuilder:validation:Enum=RAID0
	// +optional
	InstanceStorePolicy string `json:"instanceStorePolicy,omitempty"`

	// MetadataOptions configure the instance metadata service.
	// +kubebuilder:default={}
	// +optional
	MetadataOptions *MetadataOptions `json:"metadataOptions,omitempty"`

	// UserData is merged into the user data that the family writes.
	// +optional
	UserData *string `json:"userData,omitempty"`

	// DetailedMonitoring turns on one-minute CloudWatch metrics.
	// +optional
	DetailedMonitoring *bool `json:"detailedMonitoring,omitempty"`

	// Context is passed to EC2 Fleet, which reserves its meaning.
	// +optional
	Context *string `json:"context,omitempty"`
}

// MetadataOptions configure the instance metadata service.
type MetadataOptions struct {
	// HTTPEndpoint turns the service on or off.
	// +kubebuilder:validation:Enum=enabled;disabled
	// +kubebuilder:default=enabled
	// +optional
	HTTPEndpoint string `json:"httpEndpoint,omitempty"`

	// HTTPProtocolIPv6 turns its IPv6 endpoint on or off.
	// +kubebuilder:validation:Enum=enabled;disabled
	// +kubebuilder:default=disabled
	// +optional
	HTTPProtocolIPv6 string `json:"httpProtocolIPv6,omitempty"`

	// HTTPPutResponseHopLimit is how many network hops a token may travel.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=64
	// +kubebuilder:default=2
	// +optional
	HTTPPutResponseHopLimit *int64 `json:"httpPutResponseHopLimit,omitempty"`

	// HTTPTokens says whether a request must carry a session token.
	// +kubebuilder:validation:Enum=required;optional
	// +kubebuilder:default=required
	// +optional
	HTTPTokens string `json:"httpTokens,omitempty"`
}
