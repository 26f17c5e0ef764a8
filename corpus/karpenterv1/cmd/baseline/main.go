// Command baseline lets the unhook command run this module's suite.
//
//	baseline crds                   print the released CRDs
//	baseline serve PORT CERT_DIR    serve the baseline on loopback
package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/unhook/unhook/corpus/karpenterv1/baseline"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "baseline:", err)
		os.Exit(2)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 1 && args[0] == "crds":
		_, err := os.Stdout.Write(baseline.CRDs())
		return err
	case len(args) == 3 && args[0] == "serve":
		server := &http.Server{
			Addr:              net.JoinHostPort("127.0.0.1", args[1]),
			Handler:           baseline.Handler(),
			ReadHeaderTimeout: time.Minute,
		}
		return server.ListenAndServeTLS(filepath.Join(args[2], "tls.crt"), filepath.Join(args[2], "tls.key"))
	}

	return errors.New("usage: baseline crds | baseline serve PORT CERT_DIR")
}
