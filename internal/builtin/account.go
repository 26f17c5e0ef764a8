package builtin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
)

// This file is about the ServiceAccount admission plugin. It gives a new Pod an account,
// that account's image pull secrets, and a volume with a random name, mounted in each container.

// DefaultAccount is the ServiceAccount that a cluster's controllers make in every namespace.
const DefaultAccount = "default"

const maskedVolume = "kube-api-access-xxxxx"

var (
	tokenVolume    = regexp.MustCompile(`\bkube-api-access-[bcdfghjklmnpqrstvwxz2456789]{5}\b`)
	containerLists = []string{"initContainers", "containers"}
)

// MaskTokenVolume turns kube-api-access-b7z2q into kube-api-access-xxxxx, unless the case wrote that name.
func (w Written) MaskTokenVolume(text string) string {
	return tokenVolume.ReplaceAllStringFunc(text, func(name string) string {
		if w.has(name) {
			return name
		}
		return maskedVolume
	})
}

// AccountOf returns the name of the ServiceAccount that a Pod runs as, or "" for another kind.
func AccountOf(object json.RawMessage) string {
	if !bytes.Contains(object, []byte(`"Pod"`)) || kindOf(object) != pod { // most objects need not be parsed
		return ""
	}

	spec := specOf(jsonval.Object(object))
	name, _ := spec["serviceAccountName"].(string)
	olderName, _ := spec["serviceAccount"].(string)
	return cmp.Or(name, olderName, DefaultAccount)
}

// KeepAccount returns the next version of a Pod with what the plugin added to the old one, as a client
// would send it that had read that. Those fields cannot change, so the server refuses an update that lacks them.
func KeepAccount(next, oldAsWritten, oldAsStored json.RawMessage) json.RawMessage {
	object := jsonval.Object(next)
	spec, written, stored := specOf(object), specOf(jsonval.Object(oldAsWritten)), specOf(jsonval.Object(oldAsStored))
	if kindOf(next) != pod || spec == nil {
		return next
	}

	// The first two keys are one field, by its name and its older name.
	for _, keys := range [][]string{{"serviceAccountName", "serviceAccount"}, {"imagePullSecrets"}} {
		isWritten := func(key string) bool { return !isUnset(spec[key]) || !isUnset(written[key]) }
		if !slices.ContainsFunc(keys, isWritten) && !isUnset(stored[keys[0]]) {
			spec[keys[0]] = stored[keys[0]]
		}
	}

	keepAdded(spec, written, stored, "volumes")
	for _, list := range containerLists {
		for _, container := range mapsIn(spec[list]) {
			name, _ := container["name"].(string)
			keepAdded(container, named(written[list], name), named(stored[list], name), "volumeMounts")
		}
	}
	return jsonval.Encode(object)
}

// keepAdded appends to a list of next's the token volume, or its mount, if only stored has that.
func keepAdded(next, written, stored jsonval.Map, key string) {
	for _, item := range mapsIn(stored[key]) {
		name, _ := item["name"].(string)
		if tokenVolume.MatchString(name) && named(written[key], name) == nil && named(next[key], name) == nil {
			insert(next, key, len(mapsIn(next[key])), item)
		}
	}
}

// insert puts an item into a list, at most at its end. It leaves what is no list for the server to refuse.
func insert(parent jsonval.Map, key string, at int, item jsonval.Value) {
	if items, isList := parent[key].(jsonval.List); isList || parent[key] == nil {
		parent[key] = slices.Insert(items, min(at, len(items)), item)
	}
}

func isUnset(value jsonval.Value) bool { return value == "" || jsonval.Empty(value) }

func specOf(object jsonval.Map) jsonval.Map {
	spec, _ := object["spec"].(jsonval.Map)
	return spec
}

func mapsIn(list jsonval.Value) (maps []jsonval.Map) {
	items, _ := list.(jsonval.List)
	for _, item := range items {
		if fields, isMap := item.(jsonval.Map); isMap {
			maps = append(maps, fields)
		}
	}
	return maps
}

// named returns the item of a list that has a name, or nil.
func named(list jsonval.Value, name string) jsonval.Map {
	for _, item := range mapsIn(list) {
		if item["name"] == name {
			return item
		}
	}
	return nil
}
