package webhook_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"k8s.io/klog/v2/textlogger"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

func boilOver() { panic("boiled over") }
func runDry()   { panic(errors.New("ran dry")) }

// recovering is a controller-runtime webhook, which answers a panic with a denial.
func recovering(fault func(), logger logr.Logger) http.HandlerFunc {
	hook := &admission.Webhook{
		LogConstructor: func(_ logr.Logger, request *admission.Request) logr.Logger {
			return admission.DefaultLogConstructor(logger, request)
		},
		Handler: admission.HandlerFunc(func(context.Context, admission.Request) admission.Response {
			fault()
			return admission.Allowed("")
		}),
	}
	return hook.ServeHTTP
}

// addPanics gives the test's program its paths that panic.
func addPanics(mux *http.ServeMux) {
	for name, fault := range map[string]func(){"boil": boilOver, "dry": runDry} {
		mux.HandleFunc("/plain/"+name, func(http.ResponseWriter, *http.Request) { fault() })
		mux.Handle("/json/"+name, recovering(fault, logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, nil))))
		mux.Handle("/text/"+name, recovering(fault, logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, nil))))
		mux.Handle("/klog/"+name, recovering(fault, textlogger.NewLogger(textlogger.NewConfig())))
	}

	mux.HandleFunc("/die", func(http.ResponseWriter, *http.Request) {
		go boilOver()
		select {}
	})
	mux.HandleFunc("/python", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(os.Stderr, "Traceback (most recent call last):\n"+
			"  File \"vat.py\", line 3, in check\n    spec['depth']\nKeyError: 'depth'\nlater\n")
		w.WriteHeader(http.StatusInternalServerError)
	})
}

// stackOf matches a failure whose stack starts at a function of this file.
func stackOf(reason, function string) OmegaMatcher {
	return MatchError(MatchRegexp(reason + `.*\n    \S+\.` + function + ` at \S+/panics_test.go:\d+(\n|$)`))
}

func TestEachCallOfAProgramGetsItsOwnStack(t *testing.T) {
	relay, _ := standalone(t, program("serve"))
	defer func() { _ = relay.Close() }()

	for _, style := range []string{"/plain", "/json", "/text", "/klog"} {
		t.Run(style, func(t *testing.T) {
			check := func(path string, want OmegaMatcher) {
				summary, _ := ask(t.Context(), relay, style+path)
				if matches, _ := want.Match(summary.Failure); !matches {
					t.Error(want.FailureMessage(summary.Failure))
				}
			}

			var calls sync.WaitGroup
			for range 4 {
				calls.Go(func() { check("/boil", stackOf("panic: boiled over", "boilOver")) })
				calls.Go(func() { check("/dry", stackOf("panic: ran dry", "runDry")) })
			}
			calls.Wait()

			first, _ := ask(t.Context(), relay, style+"/boil")
			check("/boil", MatchError(first.Failure.Error()))
		})
	}
}

func TestTheStackOfAProgramThatDies(t *testing.T) {
	relay, _ := standalone(t, program("serve"))
	summary, _ := ask(t.Context(), relay, "/die")

	NewWithT(t).Expect(summary.Failure).To(stackOf("panic: boiled over", "boilOver"))
	wantError(t, relay.Close(), "exited (exit status 2) during the run")
}

func TestAPythonTraceback(t *testing.T) {
	relay, _ := standalone(t, program("serve"))
	defer func() { _ = relay.Close() }()
	summary, _ := ask(t.Context(), relay, "/python")

	NewWithT(t).Expect(summary.Failure).To(MatchError(MatchRegexp(`(?s)HTTP 500.*vat.py.*KeyError: 'depth'$`)))
}

func TestTheStackOfAHandler(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"a plain one":          func(http.ResponseWriter, *http.Request) { boilOver() },
		"controller-runtime's": recovering(boilOver, logr.Discard()),
	} {
		t.Run(name, func(t *testing.T) {
			// A panic is no denial, though it comes with the code of one.
			relay := connected(t, &spec.Webhook{Handler: handler, DenialCodes: []int{500}})
			summary, _ := ask(t.Context(), relay, "/")

			NewWithT(t).Expect(summary.Failure).To(stackOf("boiled over", "boilOver"))
		})
	}
}

// A transport may take a broken connection that it had used before for one that was idle too long, and post again.
func TestAPanicIsSentOnce(t *testing.T) {
	var panics atomic.Int32
	mux := http.NewServeMux()
	mux.Handle("/", answering(allowed))
	mux.HandleFunc("/panic", func(http.ResponseWriter, *http.Request) {
		panics.Add(1)
		boilOver()
	})
	relay := connected(t, overTLS(t, mux))

	ask(t.Context(), relay, "/")
	summary, _ := ask(t.Context(), relay, "/panic")

	g := NewWithT(t)
	g.Expect(summary.Failure).To(And(HaveOccurred(), Not(MatchError(webhook.ErrNoAnswer))))
	g.Expect(panics.Load()).To(BeEquivalentTo(1))
}
