package main

import (
	"errors"
	"flag"
	"io"
	"strings"
	"testing"
)

const selfManagedArgs = "--cert-secret=s --namespace=n --service=s --registration=r"

func TestListensOnLoopbackByDefault(t *testing.T) {
	opts, err := parseOptions([]string{"--cert-dir=certs"}, io.Discard)
	if err != nil || opts.host != "127.0.0.1" {
		t.Errorf("got host %q and %v, want 127.0.0.1", opts.host, err)
	}
}

func TestHelp(t *testing.T) {
	var help strings.Builder
	_, err := parseOptions([]string{"--help"}, &help)
	if !errors.Is(err, flag.ErrHelp) || !strings.Contains(help.String(), "-cert-dir") {
		t.Errorf("got %v and %q, want the flags", err, &help)
	}
}

func TestBadArguments(t *testing.T) {
	for _, test := range []struct{ name, args, want string }{
		{"no certificate", "", "exactly one of"},
		{"two certificates", selfManagedArgs + " --cert-dir=certs", "exactly one of"},
		{"an unknown flag", "--tls", "-tls"},
		{"a stray word", "--cert-dir=certs serve", `"serve"`},
		{"port 0", "--cert-dir=certs --port=0", "--port must be"},
		{"a negative delay", "--cert-dir=certs --shutdown-delay=-1s", "--shutdown-delay"},
		{"a Secret with no namespace", selfManagedArgs + " --namespace=", "needs --namespace"},
		{"a renewal that is always due", selfManagedArgs + " --cert-duration=720h", "shorter than --cert-duration"},
		{"a certificate that nears the CA's end", selfManagedArgs + " --cert-duration=87600h", "life of the CA"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := parseOptions(strings.Fields(test.args), io.Discard)
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
		})
	}
}

func TestCannotStart(t *testing.T) {
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	for _, test := range []struct {
		name string
		opts options
		want string
	}{
		{"an empty folder", options{certDir: t.TempDir()}, "--cert-dir must hold"},
		{"no cluster", options{certSecret: "s"}, "give --kubeconfig"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if err := serve(t.Context(), test.opts); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
		})
	}
}
