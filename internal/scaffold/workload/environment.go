package workload

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

const (
	loopback = "127.0.0.1"

	fromSecret = "init reads no Secret"
	notKnown   = "the manifests give no value"
)

// environment is a container's variables.
type environment struct {
	values map[string]string
	// unknown has the variables that have no value here, each with the reason.
	unknown map[string]string
}

// environmentOf resolves a container's variables in the kubelet's order. It never reads a Secret.
func environmentOf(c container, namespace string, configMaps []corev1.ConfigMap) environment {
	e := environment{values: map[string]string{}, unknown: map[string]string{}}

	for _, from := range c.EnvFrom {
		if ref := from.SecretRef; ref != nil {
			e.unknown["envFrom "+ref.Name] = fromSecret
		}
		if ref := from.ConfigMapRef; ref != nil {
			configMap, found := findConfigMap(configMaps, ref.Name)
			if !found && !ptr.Deref(ref.Optional, false) {
				e.unknown["envFrom "+ref.Name] = notKnown
			}
			for key, value := range configMap.Data {
				e.set(from.Prefix+key, withDefaults(value), true)
			}
		}
	}

	for _, variable := range c.Env {
		switch from := variable.ValueFrom; {
		case from == nil:
			e.set(variable.Name, e.expand(variable.Value), true)
		case from.SecretKeyRef != nil:
			delete(e.values, variable.Name)
			e.unknown[variable.Name] = fromSecret
		case from.ConfigMapKeyRef != nil:
			configMap, _ := findConfigMap(configMaps, from.ConfigMapKeyRef.Name)
			value, found := configMap.Data[from.ConfigMapKeyRef.Key]
			if found || !ptr.Deref(from.ConfigMapKeyRef.Optional, false) {
				e.set(variable.Name, withDefaults(value), found)
			}
		default:
			value, found := c.downward(from, namespace)
			e.set(variable.Name, value, found)
		}
	}

	return e
}

func findConfigMap(configMaps []corev1.ConfigMap, name string) (corev1.ConfigMap, bool) {
	i := slices.IndexFunc(configMaps, func(configMap corev1.ConfigMap) bool { return configMap.Name == name })
	if i < 0 {
		return corev1.ConfigMap{}, false
	}
	return configMaps[i], true
}

func (e environment) set(name, value string, isKnown bool) {
	delete(e.values, name)
	delete(e.unknown, name)

	if isKnown {
		e.values[name] = value
	} else {
		e.unknown[name] = notKnown
	}
}

// downward returns what the downward API would give a pod that ran on this machine.
func (c container) downward(from *corev1.EnvVarSource, namespace string) (string, bool) {
	if ref := from.ResourceFieldRef; ref != nil {
		side, resource, _ := strings.Cut(ref.Resource, ".")
		sides := map[string]corev1.ResourceList{"limits": c.Resources.Limits, "requests": c.Resources.Requests}

		amount, found := sides[side][corev1.ResourceName(resource)]
		divisor := cmp.Or(ref.Divisor.MilliValue(), 1000)
		return strconv.FormatInt((amount.MilliValue()+divisor-1)/divisor, 10), found
	}
	if from.FieldRef == nil {
		return "", false
	}

	field, key, _ := strings.Cut(strings.TrimSuffix(from.FieldRef.FieldPath, "']"), "['")
	value, found := map[string]string{
		"metadata.namespace":      namespace,
		"metadata.name":           c.object.Name + "-0",
		"metadata.uid":            "00000000-0000-4000-8000-000000000000",
		"metadata.labels":         c.pod.Labels[key],
		"metadata.annotations":    c.pod.Annotations[key],
		"spec.nodeName":           "localhost",
		"spec.serviceAccountName": cmp.Or(c.pod.Spec.ServiceAccountName, "default"),
		"status.podIP":            loopback,
		"status.podIPs":           loopback,
		"status.hostIP":           loopback,
		"status.hostIPs":          loopback,
	}[field]
	return value, found
}

var kubeletReference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expand fills in ${NAME:=default} as an installer would, and then $(NAME) as the kubelet does:
// $$ is an escape, and a name that has no value stays as it is.
func (e environment) expand(text string) string {
	return kubeletReference.ReplaceAllStringFunc(withDefaults(text), func(reference string) string {
		if reference == "$$" {
			return "$"
		}
		if value, found := e.values[strings.Trim(reference, "$()")]; found {
			return value
		}
		return reference
	})
}

// envsubstDefault matches ${NAME:=default} and ${NAME:-default}, with no other inside it.
var envsubstDefault = regexp.MustCompile(`\$\{\w+:?[=-](?:"([^{}"]*)"|'([^{}']*)'|([^{}]*))\}`)

func withDefaults(text string) string {
	for envsubstDefault.MatchString(text) {
		text = envsubstDefault.ReplaceAllString(text, "$1$2$3")
	}
	return text
}

var installerReference = regexp.MustCompile(`\$\{[A-Z][A-Z0-9_]*\}`)

// whyUnknown returns why an expanded text still has a hole in it, or "".
func (e environment) whyUnknown(text string) string {
	for _, reference := range kubeletReference.FindAllString(text, -1) {
		if reason := e.unknown[strings.Trim(reference, "$()")]; reason != "" {
			return reason
		}
	}

	if installerReference.MatchString(text) {
		return notKnown
	}
	return ""
}
