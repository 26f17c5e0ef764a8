package webhook_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	admissionv1beta1 "k8s.io/api/admission/v1beta1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	webhookrequest "k8s.io/apiserver/pkg/admission/plugin/webhook/request"
	webhookutil "k8s.io/apiserver/pkg/util/webhook"

	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

const (
	theUID = "7"
	sound  = `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":"7","allowed":true}}`
)

func soundBut(old, replacement string) http.HandlerFunc {
	return answering(strings.Replace(sound, old, replacement, 1))
}

// soundWith answers soundly, with a status and a header.
func soundWith(code int, header, value string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set(header, value)
		w.WriteHeader(code)
		_, _ = io.WriteString(w, sound)
	}
}

func withStatus(code int) http.HandlerFunc {
	return soundWith(code, "Content-Type", "application/json")
}

// redirecting leads to /moved/. In location, HOST stands for the host that was asked.
func redirecting(code int, location string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path != "/moved/":
			http.Redirect(w, r, strings.Replace(location, "HOST", r.Host, 1), code)
		case r.Method != http.MethodPost:
			w.WriteHeader(http.StatusMethodNotAllowed)
		default:
			answering(sound)(w, r)
		}
	}
}

func compressed(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Encoding", "gzip")
	packer := gzip.NewWriter(w)
	_, _ = io.WriteString(packer, sound)
	_ = packer.Close()
}

// exchange is what became of one call.
type exchange struct {
	Taken bool
	// Requests are those that the webhook got.
	Requests []string
}

// listening returns the handler, and a function that gives the requests since it was last called.
func listening(handler http.Handler) (http.Handler, func() []string) {
	var mutex sync.Mutex
	var requests []string

	listener := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mutex.Lock()
		requests = append(requests, fmt.Sprintln(r.Method, r.RequestURI, len(body) > 0,
			r.Header["Content-Type"], r.Header["Accept"], r.Header["Accept-Encoding"]))
		mutex.Unlock()
		handler.ServeHTTP(w, r)
	})

	return listener, func() (got []string) {
		mutex.Lock()
		defer mutex.Unlock()
		got, requests = requests, nil
		return got
	}
}

// serverTakes calls a validating webhook with the API server's own client, and its own checks.
func serverTakes(t *testing.T, at *spec.Webhook, path string, isBeta bool) bool {
	clients := must(webhookutil.NewClientManager(
		[]schema.GroupVersion{admissionv1beta1.SchemeGroupVersion, admissionv1.SchemeGroupVersion},
		admissionv1beta1.AddToScheme, admissionv1.AddToScheme))
	clients.SetAuthenticationInfoResolver(must(webhookutil.NewDefaultAuthenticationInfoResolver("")))
	client := must(clients.HookClient(webhookutil.ClientConfig{
		URL: strings.TrimSuffix(at.URL, "/") + path, CABundle: must(os.ReadFile(at.CAFile)),
	}))

	var asked, answer runtime.Object = &admissionv1.AdmissionReview{}, &admissionv1.AdmissionReview{}
	if isBeta {
		asked, answer = &admissionv1beta1.AdmissionReview{}, &admissionv1beta1.AdmissionReview{}
	}
	if client.Post().Body(asked).Timeout(30*time.Second).Do(t.Context()).Into(answer) != nil {
		return false
	}

	_, err := webhookrequest.VerifyAdmissionResponse(types.UID(theUID), false, answer)
	return err == nil
}

// relayTakes returns the failure of the same call through a relay.
func relayTakes(t *testing.T, at *spec.Webhook, path string, isBeta bool) error {
	relay := connected(t, at)
	config := registrationv1.WebhookClientConfig{URL: new("https://hook.invalid" + path)}

	version := "v1"
	if isBeta {
		version = "v1beta1"
	}
	trace := relay.Begin(t.Context())
	review := must(json.Marshal(map[string]any{"apiVersion": "admission.k8s.io/" + version, "request": map[string]any{
		"uid": theUID, "userInfo": map[string]any{"extra": map[string][]string{webhook.TraceKey: {trace.ID}}},
	}}))

	own := relay.Route(spec.ValidatingWebhook, hookName, config)
	relay.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, own, bytes.NewReader(review)))
	return relay.End(trace).Failure
}

func TestTheRelayTakesWhatTheServerTakes(t *testing.T) {
	for name, test := range map[string]struct {
		handler       http.HandlerFunc
		path          string
		isBeta, taken bool
	}{
		"200": {handler: withStatus(200), taken: true},
		"201": {handler: withStatus(201), taken: true},
		"204": {handler: withStatus(204)},
		"206": {handler: withStatus(206), taken: true},
		"207": {handler: withStatus(207)},
		"304": {handler: withStatus(304)},
		"403": {handler: withStatus(403)},
		"500": {handler: withStatus(500)},
		"103, and then 200": {taken: true, handler: func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(http.StatusEarlyHints)
			answering(sound)(w, r)
		}},
		"429 with Retry-After": {handler: soundWith(429, "Retry-After", "0")},

		"302, which loses the review": {handler: redirecting(302, "/moved/")},
		"307":                         {handler: redirecting(307, "/moved/"), taken: true},
		"308 to a whole URL":          {handler: redirecting(308, "https://HOST/moved/?a=b"), taken: true},
		"308 for ever":                {handler: redirecting(308, "/again")},

		"a slash at the end": {path: "/check/", taken: true},
		"two slashes":        {path: "//a//b", taken: true},
		"dots":               {path: "/a/../b/./c", taken: true},
		"escapes":            {path: "/a%2Fb%20c%3F", taken: true},
		"the root":           {path: "/", taken: true},

		"plain text":            {handler: soundWith(200, "Content-Type", "text/plain; charset=utf-8"), taken: true},
		"a broken content type": {handler: soundWith(200, "Content-Type", "application/json; ==")},
		"gzip":                  {handler: compressed, taken: true},
		"false gzip":            {handler: soundWith(200, "Content-Encoding", "gzip")},
		"YAML": {taken: true, handler: answering(
			"apiVersion: admission.k8s.io/v1\nkind: AdmissionReview\nresponse:\n  uid: '7'\n  allowed: true\n")},
		"nothing": {handler: answering("")},

		"no uid":                  {handler: soundBut(`"uid":"7",`, "")},
		"another uid":             {handler: soundBut(`"7"`, `"8"`)},
		"no kind":                 {handler: soundBut(`"kind":"AdmissionReview",`, "")},
		"another version":         {handler: soundBut("/v1", "/v1beta1")},
		"a key in the wrong case": {handler: soundBut("response", "Response")},
		"an unknown key":          {handler: soundBut(`"uid"`, `"mood":1,"uid"`), taken: true},
		"a validator's patch":     {handler: soundBut(`"uid"`, `"patch":"W10=","uid"`)},
		"v1beta1":                 {handler: soundBut("/v1", "/v1beta1"), isBeta: true, taken: true},
		"v1beta1, bare":           {handler: answering(allowed), isBeta: true, taken: true},
		"v1 for v1beta1":          {handler: answering(sound), isBeta: true},
	} {
		t.Run(name, func(t *testing.T) {
			g, path := NewWithT(t), cmp.Or(test.path, "/check")
			if test.handler == nil {
				test.handler = answering(sound)
			}
			handler, requests := listening(test.handler)
			served := overTLS(t, handler)

			want := exchange{serverTakes(t, served, path, test.isBeta), requests()}
			g.Expect(want.Taken).To(Equal(test.taken), "the server's own client")

			// The last is how cover's variants share a webhook.
			shared := must(webhook.Start(t.Context(), spec.Target{Webhook: served}, webhook.Cluster{}))
			defer func() { _ = shared.Close() }()
			for _, at := range []*spec.Webhook{served, directly(t, handler), directly(t, shared)} {
				failure := relayTakes(t, at, path, test.isBeta)
				g.Expect(exchange{failure == nil, requests()}).To(Equal(want), "%v", failure)
			}
		})
	}
}

func TestARedirectNeverLeadsOffTheWebhook(t *testing.T) {
	eachWay(t, func(t *testing.T, webhookOf reach) {
		handler, requests := listening(answering(sound))
		elsewhere := must(url.Parse(overTLS(t, handler).URL))

		for _, location := range []string{"https://" + elsewhere.Host + "/moved/", "http://HOST/moved/"} {
			failure := relayTakes(t, webhookOf(t, redirecting(307, location)), "/check", false)
			wantError(t, failure, "unhook calls no address but the webhook's own")
		}
		NewWithT(t).Expect(requests()).To(BeEmpty())
	})
}

func TestAURLsOwnPathComesFirst(t *testing.T) {
	g := NewWithT(t)
	handler, requests := listening(answering(sound))
	served := overTLS(t, handler)
	served.URL += "hooks/"

	g.Expect(relayTakes(t, served, "/check", false)).To(Succeed())
	g.Expect(requests()).To(ConsistOf(HavePrefix("POST /hooks/check?timeout=")))
}
