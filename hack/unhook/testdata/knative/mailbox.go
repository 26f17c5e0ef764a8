package main

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"knative.dev/pkg/apis"
)

type mailbox struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              struct {
		Address   string   `json:"address"`
		QuotaMiB  int32    `json:"quotaMiB,omitempty"`
		ForwardTo []string `json:"forwardTo,omitempty"`
	} `json:"spec"`
	Status struct {
		UsedMiB int32 `json:"usedMiB,omitempty"`
	} `json:"status,omitzero"`
}

func (m *mailbox) DeepCopyObject() runtime.Object {
	out := *m
	m.DeepCopyInto(&out.ObjectMeta)
	out.Spec.ForwardTo = slices.Clone(m.Spec.ForwardTo)
	return &out
}

func (m *mailbox) SetDefaults(context.Context) {
	if m.Spec.QuotaMiB == 0 {
		m.Spec.QuotaMiB = 512
	}
}

func (m *mailbox) Validate(ctx context.Context) *apis.FieldError {
	if old, ok := apis.GetBaseline(ctx).(*mailbox); ok && old.Spec.Address != m.Spec.Address {
		return apis.ErrGeneric("the address cannot change", "spec.address")
	}
	if apis.IsInCreate(ctx) && slices.Contains(m.Spec.ForwardTo, m.Spec.Address) {
		return apis.ErrGeneric("a mailbox cannot forward to itself", "spec.forwardTo")
	}
	return nil
}
