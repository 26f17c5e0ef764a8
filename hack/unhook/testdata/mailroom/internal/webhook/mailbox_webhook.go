// Package webhook defaults and validates mailboxes.
package webhook

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	v1 "example.com/mailroom/api/v1"
)

// Mailboxes is the webhook.
type Mailboxes struct {
	// Siblings, if set, is asked whether an address is taken.
	Siblings client.Reader
}

// Register serves defaulting, validation and conversion.
func (w Mailboxes) Register(manager ctrl.Manager) error {
	return ctrl.NewWebhookManagedBy(manager, &v1.Mailbox{}).WithDefaulter(w).WithValidator(w).Complete()
}

// Default gives a mailbox its quota.
func (Mailboxes) Default(_ context.Context, mailbox *v1.Mailbox) error {
	if mailbox.Spec.QuotaMiB == 0 {
		mailbox.Spec.QuotaMiB = 512
	}
	return nil
}

// ValidateCreate refuses a mailbox that forwards to itself, or whose address is taken.
func (w Mailboxes) ValidateCreate(ctx context.Context, mailbox *v1.Mailbox) (admission.Warnings, error) {
	if slices.Contains(mailbox.Spec.ForwardTo, mailbox.Spec.Address) {
		return nil, invalid(mailbox, "forwardTo", "a mailbox cannot forward to itself")
	}

	var siblings v1.MailboxList
	if w.Siblings != nil {
		if err := w.Siblings.List(ctx, &siblings); err != nil {
			return nil, apierrors.NewInternalError(err)
		}
	}

	for _, sibling := range siblings.Items {
		if sibling.Spec.Address == mailbox.Spec.Address && sibling.Name != mailbox.Name {
			return nil, invalid(mailbox, "address", "the address is taken by "+sibling.Name)
		}
	}

	return nil, nil
}

// ValidateUpdate refuses a new address.
func (Mailboxes) ValidateUpdate(_ context.Context, old, mailbox *v1.Mailbox) (admission.Warnings, error) {
	if old.Spec.Address != mailbox.Spec.Address {
		return nil, invalid(mailbox, "address", "the address cannot change")
	}
	return nil, nil
}

// ValidateDelete allows any deletion.
func (Mailboxes) ValidateDelete(context.Context, *v1.Mailbox) (admission.Warnings, error) {
	return nil, nil
}

func invalid(mailbox *v1.Mailbox, name, message string) error {
	errs := field.ErrorList{field.Forbidden(field.NewPath("spec", name), message)}
	return apierrors.NewInvalid(v1.GroupVersion.WithKind("Mailbox").GroupKind(), mailbox.Name, errs)
}
