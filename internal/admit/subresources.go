package admit

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// checkSubresource refuses one that a CRD does not declare. Of a built-in kind's, the server is the judge.
func checkSubresource(resource manifest.Resource, name string) error {
	if name == "" || !resource.Custom || slices.Contains(resource.Subresources(), name) {
		return nil
	}
	return lacksSubresource(resource, name)
}

func lacksSubresource(resource manifest.Resource, name string) error {
	advice := "remove subresource from the case"

	_, isKnown := subresource.Find(name)
	switch near, isNear := wording.Nearest(name, subresource.Names()); {
	case !isKnown && isNear:
		advice = "did you mean " + near + "?"
	case resource.Custom && (name == subresource.Status || name == subresource.Scale):
		advice = "add it to the CRD, or " + advice
	case !resource.Custom:
		advice = "use a release of Kubernetes that has it, or " + advice
	}

	return CaseError(fmt.Errorf("%s has no %s subresource; %s", resource.Kind, name, advice))
}

// subresourceBody returns such as an Eviction for the object, with the case's patch applied.
func subresourceBody(object Object, name string, patch json.RawMessage) (json.RawMessage, error) {
	own := subresource.Of(name)

	metadata := jsonval.Map{"name": object.Name}
	if object.Namespace != "" {
		metadata["namespace"] = object.Namespace
	}
	body := jsonval.Encode(jsonval.Map{"apiVersion": own.APIVersion, "kind": own.Kind, "metadata": metadata})
	if patch == nil {
		return body, nil
	}

	body, err := jsonval.ApplyPatch(body, patch)
	if err != nil {
		return nil, CaseError(fmt.Errorf(
			"the patch does not apply to an empty %s; write it as a map: %w", own.Kind, err))
	}
	return body, nil
}

// resultOf returns what an accepted call would store, less what the server generates.
func resultOf(call Call, body json.RawMessage) json.RawMessage {
	if call.Operation != spec.Create || call.Subresource == "" {
		return withoutGenerated(body)
	}

	// An eviction and a binding are answered with a Status, and a TokenRequest with a new token.
	if jsonval.HeadOf(body).Kind == "Status" {
		return nil
	}
	return withoutGenerated(jsonval.Encode(jsonval.Remove(jsonval.Object(body), jsonval.Keys("status"))))
}
