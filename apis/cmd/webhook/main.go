// Command webhook serves the admission webhook for NodePool, NodeClaim and
// EC2NodeClass over TLS.
//
// With --cert-dir it reads its certificate from a folder, reloads it when it
// changes, and needs no cluster. With --cert-secret it issues and rotates its own.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	// Budget schedules name time zones, and the image has no zone files.
	_ "time/tzdata"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

func main() {
	opts, err := parseOptions(os.Args[1:], os.Stdout)
	if errors.Is(err, flag.ErrHelp) {
		return
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "webhook: %v; see --help\n", err)
		os.Exit(2)
	}

	logger := logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, nil))
	log.SetLogger(logger)
	klog.SetLogger(logger)

	stopping, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(stopping, stop) // A second signal ends the process at once.
	if err := serve(stopping, opts); err != nil {
		fmt.Fprintln(os.Stderr, "webhook:", err)
		os.Exit(1)
	}
}
