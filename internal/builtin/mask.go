// Package builtin knows what an API server adds to objects of its own kinds: the time,
// random names, and a Pod's service account. None of that may tell two targets apart.
//
// A value is replaced and never removed, so a field that only one target sets is still a
// difference. A value that the case wrote is left alone. A Service needs nothing, since
// a dry run gives each the same address and ports.
package builtin

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"time"

	"github.com/google/uuid"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/jsonval"
)

var (
	pod            = schema.GroupKind{Kind: "Pod"}
	limitRange     = schema.GroupKind{Kind: "LimitRange"}
	signingRequest = schema.GroupKind{Group: "certificates.k8s.io", Kind: "CertificateSigningRequest"}
	tokenRequest   = schema.GroupKind{Group: "authentication.k8s.io", Kind: "TokenRequest"}
)

// stamped lists the fields that a registry strategy or a default sets to the present time.
var stamped = map[schema.GroupKind][]string{
	pod:            {"status.conditions[*].lastTransitionTime"},
	signingRequest: {"status.conditions[*].lastTransitionTime", "status.conditions[*].lastUpdateTime"},

	{Kind: "PersistentVolume"}:                            {"status.lastPhaseTransitionTime"},
	{Group: "apiregistration.k8s.io", Kind: "APIService"}: {"status.conditions[*].lastTransitionTime"},
	{Group: "resource.k8s.io", Kind: "DeviceTaintRule"}:   {"spec.taint.timeAdded"},
	{Group: "resource.k8s.io", Kind: "ResourceSlice"}: {
		"spec.devices[*].taints[*].timeAdded", "spec.devices[*].basic.taints[*].timeAdded",
	},
}

// requesterKeys are in a requester's extra information. One names the server's certificate, and the rest are unhook's.
var requesterKeys = regexp.MustCompile(`^(unhook/|authentication\.kubernetes\.io/credential-id$)`)

// Written are the objects of a request, as its case has them.
type Written []json.RawMessage

func (w Written) has(text string) bool {
	return slices.ContainsFunc(w, func(object json.RawMessage) bool { return bytes.Contains(object, []byte(text)) })
}

func kindOf(raw json.RawMessage) schema.GroupKind {
	head := jsonval.HeadOf(raw)
	return schema.FromAPIVersionAndKind(head.APIVersion, head.Kind).GroupKind()
}

// Mask returns an accepted object with a fixed text in place of what the server made up,
// for a request that began at since. See also [Written.MaskTokenVolume].
func (w Written) Mask(stored json.RawMessage, since time.Time) json.RawMessage {
	kind, object := kindOf(stored), jsonval.Object(stored)
	if object == nil {
		return stored
	}

	isNow := func(text string) bool {
		at, err := time.Parse(time.RFC3339, text)
		return err == nil && !at.Before(since.Truncate(time.Second)) && !at.After(time.Now())
	}
	for _, field := range stamped[kind] {
		w.replace(object, jsonval.ParsePath(field), isNow, "<now>")
	}

	switch kind {
	case limitRange:
		isUID := func(text string) bool { return uuid.Validate(text) == nil }
		w.replace(object, jsonval.Keys("metadata", "name"), isUID, "<uid>")
	case tokenRequest:
		isSet := func(text string) bool { return text != "" }
		w.replace(object, jsonval.Keys("status", "token"), isSet, "<token>")
		w.replace(object, jsonval.Keys("status", "expirationTimestamp"), isSet, "<expiry>")
	case signingRequest:
		object = withoutRequesterKeys(object)
	}
	return jsonval.Encode(object)
}

// replace puts mask in place of each text at a path that is the server's, and that the case did not write.
func (w Written) replace(parent jsonval.Value, path jsonval.Path, isServers func(string) bool, mask string) {
	if path[0].IsAny() {
		items, _ := parent.(jsonval.List)
		for _, item := range items {
			w.replace(item, path[1:], isServers, mask)
		}
		return
	}

	fields, _ := parent.(jsonval.Map)
	value := fields[path[0].Key]
	if len(path) > 1 {
		w.replace(value, path[1:], isServers, mask)
	} else if text, isText := value.(string); isText && isServers(text) && !w.has(text) {
		fields[path[0].Key] = mask
	}
}

// withoutRequesterKeys is for a CertificateSigningRequest, to which the server copies its
// requester after every mutation. Which keys that has depends on how unhook made the request.
func withoutRequesterKeys(object jsonval.Map) jsonval.Map {
	path := jsonval.Keys("spec", "extra")

	extra, _ := jsonval.Get(object, path).(jsonval.Map)
	for key := range extra {
		if requesterKeys.MatchString(key) {
			delete(extra, key)
		}
	}

	if len(extra) == 0 {
		return jsonval.Remove(object, path)
	}
	return object
}
