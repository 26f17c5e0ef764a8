// Command mailroom is a small operator in kubebuilder's layout. The tests that
// build it give it the go.mod of the repository, under its own module's name.
package main

import (
	"flag"
	"log"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	ctrlwebhook "sigs.k8s.io/controller-runtime/pkg/webhook"

	v1 "example.com/mailroom/api/v1"
	v2 "example.com/mailroom/api/v2"
	"example.com/mailroom/internal/controller"
	"example.com/mailroom/internal/webhook"
)

func main() {
	serving := ctrlwebhook.Options{Host: "127.0.0.1"}
	flag.IntVar(&serving.Port, "webhook-port", 9443, "the webhook's port")
	flag.StringVar(&serving.CertDir, "webhook-cert-path", "",
		"the folder of tls.crt and tls.key; by default one beneath TMPDIR")
	unique := flag.Bool("unique-addresses", false, "refuse an address that another mailbox has")
	reconcile := flag.Bool("reconcile", false, "run the controller too")
	flag.Parse()
	ctrl.SetLogger(klog.Background())

	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(v1.GroupVersion, &v1.Mailbox{}, &v1.MailboxList{})
	scheme.AddKnownTypes(v2.GroupVersion, &v2.Mailbox{})
	metav1.AddToGroupVersion(scheme, v1.GroupVersion)

	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		Scheme: scheme, WebhookServer: ctrlwebhook.NewServer(serving), Metrics: metrics.Options{BindAddress: "0"},
	})
	must(err)

	var mailboxes webhook.Mailboxes
	if *unique {
		mailboxes.Siblings = manager.GetClient()
	}

	must(mailboxes.Register(manager))
	if *reconcile {
		must(controller.Register(manager))
	}

	must(manager.Start(ctrl.SetupSignalHandler()))
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
