package shipped

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
)

const (
	admissionGroup = "admissionregistration.k8s.io"
	crdKind        = "CustomResourceDefinition"
)

// IsCRD holds only for a whole one, and not for a patch of kustomize's, which has the kind and little else.
func IsCRD(object manifest.Object) bool {
	definition := object.Node.Get("spec")
	return object.Kind == crdKind && definition.Get("names").Exists() && definition.Get("versions").Exists()
}

// IsRegistration holds only for a whole one, which unlike a patch must have sideEffects.
func IsRegistration(object manifest.Object) bool {
	isWhole := func(webhook source.Node) bool { return webhook.Get("sideEffects").Exists() }
	return hasRegistrationKind(object) && slices.ContainsFunc(object.Node.Get("webhooks").Items(), isWhole)
}

func hasRegistrationKind(object manifest.Object) bool {
	return strings.HasSuffix(object.Kind, "WebhookConfiguration")
}

// IsPolicy holds for bindings too.
func IsPolicy(object manifest.Object) bool {
	return object.GroupKind().Group == admissionGroup && strings.Contains(object.Kind, "AdmissionPolicy")
}

// Parse returns the objects in a file. After an error, it still returns those that it could read.
func Parse(name string, content []byte) ([]manifest.Object, error) {
	documents, lastErr := source.Parse(name, content)
	nodes, _ := source.Objects(documents) // the rest are no manifests

	var objects []manifest.Object
	for _, node := range nodes {
		raw, err := node.JSON()
		if err != nil {
			lastErr = err
			continue
		}
		objects = append(objects, manifest.Object{Head: jsonval.HeadOf(raw), Node: node, JSON: raw})
	}
	return objects, lastErr
}

// workloadKinds may run a webhook.
var workloadKinds = []string{"Deployment", "DaemonSet", "StatefulSet"}

func isWorkload(object manifest.Object) bool { return slices.Contains(workloadKinds, object.Kind) }

func converts(object manifest.Object) bool {
	return IsCRD(object) && object.Node.Get("spec", "conversion", "strategy").Text() == "Webhook"
}

func isNamedAs(object manifest.Object) func(manifest.Object) bool {
	return func(other manifest.Object) bool {
		return other.Name == object.Name && other.String() == object.String()
	}
}

// outlivingWebhook returns a test for what admission still needs of these objects once the webhook is gone.
func outlivingWebhook(objects []manifest.Object) func(manifest.Object) bool {
	var paramKinds, paramNames []string
	var anyName bool
	for _, policy := range lists.Filter(objects, IsPolicy) {
		paramKinds = append(paramKinds, policy.Node.Get("spec", "paramKind", "kind").Text())
		paramNames = append(paramNames, policy.Node.Get("spec", "paramRef", "name").Text())
		anyName = anyName || policy.Node.Get("spec", "paramRef", "selector").Exists()
	}

	return func(object manifest.Object) bool {
		isParam := slices.Contains(paramKinds, object.Kind) && (anyName || slices.Contains(paramNames, object.Name))
		return IsCRD(object) || IsPolicy(object) || isParam
	}
}

// withValue returns an object of the same file that has another value.
func withValue(object manifest.Object, value jsonval.Value) manifest.Object {
	edited, _ := Parse(object.Node.File, jsonval.Encode(value))
	if len(edited) != 1 {
		return object
	}
	return edited[0]
}

func filesOf(objects []manifest.Object) []string {
	return lists.Distinct(lists.Map(objects, func(object manifest.Object) string { return object.Node.File }))
}
