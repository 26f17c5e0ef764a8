package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// EC2NodeClassStatus is what the controller found in the AWS account.
type EC2NodeClassStatus struct {
	// AMIs are the images that nodes can be launched from.
	// +optional
	AMIs []AMI `json:"amis,omitempty"`

	// Subnets are the subnets that the terms select.
	// +optional
	Subnets []Subnet `json:"subnets,omitempty"`

	// SecurityGroups are the security groups that the terms select.
	// +optional
	SecurityGroups []SecurityGroup `json:"securityGroups,omitempty"`

	// InstanceProfile is the profile that nodes are launched with.
	// +optional
	InstanceProfile string `json:"instanceProfile,omitempty"`

	// Conditions say whether the class is ready for use.
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// AMI is a selected image.
type AMI struct {
	// ID is the ID of the image.
	// +required
	ID string `json:"id"`

	// Name is the name of the image.
	// +optional
	Name string `json:"name,omitempty"`

	// Requirements say which instance types can run the image.
	// +required
	Requirements []corev1.NodeSelectorRequirement `json:"requirements"`
}

// Subnet is a selected subnet.
type Subnet struct {
	// ID is the ID of the subnet.
	// +required
	ID string `json:"id"`

	// Zone is the name of its availability zone.
	// +required
	Zone string `json:"zone"`

	// ZoneID is the ID of that zone, which is the same in every account.
	// +optional
	ZoneID string `json:"zoneID,omitempty"`
}

// SecurityGroup is a selected security group.
type SecurityGroup struct {
	// ID is the ID of the group.
	// +required
	ID string `json:"id"`

	// Name is the name of the group.
	// +optional
	Name string `json:"name,omitempty"`
}
