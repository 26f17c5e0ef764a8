package scaffold

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/scaffold/draft"
	"github.com/unhook/unhook/internal/scaffold/shipped"
	"github.com/unhook/unhook/spec"
)

const baselineHeader = `# What the project shipped with its webhook, as unhook init found it, less its policies and the
# contents of its Secrets. Leave it as it is while you move the rules: it is what they must match.
`

// baseline freezes what the webhook works with today. If the baseline shared the
// CRDs with the candidate, a bound or a default added to them would change both, and show in neither.
func (s *suite) baseline() (draft.File, error) {
	objects := lists.Filter(s.component.Objects, servesWebhook)

	documents := []string{baselineHeader}
	for _, object := range slices.Concat(missingNamespaces(objects), lists.Map(objects, frozen)) {
		document, err := yaml.JSONToYAML(jsonval.Encode(object))
		if err != nil {
			return draft.File{}, err
		}
		documents = append(documents, string(document))
	}

	return draft.File{Path: s.path(baselineFile), Content: strings.Join(documents, "---\n")}, nil
}

// servesWebhook reports whether a webhook may need an object, to be called or to start.
func servesWebhook(object manifest.Object) bool {
	isData := object.APIVersion == "v1" && object.Name != "" &&
		slices.Contains([]string{"Namespace", "Service", "ConfigMap", "Secret"}, object.Kind)

	return isData || shipped.IsCRD(object) || shipped.IsRegistration(object)
}

// frozen returns an object with no secret, and no caBundle, which is often a placeholder. unhook has its own.
func frozen(object manifest.Object) jsonval.Map {
	fields := jsonval.Object(object.JSON)

	switch {
	case object.Kind == "Secret":
		delete(fields, "data")
		delete(fields, "stringData")
		delete(fields, "type") // most types require data
	case shipped.IsCRD(object):
		fields = jsonval.Remove(fields, jsonval.Keys("spec", "conversion", "webhook", "clientConfig", "caBundle"))
	case shipped.IsRegistration(object):
		for i := range object.Node.Get("webhooks").Items() {
			fields = jsonval.Remove(fields, jsonval.Keys("webhooks").Item(i).Key("clientConfig", "caBundle"))
		}
	}
	return fields
}

// missingNamespaces returns those of the webhooks' Services that are not among the objects. A chart leaves its
// namespace to helm, and a knative program reads it before it serves.
func missingNamespaces(objects []manifest.Object) []jsonval.Map {
	var names []string
	for _, registration := range lists.Filter(objects, shipped.IsRegistration) {
		for _, webhook := range registration.Node.Get("webhooks").Items() {
			names = append(names, webhook.Get("clientConfig", "service", "namespace").Text())
		}
	}

	var missing []jsonval.Map
	for _, name := range lists.Distinct(names) {
		isIt := func(object manifest.Object) bool { return object.Kind == "Namespace" && object.Name == name }
		if name != "" && !slices.ContainsFunc(objects, isIt) {
			missing = append(missing, namespace(name, nil))
		}
	}
	return missing
}

func namespace(name string, labels map[string]string) jsonval.Map {
	metadata := jsonval.Map{"name": name}
	if len(labels) > 0 {
		metadata["labels"] = labels
	}
	return jsonval.Map{"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}
}

// inPlace returns fields as a manifest on the line of their object, so that a refusal names the project's file.
func inPlace(object manifest.Object, fields jsonval.Map) spec.Manifest {
	breaks := strings.Repeat("\n", cmp.Or(object.Position().Line, 1)-1)
	return spec.Manifest{Path: object.Node.File, Data: append([]byte(breaks), jsonval.Encode(fields)...)}
}
