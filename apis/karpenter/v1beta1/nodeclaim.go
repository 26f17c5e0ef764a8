package v1beta1

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/apis/internal/rules"
)

// NodeClaim asks for one node.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=nodeclaims,scope=Cluster,categories=karpenter
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Node",type=string,JSONPath=".status.nodeName"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
// +kubebuilder:validation:XValidation:rule=`oldSelf.hasValue() || self.metadata.name.matches('^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$')`,message="must be 1 to 63 lowercase letters, digits and hyphens, with a letter first and no hyphen last",fieldPath=".metadata.name",optionalOldSelf=true
// +kubebuilder:validation:XValidation:rule=`oldSelf.hasValue() || !has(self.metadata.generateName) || self.metadata.generateName.matches('^[a-z][-a-z0-9]{0,62}$')`,message="must be 1 to 63 lowercase letters, digits and hyphens, with a letter first",fieldPath=".metadata.generateName",optionalOldSelf=true
type NodeClaim struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec NodeClaimSpec `json:"spec"`
	// +optional
	Status NodeClaimStatus `json:"status,omitzero"`
}

// NodeClaimList is a list of NodeClaims.
//
// +kubebuilder:object:root=true
type NodeClaimList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []NodeClaim `json:"items"`
}

// NodeClaimSpec describes the node that is wanted.
//
// +cel: !has(self.taints) || !has(self.startupTaints) || !shareKeyAndEffect(self.taints, self.startupTaints)
// +kubebuilder:validation:XValidation:rule=`!has(self.taints) || !has(self.startupTaints) || !sets.intersects(self.taints.map(t, [t.?key, t.?effect]), self.startupTaints.map(t, [t.?key, t.?effect]))`,message="a startup taint has the same key and effect as one in taints; remove one",fieldPath=".startupTaints"
type NodeClaimSpec struct {
	// NodeClassRef names the provider's settings for the node.
	NodeClassRef NodeClassReference `json:"nodeClassRef"`
	// Requirements constrain the node's labels, and so the instances that may back it.
	Requirements Requirements `json:"requirements"`
	// Taints are put on the node.
	// +optional
	Taints Taints `json:"taints,omitempty"`
	// StartupTaints are put on the node until something on it removes them.
	// +optional
	StartupTaints Taints `json:"startupTaints,omitempty"`
	// Kubelet overrides settings of the node's kubelet.
	// +optional
	Kubelet *KubeletConfiguration `json:"kubelet,omitempty"`
	// Resources is the least that the node must offer.
	// +optional
	Resources ResourceRequirements `json:"resources,omitzero"`
}

// NodeClassReference names a provider's node class.
type NodeClassReference struct {
	Name string `json:"name"`
	// +optional
	Kind string `json:"kind,omitempty"`
	// +optional
	APIVersion string `json:"apiVersion,omitempty"`
}

// ResourceRequirements is the least that a node must offer.
type ResourceRequirements struct {
	// +optional
	Requests Amounts `json:"requests,omitempty"`
}

// NodeClaimStatus is what Karpenter reports of a NodeClaim.
type NodeClaimStatus struct {
	// NodeName is the Node that answers the claim.
	// +optional
	NodeName string `json:"nodeName,omitempty"`
	// ProviderID is the provider's name for the instance.
	// +optional
	ProviderID string `json:"providerID,omitempty"`
	// ImageID is the image that the instance runs.
	// +optional
	ImageID string `json:"imageID,omitempty"`
	// Capacity is what the node has.
	// +optional
	Capacity map[string]resource.Quantity `json:"capacity,omitempty"`
	// Allocatable is what pods may use of it.
	// +optional
	Allocatable map[string]resource.Quantity `json:"allocatable,omitempty"`
	// +optional
	Conditions []Condition `json:"conditions,omitempty"`
}

// Condition is one aspect of a NodeClaim's state. Unlike the standard
// condition, it may lack a reason and a message.
type Condition struct {
	// +kubebuilder:validation:MaxLength=316
	// +kubebuilder:validation:Pattern=`^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$`
	Type string `json:"type"`
	// +kubebuilder:validation:Enum=True;False;Unknown
	Status             metav1.ConditionStatus `json:"status"`
	LastTransitionTime metav1.Time            `json:"lastTransitionTime"`
	// +optional
	// +kubebuilder:validation:Minimum=0
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:Pattern=`^([A-Za-z]([,:]*[A-Za-z0-9_])*)?$`
	Reason string `json:"reason,omitempty"`
	// +optional
	// +kubebuilder:validation:MaxLength=32768
	Message string `json:"message,omitempty"`
}

// ValidateNodeClaim judges the JSON of a NodeClaim that has passed the schema.
// oldRaw is empty on a create. What an update leaves as it was is not judged.
func ValidateNodeClaim(raw, oldRaw []byte) field.ErrorList {
	var claim struct {
		Spec NodeClaimSpec `json:"spec"`
	}

	root, errs := rules.Decode(raw, oldRaw, &claim)
	if len(errs) > 0 {
		return errs
	}

	spec := root.Child("spec")

	return slices.Concat(
		rules.Name(root),
		claim.Spec.Requirements.validate(spec.Child("requirements")),
		validateTaints(spec, claim.Spec.Taints, claim.Spec.StartupTaints),
		claim.Spec.Kubelet.validate(spec.Child("kubelet")),
		claim.Spec.Resources.Requests.validate(spec.Child("resources", "requests")),
	)
}
