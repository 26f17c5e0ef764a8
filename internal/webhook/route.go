package webhook

import (
	"cmp"
	"net"
	"net/url"
	"path"
	"strconv"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/utils/ptr"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// The default of timeoutSeconds, and its limit, which is also what a conversion webhook has.
const (
	defaultTimeoutSeconds = 10
	maxTimeoutSeconds     = 30
)

// route is one registered webhook.
type route struct {
	kind         spec.EnforcerKind
	registration string
	name         string

	// host and path are where a cluster would call. The host is only named, never dialled.
	host, path string
	timeout    time.Duration

	hasSideEffects bool
}

func newRoute(kind spec.EnforcerKind, name string, config admissionv1.WebhookClientConfig) route {
	to := route{kind: kind, name: name, timeout: maxTimeoutSeconds * time.Second}

	if service := config.Service; service != nil {
		port := strconv.Itoa(int(ptr.Deref(service.Port, 443)))
		to.host = net.JoinHostPort(service.Name+"."+service.Namespace+".svc", port)
		to.path = ptr.Deref(service.Path, "")
	} else if address, err := url.Parse(ptr.Deref(config.URL, "")); err == nil {
		to.host, to.path = address.Host, address.Path
	}

	to.host = cmp.Or(to.host, "localhost")
	return to
}

func routeOf(hook manifest.Hook) route {
	to := newRoute(hook.Kind, hook.Name, *hook.ClientConfig)
	to.registration = hook.Object.Name
	to.timeout = time.Duration(ptr.Deref(*hook.TimeoutSeconds, defaultTimeoutSeconds)) * time.Second
	to.hasSideEffects = HasSideEffects(hook)
	return to
}

// PathOf returns the path at which a registered webhook is called, as its handler sees it.
func PathOf(hook manifest.Hook) string { return path.Join("/", routeOf(hook).path) }

// HasSideEffects reports whether a webhook declares that it does more on a real request than on a dry run.
func HasSideEffects(hook manifest.Hook) bool {
	return ptr.Deref(hook.SideEffects, "") == admissionv1.SideEffectClassNoneOnDryRun
}

// admits is false of a conversion webhook.
func (r route) admits() bool {
	return r.kind == spec.MutatingWebhook || r.kind == spec.ValidatingWebhook
}
