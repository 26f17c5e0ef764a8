package enginetest_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/spec"
)

// kilnHook returns a registration for kilns, whose name is also its path. more are further keys of its webhook.
func kilnHook(kind, name, more string) spec.Manifest {
	return spec.Manifest{Path: name + ".yaml", Data: fmt.Appendf(nil, `
apiVersion: admissionregistration.k8s.io/v1
kind: %sWebhookConfiguration
metadata: {name: %s}
webhooks:
  - {name: %[2]s.example.com, admissionReviewVersions: [v1], %s,
    clientConfig: {service: {namespace: pottery, name: hook, path: /%[2]s}},
    rules: [{apiGroups: [pottery.example.com], apiVersions: [v1], operations: ["*"], resources: [kilns]}]}
`, kind, name, more)}
}

// openKilns starts one target with the kilns' schema, and returns a way to ask it.
func openKilns(
	t *testing.T, engine spec.Engine, w *spec.Webhook, manifests ...spec.Manifest,
) func(spec.Request) spec.Outcome {
	crd := spec.Manifest{Path: "crd.yaml", Data: []byte(fixture.Files()["crd.yaml"])}
	target := spec.Target{Name: "t", Manifests: append(manifests, crd), StripCEL: true, Webhook: w}

	session, err := spec.Open(t.Context(), &spec.Suite{Targets: []spec.Target{target}}, engine)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { NewWithT(t).Expect(session.Close()).To(Succeed()) })

	return func(request spec.Request) spec.Outcome {
		return session.Try(t.Context(), spec.Case{Request: request}).Outcomes[target.Name]
	}
}

func kilnNamed(name string) json.RawMessage {
	return fmt.Appendf(nil,
		`{"apiVersion":"pottery.example.com/v1","kind":"Kiln","metadata":{"name":%q},"spec":{"fuel":"gas"}}`, name)
}

// deciding returns a webhook that is told the name in its path.
func deciding(decide func(hook string, request admission.Request) admission.Response) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handle := func(_ context.Context, request admission.Request) admission.Response {
			return decide(strings.TrimPrefix(r.URL.Path, "/"), request)
		}
		(&admission.Webhook{Handler: admission.HandlerFunc(handle)}).ServeHTTP(w, r)
	})
}

func TestWhatAWebhookIsTold(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine spec.Engine) {
		g := NewWithT(t)

		var told []string
		var mutex sync.Mutex
		handler := deciding(func(hook string, request admission.Request) admission.Response {
			mutex.Lock()
			defer mutex.Unlock()

			told = append(told, fmt.Sprintf("%s %s %s: %t %t %v", hook, request.Operation, request.Name,
				*request.DryRun, strings.Contains(string(request.Options.Raw), "dryRun"), request.UserInfo.Extra))
			return admission.Allowed("")
		})
		ask := openKilns(t, engine, &spec.Webhook{Handler: handler, DryRun: new(true)},
			kilnHook("Mutating", "pure", "sideEffects: None"),
			kilnHook("Validating", "ledger", "sideEffects: NoneOnDryRun"))

		kiln := kilnNamed("own")
		update := spec.Request{Object: kiln, OldObject: kiln, Given: []json.RawMessage{kilnNamed("given")}}
		g.Expect(ask(update).Verdict).To(Equal(spec.Accepted))
		g.Expect(ask(spec.Request{Operation: spec.Delete, OldObject: kiln, Legacy: true}).Verdict).
			To(Equal(spec.Accepted))

		var want []string
		for _, request := range []string{"CREATE given", "CREATE own", "UPDATE own", "DELETE own"} {
			want = append(want, "pure "+request+": false false map[]", "ledger "+request+": true true map[]")
		}
		g.Expect(told).To(Equal(want))
	})
}

// warningPolicy only warns, so that envtest repeats each request to find what it did.
func warningPolicy(condition string) spec.Manifest {
	return spec.Manifest{Path: "policy.yaml", Data: fmt.Appendf(nil, `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: warner}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [pottery.example.com], apiVersions: [v1], operations: [CREATE], resources: [kilns]}]
  validations: [{expression: %q, message: the policy spoke}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: warner}
spec: {policyName: warner, validationActions: [Warn]}
`, condition)}
}

func TestCELSeesARealRequest(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine spec.Engine) {
		handler := deciding(func(string, admission.Request) admission.Response {
			return admission.Allowed("").WithWarnings("the webhook spoke")
		})
		ask := openKilns(t, engine, &spec.Webhook{Handler: handler}, warningPolicy("request.dryRun"), kilnHook(
			"Validating", "real", `sideEffects: None, matchConditions: [{name: real, expression: "!request.dryRun"}]`))

		NewWithT(t).Expect(ask(spec.Request{Object: kilnNamed("a")}).Warnings).
			To(ConsistOf(HaveSuffix("the policy spoke"), "the webhook spoke"))
	})
}

func TestDenialsAndFailures(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine spec.Engine) {
		g := NewWithT(t)

		var panics atomic.Int32
		handler := deciding(func(hook string, request admission.Request) admission.Response {
			var code int32
			if request.Name == hook+"-panics" {
				panics.Add(1)
				panic("cracked")
			}
			if _, err := fmt.Sscanf(request.Name, hook+"-%d", &code); err != nil {
				return admission.Allowed("")
			}
			return admission.Errored(code, errors.New("spec.fuel: is damp")).WithWarnings("dry it")
		})
		ask := openKilns(t, engine, &spec.Webhook{Handler: handler, DenialCodes: []int{500, 504}},
			kilnHook("Mutating", "m", "sideEffects: None"), kilnHook("Validating", "v", "sideEffects: None"),
			kilnHook("Validating", "ledger", "sideEffects: NoneOnDryRun, objectSelector: {matchLabels: {kept: books}}"),
			warningPolicy("true"))
		create := func(name string) spec.Outcome { return ask(spec.Request{Object: kilnNamed(name)}) }

		for _, hook := range []string{"m", "v"} {
			plain := create(hook + "-403")
			g.Expect(plain.Errors).To(ConsistOf(spec.Cause{Field: "spec.fuel", Message: "is damp"}))
			g.Expect(create(hook + "-500")).To(Equal(plain))
			g.Expect(create(hook + "-504")).To(Equal(plain))

			g.Expect(create(hook + "-503")).To(And(
				HaveField("Verdict", spec.Errored), HaveField("Message", ContainSubstring("`denialCodes: [503]`"))))

			g.Expect(create(hook + "-panics")).To(And(
				HaveField("Verdict", spec.Errored), HaveField("Message", MatchRegexp(`cracked.*\n.*sound_test.go`))))
			g.Expect(panics.Swap(0)).To(BeEquivalentTo(1))
		}

		// The suite need not choose until a request gets to the webhook with side effects.
		kept := strings.Replace(string(kilnNamed("a")), `"name"`, `"labels":{"kept":"books"},"name"`, 1)
		g.Expect(ask(spec.Request{Object: []byte(kept)})).To(And(HaveField("Fault", spec.FaultTarget),
			HaveField("Message", MatchRegexp("ledger.example.com.*NoneOnDryRun.*`dryRun: false`"))))
	})
}

// serial returns a webhook that works on one call at a time, and the most calls that it has held.
func serial(work time.Duration) (http.Handler, *atomic.Int32) {
	var working sync.Mutex
	var held, peak atomic.Int32

	return deciding(func(string, admission.Request) admission.Response {
		held.Add(1)
		working.Lock()
		defer working.Unlock()

		time.Sleep(work)
		peak.Store(max(peak.Load(), held.Add(-1)+1))
		return admission.Allowed("")
	}), &peak
}

func TestASerialWebhookPassesUnderAnyLoad(t *testing.T) {
	const requests = 64

	for name, concurrency := range map[string]int{"backing off": 0, "one call at a time": 1} {
		t.Run(name, func(t *testing.T) {
			eachEngine(t, func(t *testing.T, engine spec.Engine) {
				// All the calls together need more than three times the timeout.
				handler, peak := serial(50 * time.Millisecond)
				ask := openKilns(t, engine, &spec.Webhook{Handler: handler, Concurrency: concurrency},
					kilnHook("Validating", "a", "sideEffects: None, timeoutSeconds: 2"),
					kilnHook("Validating", "b", "sideEffects: None, timeoutSeconds: 2"))

				outcomes := make([]spec.Outcome, requests)
				parallel.Limited(requests, requests, func(i int) {
					outcomes[i] = ask(spec.Request{Object: kilnNamed("a")})
				})

				g := NewWithT(t)
				g.Expect(outcomes).To(HaveEach(HaveField("Verdict", spec.Accepted)))
				if concurrency > 0 {
					g.Expect(peak.Load()).To(BeEquivalentTo(concurrency))
				}
			})
		})
	}
}
