// Package v1 is the first version of the mail API, and the one that is stored.
package v1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this version.
var GroupVersion = schema.GroupVersion{Group: "mail.example.com", Version: "v1"}

// Mailbox receives the mail for one address.
type Mailbox struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              MailboxSpec   `json:"spec"`
	Status            MailboxStatus `json:"status,omitzero"`
}

// MailboxSpec is what the user asks for.
type MailboxSpec struct {
	Address   string   `json:"address"`
	QuotaMiB  int32    `json:"quotaMiB,omitempty"`
	ForwardTo []string `json:"forwardTo,omitempty"`
}

// MailboxStatus is what the controller has seen.
type MailboxStatus struct {
	UsedMiB int32 `json:"usedMiB,omitempty"`
}

// MailboxList is a list of mailboxes.
type MailboxList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Mailbox `json:"items"`
}

// Hub says that other versions convert through this one.
func (*Mailbox) Hub() {}

// DeepCopyObject implements runtime.Object.
func (m *Mailbox) DeepCopyObject() runtime.Object {
	out := *m
	m.DeepCopyInto(&out.ObjectMeta)
	out.Spec.ForwardTo = slices.Clone(m.Spec.ForwardTo)
	return &out
}

// DeepCopyObject implements runtime.Object.
func (l *MailboxList) DeepCopyObject() runtime.Object {
	out := &MailboxList{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy()}
	for _, item := range l.Items {
		out.Items = append(out.Items, *item.DeepCopyObject().(*Mailbox))
	}
	return out
}
