package builtin

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unhook/unhook/internal/jsonval"
)

const (
	tokenPath    = "/var/run/secrets/kubernetes.io/serviceaccount"
	tokenSources = `{"defaultMode":420,"sources":[
		{"serviceAccountToken":{"expirationSeconds":3607,"path":"token"}},
		{"configMap":{"name":"kube-root-ca.crt","items":[{"key":"ca.crt","path":"ca.crt"}]}},
		{"downwardAPI":{"items":[{"path":"namespace","fieldRef":{"apiVersion":"v1","fieldPath":"metadata.namespace"}}]}}
	]}`
)

// Upgrade returns an accepted object of a version 1 recording as it would be recorded today. Those were
// made with the ServiceAccount plugin off and nothing masked, and their webhooks may no longer exist.
func Upgrade(stored, object, oldObject json.RawMessage, legacy bool) json.RawMessage {
	masked := Written{object, oldObject}.Mask(stored, time.Time{})
	if kindOf(stored) != pod || legacy {
		return masked
	}

	// The plugin acts on a create, which for an update was that of the old object.
	created := object
	if oldObject != nil {
		created = oldObject
	}

	recorded := jsonval.Object(masked)
	isMirror := jsonval.Get(recorded, jsonval.Keys("metadata", "annotations", corev1.MirrorPodAnnotationKey))
	if spec := specOf(recorded); spec != nil && isMirror == jsonval.Absent {
		addAccount(spec, specOf(jsonval.Object(created)))
	}
	return jsonval.Encode(recorded)
}

// addAccount does what the plugin does for an account that says nothing. The plugin runs
// before the webhooks, so what it adds to a list comes straight after what was sent.
func addAccount(spec, sent jsonval.Map) {
	if isUnset(spec["serviceAccountName"]) {
		spec["serviceAccountName"], spec["serviceAccount"] = DefaultAccount, DefaultAccount
	}
	if sent["automountServiceAccountToken"] == false {
		return
	}

	volumeName := maskedVolume
	for _, volume := range slices.Backward(mapsIn(sent["volumes"])) {
		if name, _ := volume["name"].(string); strings.HasPrefix(name, "kube-api-access-") {
			volumeName = name
		}
	}

	mounted := false
	for _, list := range containerLists {
		for _, container := range mapsIn(spec[list]) {
			mounted = addMount(container, sent[list], volumeName) || mounted
		}
	}

	if mounted && named(spec["volumes"], volumeName) == nil {
		volume := jsonval.Map{"name": volumeName, "projected": jsonval.ValueOf([]byte(tokenSources))}
		insert(spec, "volumes", len(mapsIn(sent["volumes"])), volume)
	}
}

// addMount reports whether the container lacked a token, and so was given the mount.
func addMount(container jsonval.Map, sentContainers jsonval.Value, volumeName string) bool {
	mounts := mapsIn(container["volumeMounts"])
	if slices.ContainsFunc(mounts, func(mount jsonval.Map) bool { return mount["mountPath"] == tokenPath }) {
		return false
	}

	// For a container that a webhook adds, the plugin runs again.
	name, _ := container["name"].(string)
	if sent := named(sentContainers, name); sent != nil {
		mounts = mapsIn(sent["volumeMounts"])
	}

	mount := jsonval.Map{"name": volumeName, "mountPath": tokenPath, "readOnly": true}
	insert(container, "volumeMounts", len(mounts), mount)
	return true
}
