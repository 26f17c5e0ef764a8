// Package controller holds each mailbox with a finalizer, as one that owns storage would.
package controller

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	v1 "example.com/mailroom/api/v1"
)

// Register adds the controller to a manager.
func Register(manager ctrl.Manager) error {
	api := manager.GetClient()
	hold := func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
		var mailbox v1.Mailbox
		if err := api.Get(ctx, request.NamespacedName, &mailbox); err != nil {
			return ctrl.Result{}, client.IgnoreNotFound(err)
		}

		change := controllerutil.AddFinalizer
		if mailbox.DeletionTimestamp != nil {
			change = controllerutil.RemoveFinalizer
		}
		if change(&mailbox, "mail.example.com/storage") {
			return ctrl.Result{}, api.Update(ctx, &mailbox)
		}
		return ctrl.Result{}, nil
	}

	return ctrl.NewControllerManagedBy(manager).For(&v1.Mailbox{}).Complete(reconcile.Func(hold))
}
