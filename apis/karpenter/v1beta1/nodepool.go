package v1beta1

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/apis/internal/rules"
)

// NodePool describes the nodes that Karpenter may start, and when it may stop them.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=nodepools,scope=Cluster,categories=karpenter
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="NodeClass",type=string,JSONPath=".spec.template.spec.nodeClassRef.name"
// +kubebuilder:printcolumn:name="Weight",type=integer,JSONPath=".spec.weight",priority=1
// +kubebuilder:validation:XValidation:rule=`oldSelf.hasValue() || self.metadata.name.matches('^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$')`,message="must be 1 to 63 lowercase letters, digits and hyphens, with a letter first and no hyphen last",fieldPath=".metadata.name",optionalOldSelf=true
// +kubebuilder:validation:XValidation:rule=`oldSelf.hasValue() || !has(self.metadata.generateName) || self.metadata.generateName.matches('^[a-z][-a-z0-9]{0,62}$')`,message="must be 1 to 63 lowercase letters, digits and hyphens, with a letter first",fieldPath=".metadata.generateName",optionalOldSelf=true
type NodePool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec NodePoolSpec `json:"spec"`
	// +optional
	Status NodePoolStatus `json:"status,omitzero"`
}

// NodePoolList is a list of NodePools.
//
// +kubebuilder:object:root=true
type NodePoolList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []NodePool `json:"items"`
}

// NodePoolSpec is what the user asks of a NodePool.
type NodePoolSpec struct {
	// Template is what each node of the pool starts from.
	Template NodeTemplate `json:"template"`
	// Disruption says when nodes may be replaced or removed.
	// +kubebuilder:default={}
	// +optional
	Disruption Disruption `json:"disruption,omitzero"`
	// Limits caps the resources of all the pool's nodes together.
	// +optional
	Limits Amounts `json:"limits,omitempty"`
	// Weight ranks the pool: the highest is tried first.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	// +optional
	Weight *int32 `json:"weight,omitempty"`
}

// NodeTemplate is what each node of a pool starts from.
type NodeTemplate struct {
	// +optional
	Metadata NodeMetadata     `json:"metadata,omitzero"`
	Spec     NodeTemplateSpec `json:"spec"`
}

// NodeMetadata is put on each node of a pool.
type NodeMetadata struct {
	// +optional
	Labels Labels `json:"labels,omitempty"`
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}

// NodeTemplateSpec is a NodeClaim's spec, less what Karpenter fills in.
//
// +cel: !has(self.taints) || !has(self.startupTaints) || !shareKeyAndEffect(self.taints, self.startupTaints)
// +kubebuilder:validation:XValidation:rule=`!has(self.taints) || !has(self.startupTaints) || !sets.intersects(self.taints.map(t, [t.?key, t.?effect]), self.startupTaints.map(t, [t.?key, t.?effect]))`,message="a startup taint has the same key and effect as one in taints; remove one",fieldPath=".startupTaints"
type NodeTemplateSpec struct {
	// NodeClassRef names the provider's settings for the node.
	NodeClassRef NodeClassReference `json:"nodeClassRef"`
	// Requirements constrain the node's labels, and so the instances that may back it.
	// +kubebuilder:validation:XValidation:rule=`self.all(r, r.?key.orValue("") != 'karpenter.sh/nodepool')`,message="the key karpenter.sh/nodepool is set by Karpenter; remove it"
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
	// Resources must be empty: Karpenter works them out from the pending pods.
	// +optional
	Resources *NoResources `json:"resources,omitempty"`
}

// NoResources declares requests so that they are refused, not silently pruned.
//
// +kubebuilder:validation:MaxProperties=0
type NoResources struct {
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Requests map[string]Amount `json:"requests,omitempty"`
}

// NodePoolStatus is what Karpenter reports of a NodePool.
type NodePoolStatus struct {
	// Resources is what the pool's nodes have in all.
	// +optional
	Resources map[string]resource.Quantity `json:"resources,omitempty"`
}

// ValidateNodePool judges the JSON of a NodePool that has passed the schema.
// oldRaw is empty on a create. What an update leaves as it was is not judged.
func ValidateNodePool(raw, oldRaw []byte) field.ErrorList {
	var pool struct {
		Spec NodePoolSpec `json:"spec"`
	}

	root, errs := rules.Decode(raw, oldRaw, &pool)
	if len(errs) > 0 {
		return errs
	}

	spec, template := root.Child("spec"), pool.Spec.Template
	node := spec.Child("template", "spec")

	return slices.Concat(
		rules.Name(root),
		template.Metadata.Labels.validate(spec.Child("template", "metadata", "labels")),
		template.Spec.Requirements.validate(node.Child("requirements")),
		template.Spec.Requirements.forbidPoolKey(node.Child("requirements")),
		validateTaints(node, template.Spec.Taints, template.Spec.StartupTaints),
		template.Spec.Kubelet.validate(node.Child("kubelet")),
		pool.Spec.Disruption.validate(spec.Child("disruption")),
		pool.Spec.Limits.validate(spec.Child("limits")),
	)
}
