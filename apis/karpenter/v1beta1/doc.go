// Package v1beta1 holds NodePool and NodeClaim of karpenter.sh/v1beta1.
//
// Each file has one topic: its types, the markers from which the CRDs are
// generated, and the same rules in plain Go for the webhook. The Go rules take
// the schema for granted, since the API server checks it first. The policies in
// apis/policies state the rules a third time, in the same words.
//
// A long rule is not written in its marker. hack/gencel writes it there, from the
// comment above the marker and the functions in apis/cel.
//
// +kubebuilder:object:generate=true
// +groupName=karpenter.sh
package v1beta1
