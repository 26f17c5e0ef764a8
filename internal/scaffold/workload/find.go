package workload

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/scaffold/draft"
)

// Find returns what runs behind the Service of the objects' registrations.
func Find(objects []manifest.Object, notes *draft.Notes) Workload {
	at := calledAddress(objects, notes)
	service := findService(objects, at)
	target := targetPort(service, at.port)

	w := Workload{
		Namespace: cmp.Or(at.namespace, service.Namespace),
		Service:   cmp.Or(at.name, service.Name),
		port:      target.IntValue(),
	}

	c, isSelected := findContainer(containersOf(objects), service, target)
	switch {
	case c == nil:
		return w
	case isSelected && service.Name == at.name:
		notes.Find("the webhook's container: %s, in %s", c.Name, c.owner())
	default:
		notes.Guess("container %s of %s serves the webhook; no registration leads to it", c.Name, c.owner())
	}
	if c.unread != nil {
		notes.LeaveOut("a part of %s, which cannot be read: %v", c.owner(), c.unread)
	}

	w.Namespace = cmp.Or(w.Namespace, c.object.Namespace)
	w.read(*c, target, decodeAll[corev1.ConfigMap](objects, "ConfigMap"))
	return w
}

// read fills in all that comes from the container.
func (w *Workload) read(c container, target intstr.IntOrString, configMaps []corev1.ConfigMap) {
	w.name, w.Image = c.owner(), c.Image
	w.port = cmp.Or(c.declaredPort(target), w.port, c.likelyPort())
	w.ports = lists.Map(c.Ports, func(port corev1.ContainerPort) int { return int(port.ContainerPort) })

	w.mounts = mountsOf(c, configMaps)
	w.environment = environmentOf(c, cmp.Or(w.Namespace, "default"), configMaps)

	w.Command = lists.Map(slices.Concat(c.Command, c.Args), w.environment.expand)
	w.Executable, w.arguments = splitCommand(w.Command, len(c.Command) > 0, w.environment)

	for _, word := range w.arguments {
		if isFlag(word) {
			break
		}
		w.Subcommand = append(w.Subcommand, word)
	}
}

// container is one of a Deployment, a StatefulSet or a DaemonSet.
type container struct {
	corev1.Container
	pod    corev1.PodTemplateSpec
	object manifest.Object
	// unread is why the object was not decoded in full.
	unread error
}

func (c container) owner() string { return c.object.Kind + " " + c.object.Name }

func containersOf(objects []manifest.Object) []container {
	var containers []container
	for _, object := range ofKind(objects, "Deployment", "StatefulSet", "DaemonSet") {
		var decoded appsv1.DaemonSet // all three have their pod at spec.template
		err := json.Unmarshal(object.JSON, &decoded)

		for _, c := range decoded.Spec.Template.Spec.Containers {
			containers = append(containers, container{c, decoded.Spec.Template, object, err})
		}
	}
	return containers
}

// findContainer returns the likeliest of the containers that a Service selects. If it selects none, that is the
// likeliest of all, or nil if there is nothing to go by.
func findContainer(all []container, service corev1.Service, target intstr.IntOrString) (_ *container, selected bool) {
	selector := labels.SelectorFromSet(service.Spec.Selector)
	candidates := lists.Filter(all, func(c container) bool {
		return !selector.Empty() && selector.Matches(labels.Set(c.pod.Labels))
	})

	selected = len(candidates) > 0
	if !selected {
		candidates = lists.Filter(all, func(c container) bool { return len(all) == 1 || c.likelihood(target) > 0 })
	}
	if len(candidates) == 0 {
		return nil, false
	}

	best := slices.MaxFunc(candidates, func(a, b container) int { return a.likelihood(target) - b.likelihood(target) })
	return &best, selected
}

var isSidecar = regexp.MustCompile(`proxy|sidecar|envoy|reloader|exporter`).MatchString

// likelihood weighs the signs that a container serves the webhook. Each outweighs all that follow it.
func (c container) likelihood(target intstr.IntOrString) int {
	if isSidecar(c.Name) && !mentionsWebhook(c.Name) {
		return 0
	}

	weight := 0
	for _, sign := range []bool{
		c.declaredPort(target) != 0,
		mentionsWebhook(c.Name),
		mentionsWebhook(c.object.Name),
		slices.ContainsFunc(c.Ports, func(port corev1.ContainerPort) bool { return mentionsWebhook(port.Name) }),
		slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return mentionsTLS(m.MountPath) }),
		mentionsWebhook(strings.Join(c.Args, " ")),
		slices.Contains([]string{"manager", "controller", "operator"}, c.Name),
	} {
		weight *= 2
		if sign {
			weight++
		}
	}
	return weight
}

// declaredPort returns the number of a target port that the container declares, or 0.
func (c container) declaredPort(target intstr.IntOrString) int {
	for _, port := range c.Ports {
		if target == intstr.FromString(port.Name) || target == intstr.FromInt32(port.ContainerPort) {
			return int(port.ContainerPort)
		}
	}
	return 0
}

// likelyPort returns the port whose name says that it is the webhook's, or 0.
func (c container) likelyPort() int {
	for _, port := range c.Ports {
		if (mentionsWebhook(port.Name) || port.Name == "https" && len(c.Ports) == 1) && !nameOf(port.Name).isAside() {
			return int(port.ContainerPort)
		}
	}
	return 0
}
