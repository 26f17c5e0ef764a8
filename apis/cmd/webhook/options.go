package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"time"
)

type options struct {
	host          string
	port          int
	shutdownDelay time.Duration
	certDir       string

	// The rest is for a self-managed certificate.
	certSecret      string
	namespace       string
	service         string
	registration    string
	certDuration    time.Duration
	certRenewBefore time.Duration
	kubeconfig      string
}

// parseOptions writes to help only when asked for it, and then returns flag.ErrHelp.
func parseOptions(args []string, help io.Writer) (options, error) {
	var o options
	flags := flag.NewFlagSet("webhook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)

	flags.StringVar(&o.host, "host", "127.0.0.1", "address to listen on; empty for every address")
	flags.IntVar(&o.port, "port", 9443, "port of the webhook, /healthz and /readyz")
	flags.DurationVar(&o.shutdownDelay, "shutdown-delay", 0,
		"how long to go on serving after SIGTERM, while traffic moves to other pods")
	flags.StringVar(&o.certDir, "cert-dir", "", "folder with tls.crt and tls.key, which are reloaded when they change")

	flags.StringVar(&o.certSecret, "cert-secret", "",
		"existing Secret in which to issue and rotate a certificate, in place of --cert-dir")
	flags.StringVar(&o.namespace, "namespace", "", "with --cert-secret: namespace of the Secret and the Service")
	flags.StringVar(&o.service, "service", "", "with --cert-secret: Service whose DNS name the certificate is for")
	flags.StringVar(&o.registration, "registration", "",
		"with --cert-secret: name of the mutating and the validating webhook configuration, which get the CA")
	flags.DurationVar(&o.certDuration, "cert-duration", 90*24*time.Hour,
		"with --cert-secret: how long a certificate is valid")
	flags.DurationVar(&o.certRenewBefore, "cert-renew-before", 30*24*time.Hour,
		"with --cert-secret: how long before it expires a certificate is replaced")
	flags.StringVar(&o.kubeconfig, "kubeconfig", "",
		"with --cert-secret: the cluster; by default the one that the pod runs in")

	if err := flags.Parse(args); err != nil {
		if errors.Is(err, flag.ErrHelp) {
			flags.SetOutput(help)
			flags.Usage()
		}
		return o, err
	}
	if flags.NArg() > 0 {
		return o, fmt.Errorf("unexpected argument %q: only flags are taken", flags.Arg(0))
	}

	return o, o.validate()
}

func (o options) validate() error {
	switch {
	case o.port < 1 || o.port > 65535:
		return fmt.Errorf("--port must be from 1 to 65535, not %d", o.port)
	case o.shutdownDelay < 0:
		return errors.New("--shutdown-delay must not be negative")
	case (o.certDir == "") == (o.certSecret == ""):
		return errors.New("give exactly one of --cert-dir and --cert-secret")
	case o.certSecret == "":
		return nil
	case o.namespace == "" || o.service == "" || o.registration == "":
		return errors.New("--cert-secret needs --namespace, --service and --registration")
	case o.certRenewBefore < time.Second || o.certRenewBefore > o.certDuration-2*time.Second:
		// Certificates count in whole seconds. One that is due when issued would be replaced without end.
		return errors.New("--cert-renew-before must be at least 1s, and at least 2s shorter than --cert-duration")
	case o.certDuration > authorityDuration/2:
		return fmt.Errorf("--cert-duration must be at most %s, half the life of the CA", authorityDuration/2)
	}

	return nil
}
