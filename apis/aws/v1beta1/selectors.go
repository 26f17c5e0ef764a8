package v1beta1

// +kubebuilder:validation:MaxProperties=20
// +kubebuilder:validation:XValidation:rule="self.all(key, key != '' && self[key] != '')",message="a tag needs a key and a value; use * to match any value"

// SelectorTags match a resource that has all of them. The value * matches any value.
type SelectorTags map[string]string

// +kubebuilder:validation:XValidation:rule="has(self.id) || size(self.?tags.orValue({})) > 0",reason="FieldValueRequired",message="a term selects nothing; give it an id or tags"
// +kubebuilder:validation:XValidation:rule="!has(self.id) || size(self.?tags.orValue({})) == 0",message="id cannot be combined with tags; put them in separate terms"

// SubnetSelectorTerm selects subnets by ID or by tags.
type SubnetSelectorTerm struct {
	// ID is the ID of one subnet.
	// +kubebuilder:validation:Pattern=`subnet-[a-z0-9]`
	// +optional
	ID string `json:"id,omitempty"`

	// Tags are the tags that a subnet must have.
	// +optional
	Tags SelectorTags `json:"tags,omitempty"`
}

// +kubebuilder:validation:XValidation:rule="has(self.id) || self.?name.orValue('') != '' || size(self.?tags.orValue({})) > 0",reason="FieldValueRequired",message="a term selects nothing; give it an id, a name or tags"
// +kubebuilder:validation:XValidation:rule="size([has(self.id), self.?name.orValue('') != '', size(self.?tags.orValue({})) > 0].filter(given, given)) <= 1",message="id, name and tags cannot be combined; put them in separate terms"

// SecurityGroupSelectorTerm selects security groups by ID, by name or by tags.
type SecurityGroupSelectorTerm struct {
	// ID is the ID of one security group.
	// +kubebuilder:validation:Pattern=`sg-[a-z0-9]`
	// +optional
	ID string `json:"id,omitempty"`

	// Name is the name of the group, not its Name tag.
	// +optional
	Name *string `json:"name,omitempty"`

	// Tags are the tags that a group must have.
	// +optional
	Tags SelectorTags `json:"tags,omitempty"`
}

// +kubebuilder:validation:XValidation:rule="has(self.id) || self.?name.orValue('') != '' || size(self.?tags.orValue({})) > 0",reason="FieldValueRequired",message="a term selects nothing; give it an id, a name or tags"
// +kubebuilder:validation:XValidation:rule="!has(self.id) || self.?name.orValue('') == '' && self.?owner.orValue('') == '' && size(self.?tags.orValue({})) == 0",message="id cannot be combined with name, owner or tags; put them in separate terms"

// AMISelectorTerm selects images by ID, or by name, tags or both, optionally of one owner.
type AMISelectorTerm struct {
	// ID is the ID of one image.
	// +kubebuilder:validation:Pattern=`ami-[a-z0-9]`
	// +optional
	ID string `json:"id,omitempty"`

	// Name is the name of the image, in which * matches any text.
	// +optional
	Name *string `json:"name,omitempty"`

	// Owner is the account ID or alias that owns the image.
	// +optional
	Owner *string `json:"owner,omitempty"`

	// Tags are the tags that an image must have.
	// +optional
	Tags SelectorTags `json:"tags,omitempty"`
}
