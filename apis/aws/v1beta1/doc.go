// Package v1beta1 holds EC2NodeClass of karpenter.k8s.aws/v1beta1, wire-compatible
// with Karpenter's AWS provider v0.37.7.
//
// Each rule beyond the schema is written three times, in the same words: as a
// marker beside its field, in [ValidateEC2NodeClass], and in
// apis/policies/ec2nodeclass.yaml. hack/gencel writes the long ones, from the
// functions in apis/cel.
//
// +kubebuilder:object:generate=true
// +groupName=karpenter.k8s.aws
package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of these types.
var GroupVersion = schema.GroupVersion{Group: "karpenter.k8s.aws", Version: "v1beta1"}

// AddToScheme registers these types.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &EC2NodeClass{}, &EC2NodeClassList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
