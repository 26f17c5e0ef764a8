package scaffold

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
)

func hasCRDKind(object manifest.Object) bool { return object.Kind == "CustomResourceDefinition" }

func hasRegistrationKind(object manifest.Object) bool {
	return strings.HasSuffix(object.Kind, "WebhookConfiguration")
}

// isCRD holds only for a whole one; see isPatch.
func isCRD(object manifest.Object) bool {
	definition := object.Node.Get("spec")
	return hasCRDKind(object) && definition.Get("names").Exists() && definition.Get("versions").Exists()
}

// isRegistration holds only for a whole one, which must have sideEffects; see isPatch.
func isRegistration(object manifest.Object) bool {
	isWhole := func(webhook source.Node) bool { return webhook.Get("sideEffects").Exists() }
	return hasRegistrationKind(object) && slices.ContainsFunc(object.Node.Get("webhooks").Items(), isWhole)
}

// isPatch finds kustomize's patches of CRDs and registrations, which have the kind and little else.
func isPatch(object manifest.Object) bool {
	return (hasCRDKind(object) && !isCRD(object)) || (hasRegistrationKind(object) && !isRegistration(object))
}

// isPolicy holds for bindings too.
func isPolicy(object manifest.Object) bool {
	return object.GroupKind().Group == admissionGroup && strings.Contains(object.Kind, "AdmissionPolicy")
}

const admissionGroup = "admissionregistration.k8s.io"

func hasConversionWebhook(object manifest.Object) bool {
	return isCRD(object) && object.Node.Get("spec", "conversion", "strategy").Text() == "Webhook"
}

// isInFolder returns a test for the objects whose file is anywhere beneath a folder.
func isInFolder(folder string) func(manifest.Object) bool {
	return func(object manifest.Object) bool { return strings.HasPrefix(object.Node.File, folder+"/") }
}

// outlivesWebhook reports whether admission needs an object once the webhook is gone.
func (p *project) outlivesWebhook(object manifest.Object) bool {
	return isCRD(object) || isPolicy(object) || p.isParam(object)
}

// isParam reports whether some binding names the object, and some policy its kind.
func (p *project) isParam(object manifest.Object) bool {
	namesIt := func(binding manifest.Object) bool {
		return isPolicy(binding) && binding.Node.Get("spec", "paramRef", "name").Text() == object.Name
	}
	namesItsKind := func(policy manifest.Object) bool {
		return policy.Node.Get("spec", "paramKind", "kind").Text() == object.Kind
	}

	return object.Name != "" && p.has(namesIt) && p.has(namesItsKind)
}

// parse returns the objects in a file. After an error, it still returns those that it could read.
func parse(name string, content []byte) ([]manifest.Object, error) {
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
