package admit

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/google/uuid"
	"k8s.io/apiserver/pkg/storage/names"

	"github.com/unhook/unhook/internal/jsonval"
)

// withoutGenerated returns an accepted object less what the server generates.
func withoutGenerated(raw json.RawMessage) json.RawMessage {
	object := jsonval.Object(raw)
	metadata, _ := object["metadata"].(map[string]any)
	uid, _ := metadata["uid"].(string)
	for _, key := range jsonval.GeneratedMetadata {
		delete(metadata, key)
	}

	stored := jsonval.Encode(object)
	if uuid.Validate(uid) == nil && bytes.Contains(stored, []byte(uid)) {
		stored = bytes.ReplaceAll(stored, []byte(uid), []byte("<uid>")) // a Job's labels hold it, for one
	}
	return stored
}

// generatedNameMask returns what hides the random end of a name that the server
// made up: with the generateName "kiln-", it turns kiln-b7z2q into kiln-xxxxx.
func generatedNameMask(object Object) func(string) string {
	prefix := jsonval.HeadOf(object.JSON).GenerateName
	prefix = strings.ToValidUTF8(prefix[:min(len(prefix), names.MaxGeneratedNameLength)], "")
	if prefix == "" {
		return func(text string) string { return text }
	}

	const randomEnd = `[bcdfghjklmnpqrstvwxz2456789]{5}\b`
	generated := regexp.MustCompile(`(^|[^\w.-])(` + regexp.QuoteMeta(prefix) + `)` + randomEnd)
	return func(text string) string { return generated.ReplaceAllString(text, "${1}${2}xxxxx") }
}
