package workload

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/scaffold/draft"
)

var mentionsWebhook = regexp.MustCompile(`(?i)webhook|admission`).MatchString

// decodeAll returns the objects of some kinds, as far as each decodes. To judge them is the engine's job.
func decodeAll[T any](objects []manifest.Object, kinds ...string) []T {
	return lists.Map(ofKind(objects, kinds...), func(object manifest.Object) (value T) {
		_ = json.Unmarshal(object.JSON, &value)
		return value
	})
}

func ofKind(objects []manifest.Object, kinds ...string) []manifest.Object {
	return lists.Filter(objects, func(object manifest.Object) bool { return slices.Contains(kinds, object.Kind) })
}

// address is a port of a Service, as a registration names it.
type address struct {
	namespace, name string
	port            int32
}

// calledAddress returns the Service that has the most webhooks, counting first those on the objects' own CRDs.
// A chart may bring another project's webhook along.
func calledAddress(objects []manifest.Object, notes *draft.Notes) address {
	var called []address
	var groups []string
	all, own := map[address]int{}, map[address]int{}

	crds := ofKind(objects, "CustomResourceDefinition")
	for _, crd := range crds {
		groups = append(groups, crd.Node.Get("spec", "group").Text())
	}
	isOwn := func(rule admissionv1.RuleWithOperations) bool {
		return slices.ContainsFunc(rule.APIGroups, func(group string) bool { return slices.Contains(groups, group) })
	}

	// The mutating form has the same fields.
	for _, registration := range decodeAll[admissionv1.ValidatingWebhookConfiguration](
		objects, "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration") {
		for _, hook := range registration.Webhooks {
			if hook.ClientConfig.Service == nil {
				continue
			}

			at := addressOf(*hook.ClientConfig.Service)
			called = append(called, at)
			all[at]++
			if slices.ContainsFunc(hook.Rules, isOwn) {
				own[at]++
			}
		}
	}
	if len(called) == 0 {
		return conversionAddress(crds)
	}

	best := slices.MaxFunc(called, func(a, b address) int { return cmp.Or(own[a]-own[b], all[a]-all[b]) })
	if slices.ContainsFunc(called, func(other address) bool { return other.name != best.name }) {
		notes.Guess("the webhook is behind Service %s; the registrations call others too", best.name)
	}
	return best
}

func conversionAddress(crds []manifest.Object) address {
	for _, crd := range crds {
		var service admissionv1.ServiceReference

		written, err := crd.Node.Get("spec", "conversion", "webhook", "clientConfig", "service").JSON()
		if err == nil && json.Unmarshal(written, &service) == nil && service.Name != "" {
			return addressOf(service)
		}
	}
	return address{}
}

func addressOf(service admissionv1.ServiceReference) address {
	return address{service.Namespace, service.Name, ptr.Deref(service.Port, 443)}
}

// findService returns the Service at an address, or else the likeliest, or else the zero one.
// Names differ where the registrations were read without their overlay's prefix.
func findService(objects []manifest.Object, at address) corev1.Service {
	services := decodeAll[corev1.Service](objects, "Service")

	for _, fits := range []func(corev1.Service) bool{
		func(s corev1.Service) bool { return s.Name == at.name && s.Namespace == at.namespace },
		func(s corev1.Service) bool { return s.Name == at.name },
		func(s corev1.Service) bool {
			return strings.HasSuffix(s.Name, "-"+at.name) || strings.HasSuffix(at.name, "-"+s.Name)
		},
		func(s corev1.Service) bool { return mentionsWebhook(s.Name) && !strings.Contains(s.Name, "metrics") },
	} {
		if i := slices.IndexFunc(services, fits); i >= 0 {
			return services[i]
		}
	}
	return corev1.Service{}
}

// targetPort returns where a Service sends what comes to a port, or zero.
func targetPort(service corev1.Service, port int32) intstr.IntOrString {
	ports := service.Spec.Ports

	i := slices.IndexFunc(ports, func(p corev1.ServicePort) bool { return p.Port == cmp.Or(port, 443) })
	if len(ports) == 1 {
		i = 0
	}
	if i < 0 {
		return intstr.IntOrString{}
	}
	return cmp.Or(ports[i].TargetPort, intstr.FromInt32(ports[i].Port))
}
