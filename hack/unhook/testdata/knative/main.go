// Command knative is the Mailbox webhook on knative.dev/pkg. It issues its own
// certificate, keeps it in a Secret, and writes the rules, path and authority of
// its registrations when it starts.
package main

import (
	"context"
	"log"
	"os"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"knative.dev/pkg/controller"
	"knative.dev/pkg/injection"
	"knative.dev/pkg/signals"
	"knative.dev/pkg/webhook"
	"knative.dev/pkg/webhook/certificates"
	"knative.dev/pkg/webhook/resourcesemantics"
	"knative.dev/pkg/webhook/resourcesemantics/defaulting"
	"knative.dev/pkg/webhook/resourcesemantics/validation"
)

// main takes the steps of sharedmain, less its profiling, metrics and probe
// servers. Like the webhook's own, they can only listen on every interface.
func main() {
	ctx := webhook.WithOptions(signals.NewContext(), webhook.Options{
		ServiceName: os.Getenv("WEBHOOK_SERVICE"), SecretName: "mailroom-cert", Port: webhook.PortFromEnv(8443),
	})
	ctx = injection.WithNamespaceScope(ctx, os.Getenv("SYSTEM_NAMESPACE"))
	ctx, startInformers := injection.EnableInjectionOrDie(ctx, injection.ParseAndGetRESTConfigOrDie())

	kinds := map[schema.GroupVersionKind]resourcesemantics.GenericCRD{
		{Group: "mail.example.com", Version: "v1", Kind: "Mailbox"}: &mailbox{},
	}

	same := func(ctx context.Context) context.Context { return ctx }
	defaulter := defaulting.NewAdmissionController(ctx, "defaulting.mail.example.com", "/default", kinds, same, true)
	validator := validation.NewAdmissionController(ctx, "validation.mail.example.com", "/validate", kinds, same, true)
	server, err := webhook.New(ctx, []any{defaulter.Reconciler, validator.Reconciler})
	if err != nil {
		log.Fatal(err)
	}

	issuer := certificates.NewController(ctx, nil)
	go func() {
		startInformers()
		server.InformersHaveSynced()
		if err := controller.StartAll(ctx, issuer, defaulter, validator); err != nil {
			log.Fatal(err)
		}
	}()

	if err := server.Run(ctx.Done()); err != nil {
		log.Fatal(err)
	}
}
