package v1beta1

// +kubebuilder:validation:XValidation:rule="has(self.deviceName)",fieldPath=".deviceName",reason="FieldValueRequired",message="give each mapping a deviceName, such as /dev/xvda"
// +kubebuilder:validation:XValidation:rule="has(self.ebs)",fieldPath=".ebs",reason="FieldValueRequired",message="give each mapping an ebs volume"

// BlockDeviceMapping attaches one volume to a node.
type BlockDeviceMapping struct {
	// DeviceName is where the volume is attached. It is required.
	// +optional
	DeviceName *string `json:"deviceName,omitempty"`

	// EBS describes the volume. It is required.
	// +optional
	EBS *BlockDevice `json:"ebs,omitempty"`

	// RootVolume marks the volume that holds the kubelet's root folder.
	// +optional
	RootVolume bool `json:"rootVolume,omitempty"`
}

// +kubebuilder:validation:XValidation:rule="has(self.volumeSize) || has(self.snapshotID)",reason="FieldValueRequired",message="give each volume a volumeSize or a snapshotID"

// BlockDevice is an EBS volume.
type BlockDevice struct {
	// VolumeSize is a whole number and a unit: up to 59000Gi, 64000G, 58Ti or 64T.
	// Of the sizes in Ti, 18, 19, 28, 29, 38, 39, 48 and 49 are refused; write those in Gi.
	// +kubebuilder:validation:Pattern=`^(([1-9][0-9]{0,3}|[1-4][0-9]{4}|5[0-8][0-9]{3}|59000)Gi|([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-3][0-9]{3}|64000)G|([1-9]|[1-5][0-7]|58)?Ti|([1-9]|[1-5][0-9]|6[0-4])?T)$`
	// +kubebuilder:validation:XValidation:rule="!(self in ['T', 'Ti'])",message="a volumeSize needs a number before its unit, such as 1Ti"
	// +optional
	VolumeSize *string `json:"volumeSize,omitempty"`

	// SnapshotID is the snapshot that the volume starts from.
	// +optional
	SnapshotID *string `json:"snapshotID,omitempty"`

	// VolumeType is the EBS volume type.
	// +kubebuilder:validation:Enum=standard;io1;io2;gp2;gp3;sc1;st1
	// +optional
	VolumeType string `json:"volumeType,omitempty"`

	// IOPS is the provisioned number of operations a second.
	// +optional
	IOPS *int64 `json:"iops,omitempty"`

	// Throughput is the provisioned throughput in MiB/s.
	// +optional
	Throughput *int64 `json:"throughput,omitempty"`

	// Encrypted turns on encryption at rest.
	// +optional
	Encrypted *bool `json:"encrypted,omitempty"`

	// KMSKeyID is the key that encrypts the volume.
	// +optional
	KMSKeyID *string `json:"kmsKeyID,omitempty"`

	// DeleteOnTermination deletes the volume with its instance.
	// +optional
	DeleteOnTermination *bool `json:"deleteOnTermination,omitempty"`
}
