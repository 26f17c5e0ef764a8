package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admission/v1"
	admissionv1beta1 "k8s.io/api/admission/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/rest"
)

// userAgent is that of the API server's client for admission webhooks.
const userAgent = "kube-apiserver-admission"

// reviewContent is how that client is set up: it reads any encoding, whatever the content type says.
var reviewContent = sync.OnceValue(func() rest.ClientContentConfig {
	scheme := runtime.NewScheme()
	utilruntime.Must(errors.Join(admissionv1beta1.AddToScheme(scheme), admissionv1.AddToScheme(scheme)))

	codec := serializer.NewCodecFactory(scheme).
		LegacyCodec(admissionv1beta1.SchemeGroupVersion, admissionv1.SchemeGroupVersion)
	negotiated := serializer.NegotiatedSerializerWrapper(runtime.SerializerInfo{Serializer: codec})

	return rest.ClientContentConfig{
		ContentType: runtime.ContentTypeJSON,
		Negotiator:  runtime.NewClientNegotiator(negotiated, schema.GroupVersion{}),
	}
})

// call posts a review with client-go's REST client, as the API server does. So the same paths
// are called, the same statuses are answers, and a Retry-After is obeyed.
func (b *Backend) call(ctx context.Context, to route, review []byte) (rest.Result, error) {
	base := b.url
	if base == nil {
		base = &url.URL{Scheme: "https", Host: to.host}
	}

	sender := &http.Client{Transport: b, CheckRedirect: b.checkRedirect}
	client, err := rest.NewRESTClient(base, to.path, reviewContent(), nil, sender)
	if err != nil {
		return rest.Result{}, err
	}

	request := client.Post().Body(review).Param("timeout", to.timeout.String()).WarningHandler(rest.NoWarnings{}).
		SetHeader("Content-Type", runtime.ContentTypeJSON).SetHeader("User-Agent", userAgent)
	result := request.Do(ctx)

	var code int
	answer, err := result.StatusCode(&code).Raw()
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return result, failed.Err // the URL may differ from run to run
	}
	if err != nil && code != 0 {
		return result, statusError{code: code, path: request.URL().Path, body: answer}
	}
	return result, err
}

// statusError is an HTTP status that the API server does not take for an answer.
type statusError struct {
	code int
	path string
	body []byte
}

func (e statusError) Error() string {
	return fmt.Sprintf("it answered HTTP %d at %s: %.200q", e.code, e.path, bytes.TrimSpace(e.body))
}

// checkRedirect follows what the API server would, as long as it leads to the webhook itself.
func (b *Backend) checkRedirect(next *http.Request, earlier []*http.Request) error {
	const maxRedirects = 10 // as in net/http

	to := originOf(next.URL)
	switch {
	case to != originOf(earlier[0].URL) && to != "https://"+b.address:
		return fmt.Errorf("it redirected to %s, and unhook calls no address but the webhook's own; "+
			"make that the webhook's url in the suite, or have the webhook answer itself", to)
	case len(earlier) >= maxRedirects:
		return fmt.Errorf("it redirected %d times, last to %s", maxRedirects, next.URL.Path)
	}
	return nil
}

// originOf returns a URL's scheme and host, with the port even if that goes without saying.
func originOf(address *url.URL) string {
	host := strings.ToLower(address.Host)
	if address.Port() == "" && address.Scheme == "https" {
		host = net.JoinHostPort(strings.ToLower(address.Hostname()), "443")
	}
	return address.Scheme + "://" + host
}
