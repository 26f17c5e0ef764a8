package webhook_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/gosource/scan"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// glazes returns a target whose source is to be read.
func glazes(flags ...string) spec.Target {
	return spec.Target{Dir: "testdata/glazehook", Webhook: &spec.Webhook{
		Command: slices.Concat([]string{"go", "run"}, flags, []string{".", "$(PORT)", "$(CERT_DIR)"}),
		Source:  []string{gosource.MainModule},
		Env:     map[string]string{},
	}}
}

// studio starts one target many times, with one build.
type studio struct {
	target  spec.Target
	cluster webhook.Cluster
}

func newStudio(t *testing.T, target spec.Target) studio {
	cluster := webhook.Cluster{Certificate: must(webhook.Mint()), Build: &webhook.Build{}}
	t.Cleanup(func() { NewWithT(t).Expect(cluster.Build.Close()).To(Succeed()) })
	return studio{target, cluster}
}

// glazer is a relay to one process of glazehook.
type glazer struct {
	*webhook.Relay
	// validate is the relay's path, and impatient the same with a timeout of one second.
	validate, impatient string
}

func (s studio) start(t *testing.T) glazer {
	t.Helper()

	backend, err := webhook.Start(t.Context(), s.target, s.cluster)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	relay := &webhook.Relay{}
	relay.Connect(backend)
	t.Cleanup(func() { _ = relay.Close() })

	const registration = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration,
		metadata: {name: glazes}, webhooks: [{name: glazes.example.com, admissionReviewVersions: [v1],
		sideEffects: None, timeoutSeconds: 1, clientConfig: {url: "https://glazes.example.com/validate"}}]}`
	data := "---\n" + strings.Join(strings.Fields(registration), " ")
	s.target.Manifests = []spec.Manifest{{Path: "glazes.yaml", Data: []byte(data)}}
	bundle := must(manifest.Load(t.Context(), s.target))
	relay.Redirect(bundle, "", nil)

	return glazer{
		Relay: relay, validate: route(relay, spec.ValidatingWebhook, hookName, "/validate"),
		impatient: *bundle.Hooks()[0].ClientConfig.URL,
	}
}

// send calls a path of the relay about a glaze, with more extra information if there is any.
func (z glazer) send(ctx context.Context, trace *webhook.Trace, path, glazeSpec, extra string) {
	review := fmt.Sprintf(`{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{"uid":"u",`+
		`"object":{"spec":%s},"userInfo":{"extra":{%q:[%q]%s}}}}`, glazeSpec, webhook.TraceKey, trace.ID, extra)

	request := httptest.NewRequestWithContext(ctx, http.MethodPost, path, strings.NewReader(review))
	z.ServeHTTP(httptest.NewRecorder(), request)
}

// test makes a request under test, of one call.
func (z glazer) test(t *testing.T, path, glazeSpec string) (webhook.Summary, *gosource.Trail) {
	trace := z.Begin(t.Context())
	trace.UnderTest = true
	z.send(t.Context(), trace, path, glazeSpec, "")

	summary := z.End(trace)
	return summary, z.Trail(summary, oneError)
}

// refusal returns what refused a request, and "alone" if it was.
func (z glazer) refusal(t *testing.T, glazeSpec string) string {
	summary, trail := z.test(t, z.validate, glazeSpec)
	if trail == nil {
		return fmt.Sprint("no trail; ", summary.Failure)
	}

	words := lists.Map(trail.Refused, func(i int) string { return z.Source().Catalog.Rejections[i].Message })
	if trail.Alone {
		words = append(words, "alone")
	}
	return strings.Join(words, ", ")
}

// goAfter returns a go that runs a line of shell first.
func goAfter(t *testing.T, line string) string {
	tool := filepath.Join(t.TempDir(), "go")
	script := fmt.Sprintf("#!/bin/sh\n%s\nexec '%s' \"$@\"\n", line, must(exec.LookPath("go")))

	NewWithT(t).Expect(os.WriteFile(tool, []byte(script), 0o700)).To(Succeed())
	return tool
}

func TestCountedProgram(t *testing.T) {
	target := glazes()
	target.Webhook.Command[0] = goAfter(t, `echo "$1" >>"$0.verbs"`)
	verbs := func() string { return string(must(os.ReadFile(target.Webhook.Command[0] + ".verbs"))) }

	s := newStudio(t, target)
	NewWithT(t).Expect(s.start(t).Source().Unseen).To(BeEmpty())
	atFirst := verbs()

	for name, test := range map[string]func(*testing.T, glazer){
		"calls at once are told apart":   testCallsAtOnce,
		"repeats are not counted":        testRepeats,
		"a call that hangs disturbs":     testHungCall,
		"a panic has its stack":          testCountedPanic,
		"broken counters leave no trail": testBrokenCounters,
	} {
		t.Run(name, func(t *testing.T) { test(t, s.start(t)) })
	}

	t.Run("a restart runs no go", func(t *testing.T) { NewWithT(t).Expect(verbs()).To(Equal(atFirst)) })

	t.Run("an exit is told as under go run", func(t *testing.T) {
		g, plain := NewWithT(t), newStudio(t, glazes())
		plain.target.Webhook.Source = nil

		exit := func(s studio) string {
			z := s.start(t)
			z.test(t, z.validate, `{"trial":"exit"}`)
			g.Eventually(func() string { return z.refusal(t, `{}`) }, time.Minute).Should(ContainSubstring("it exited"))
			return fmt.Sprint(z.refusal(t, `{}`), z.Close())
		}
		g.Expect(exit(s)).To(And(Equal(exit(plain)), HaveSuffix("exit status 3")))

		failure := func(s studio) error {
			s.target.Webhook.Env["TRIAL"] = "exit"
			_, err := webhook.Start(t.Context(), s.target, s.cluster)
			return err
		}
		g.Expect(failure(s)).To(MatchError(And(Equal(failure(plain).Error()), ContainSubstring("bucket is empty"))))
	})
}

func testCallsAtOnce(t *testing.T, z glazer) {
	cases := [][2]string{
		{`{"trial":"slow","cone":11}`, "too hot, alone"},
		{`{"trial":"slow","coats":4}`, "too thick, alone"},
		{`{"trial":"slow","cone":11,"coats":4}`, "too hot, too thick"},
		{`{"trial":"slow"}`, ""},
	}

	parallel.Limited(24, 8, func(i int) {
		glaze, want := cases[i%4][0], cases[i%4][1]

		old := z.Begin(t.Context())
		z.send(t.Context(), old, z.validate, `{"cone":11,"coats":4}`, "")
		z.End(old)

		if got := z.refusal(t, glaze); got != want {
			t.Errorf("%s: got %q, want %q", glaze, got, want)
		}
	})
}

func testRepeats(t *testing.T, z glazer) {
	g, mutate := NewWithT(t), route(z.Relay, spec.MutatingWebhook, hookName, "/mutate")
	_, coloured := z.test(t, mutate, `{"colour":"red"}`)
	_, defaulted := z.test(t, mutate, `{}`)
	g.Expect(defaulted).NotTo(Equal(coloured))

	trace := z.Begin(t.Context())
	trace.UnderTest = true
	z.send(t.Context(), trace, mutate, `{"colour":"red"}`, "")
	z.send(t.Context(), trace, mutate, `{}`, fmt.Sprintf(`,%q:[%q]`, webhook.ProbeKey, webhook.TraceProbe))
	g.Expect(z.Trail(z.End(trace), oneError)).To(Equal(coloured))
}

func testHungCall(t *testing.T, z glazer) {
	g := NewWithT(t)

	// On a busy machine a call may time out before it gets to the handler.
	g.Eventually(func() string {
		summary, trail := z.test(t, z.impatient, `{"trial":"hang","coats":4}`)
		g.Expect(summary.Failure).To(MatchError(webhook.ErrNoAnswer))
		g.Expect(trail).To(BeNil())
		return z.refusal(t, `{"cone":11}`)
	}, time.Minute).Should(Equal("too hot"))

	z.test(t, z.validate, `{"trial":"wake"}`)
	g.Eventually(func() string { return z.refusal(t, `{"cone":11}`) }, time.Minute).Should(Equal("too hot, alone"))
}

func testCountedPanic(t *testing.T, z glazer) {
	g := NewWithT(t)

	g.Expect(z.refusal(t, `{"trial":"panic"}`)).To(MatchRegexp(`main.misbehave at .*/testdata/glazehook/main.go:\d+`))
	g.Eventually(func() string { return z.refusal(t, `{"cone":11}`) }, time.Minute).Should(Equal("too hot, alone"))
}

func testBrokenCounters(t *testing.T, z glazer) {
	g := NewWithT(t)

	for _, glaze := range []string{`{"trial":"close","cone":11}`, `{"cone":11}`} {
		summary, trail := z.test(t, z.validate, glaze)
		g.Expect(summary.Denials).To(ConsistOf(HaveField("Message", "too hot")))
		g.Expect(trail).To(BeNil())
	}
}

func TestAPortInTheFlagsIsBuiltAnew(t *testing.T) {
	s := newStudio(t, glazes("-ldflags", "-X=main.port=$(PORT)"))
	for range 2 {
		NewWithT(t).Expect(s.start(t).refusal(t, `{"cone":11}`)).To(Equal("too hot, alone"))
	}
}

func TestSourceThatIsNotSeen(t *testing.T) {
	closing := glazes()
	closing.Webhook.Env["TRIAL"] = "close"

	uncovered := glazes()
	uncovered.Webhook.Command[0] = goAfter(t, `case $* in *-covermode*) exit 1 ;; esac`)

	unlisted := glazes()
	unlisted.Webhook.Command[0] = goAfter(t, `case $* in *-export*) exit 1 ;; esac`)

	wrapped := glazes()
	wrapped.Webhook.Command = append([]string{"env"}, wrapped.Webhook.Command...)

	for want, target := range map[string]spec.Target{
		"its command is not `go run`":     wrapped,
		"its command has -exec":           glazes("-exec=env"),
		"go cannot list its packages":     unlisted,
		"does not build with coverage":    uncovered,
		"does not hand over its counters": closing,
	} {
		t.Run(want, func(t *testing.T) {
			g, z := NewWithT(t), newStudio(t, target).start(t)
			g.Expect(z.Source().Unseen).To(ContainSubstring(want))
			g.Expect(z.Source().Catalog).To(BeNil())

			summary, trail := z.test(t, z.validate, `{"cone":11}`)
			g.Expect(summary.Denials).To(ConsistOf(HaveField("Message", "too hot")))
			g.Expect(trail).To(BeNil())
		})
	}

	eachWay(t, func(t *testing.T, way reach) {
		g, w := NewWithT(t), way(t, answering(allowed))
		g.Expect(connected(t, w).Source()).To(BeZero())

		w.Source = []string{gosource.MainModule}
		g.Expect(connected(t, w).Source().Unseen).To(HaveSuffix("not a `go run` command"))
	})
}

func TestStartsThatFail(t *testing.T) {
	start := func(ctx context.Context, target spec.Target) error {
		_, err := webhook.StartStandalone(ctx, target, &manifest.Bundle{})
		return err
	}

	t.Run("a program that does not compile", func(t *testing.T) {
		counted, plain := glazes(), glazes()
		counted.Dir, plain.Webhook.Source = t.TempDir(), nil
		plain.Dir = counted.Dir
		writeFile(t, filepath.Join(plain.Dir, "go.mod"), []byte("module broken\n"))
		writeFile(t, filepath.Join(plain.Dir, "main.go"), []byte("package main\nfunc main() { fire() }\n"))

		NewWithT(t).Expect(start(t.Context(), counted)).To(And(
			MatchError(start(t.Context(), plain).Error()), MatchError(ContainSubstring("undefined: fire"))))
	})

	t.Run("a pattern that matches nothing", func(t *testing.T) {
		target := glazes()
		target.Webhook.Source = []string{"./kilns/..."}

		NewWithT(t).Expect(start(t.Context(), target)).To(And(
			MatchError(scan.ErrNoPackage), MatchError(ContainSubstring("./kilns/..."))))
	})

	t.Run("a go that never ends", func(t *testing.T) {
		target := glazes()
		target.Webhook.Command[0], target.Webhook.StartTimeout = goAfter(t, "sleep 3600"), 100*time.Millisecond

		NewWithT(t).Expect(start(t.Context(), target)).To(MatchError(ContainSubstring("did not serve within 100ms")))
	})

	t.Run("a run that is stopped", func(t *testing.T) {
		reason := errors.New("the potter left")
		ctx, stop := context.WithCancelCause(t.Context())
		stop(reason)

		NewWithT(t).Expect(start(ctx, glazes())).To(MatchError(reason))
	})
}

func oneError(string) int { return 1 }
