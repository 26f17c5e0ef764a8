// Command roundtrip is a defaulting webhook for EC2NodeClass that sets no default. Like most that are
// written in Go, it decodes each object into its type and patches in what that encodes to.
// The suite in corpus/roundtrip shows what would change if it were removed. Do not deploy it.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"log"
	"net/http"

	"github.com/go-logr/logr"
	runtimelog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	aws "github.com/unhook/unhook/apis/aws/v1beta1"
)

func main() {
	port := flag.Int("port", 9443, "the port to serve on")
	certDir := flag.String("cert-dir", "", "the folder that holds tls.crt and tls.key")
	flag.Parse()
	runtimelog.SetLogger(logr.Discard())

	server := webhook.NewServer(webhook.Options{Host: "127.0.0.1", Port: *port, CertDir: *certDir})
	server.Register("/default-ec2nodeclass", &admission.Webhook{Handler: admission.HandlerFunc(roundTrip)})

	log.Fatal(server.Start(context.Background()))
}

func roundTrip(_ context.Context, request admission.Request) admission.Response {
	var class aws.EC2NodeClass
	if err := json.Unmarshal(request.Object.Raw, &class); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}

	// A default would be set here.

	encoded, err := json.Marshal(class)
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	return admission.PatchResponseFromRaw(request.Object.Raw, encoded)
}
