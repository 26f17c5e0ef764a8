package manifest

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// withoutHelmHooks leaves out what `helm template` prints and a release does not leave in the cluster.
// It names those hooks that admission may need, and also the ones that it cannot be sure of and keeps.
func (b *Bundle) withoutHelmHooks(objects []Object, target spec.Target) []Object {
	needed := []string{namespaceKind.Kind}
	for _, object := range lists.Filter(objects, Object.isAdmission) {
		needed = append(needed, object.Node.Get("spec", "paramKind", "kind").Text())
	}

	var kept []Object
	for _, object := range objects {
		fault, isSometimesThere := object.helmHookFault()

		// Any cluster may be the one that still has a webhook, and a CRD or a
		// registration that only the first install applied is there after an upgrade.
		outlasts := slices.Contains([]string{crdKind, validatingWebhooksKind, mutatingWebhooksKind}, object.Kind)
		stays := fault == "" || object.helmArgs == nil || (isSometimesThere && (target.Webhook != nil || outlasts))

		outcome := "so it was left out"
		if stays {
			kept, outcome = append(kept, object), "yet it was taken as installed"
		} else {
			b.Skipped = append(b.Skipped, object.String())
		}

		if fault != "" && (object.isAdmission() || slices.Contains(needed, object.Kind)) {
			b.addFinding(spec.FindingUpgrade, spec.StatusPass, object,
				"is a Helm hook that %s, %s; if it must last, remove its helm.sh/hook annotation", fault, outcome)
		}
	}
	return kept
}

// helmHookFault says why an install or an upgrade would end without the object, or returns "".
func (o Object) helmHookFault() (fault string, isSometimesThere bool) {
	annotations := o.Node.Get("metadata", "annotations")
	has := func(key string, values ...string) bool {
		return slices.ContainsFunc(strings.Split(annotations.Get(key).Text(), ","), func(value string) bool {
			return slices.Contains(values, strings.ToLower(strings.TrimSpace(value)))
		})
	}

	const events = "helm.sh/hook"
	installs, upgrades := has(events, "pre-install", "post-install"), has(events, "pre-upgrade", "post-upgrade")

	switch {
	case !annotations.Get(events).Exists() || o.inChartCRDs || has(events, "crd-install"): // a leftover of Helm 2
		return "", true
	case !installs && !upgrades:
		return "no install or upgrade applies", false
	case has("helm.sh/hook-delete-policy", "hook-succeeded") && o.Kind != crdKind: // helm never deletes a CRD's hook
		return "helm deletes once it has applied it", false
	case !upgrades:
		return "helm upgrade does not apply", true
	case !installs:
		return "helm install does not apply", true
	}
	return "", true
}
