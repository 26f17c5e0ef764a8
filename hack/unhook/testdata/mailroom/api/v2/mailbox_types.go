// Package v2 is the next version of the mail API, which splits the address in two.
package v2

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/conversion"

	v1 "example.com/mailroom/api/v1"
)

// GroupVersion names this version.
var GroupVersion = schema.GroupVersion{Group: "mail.example.com", Version: "v2"}

// Mailbox receives the mail for one user.
type Mailbox struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              MailboxSpec      `json:"spec"`
	Status            v1.MailboxStatus `json:"status,omitzero"`
}

// MailboxSpec is what the user asks for.
type MailboxSpec struct {
	User      string   `json:"user"`
	Domain    string   `json:"domain"`
	QuotaMiB  int32    `json:"quotaMiB,omitempty"`
	ForwardTo []string `json:"forwardTo,omitempty"`
}

// ConvertTo implements conversion.Convertible.
func (m *Mailbox) ConvertTo(hub conversion.Hub) error {
	to := hub.(*v1.Mailbox)
	to.ObjectMeta, to.Status = m.ObjectMeta, m.Status
	to.Spec = v1.MailboxSpec{
		Address:   m.Spec.User + "@" + m.Spec.Domain,
		QuotaMiB:  m.Spec.QuotaMiB,
		ForwardTo: m.Spec.ForwardTo,
	}

	return nil
}

// ConvertFrom implements conversion.Convertible.
func (m *Mailbox) ConvertFrom(hub conversion.Hub) error {
	from := hub.(*v1.Mailbox)
	user, domain, _ := strings.Cut(from.Spec.Address, "@")
	m.ObjectMeta, m.Status = from.ObjectMeta, from.Status
	m.Spec = MailboxSpec{User: user, Domain: domain, QuotaMiB: from.Spec.QuotaMiB, ForwardTo: from.Spec.ForwardTo}
	return nil
}

// DeepCopyObject implements runtime.Object.
func (m *Mailbox) DeepCopyObject() runtime.Object {
	out := *m
	m.DeepCopyInto(&out.ObjectMeta)
	out.Spec.ForwardTo = slices.Clone(m.Spec.ForwardTo)
	return &out
}
