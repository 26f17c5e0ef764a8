package manifest

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// maxStraySize spares a cluster's export from being parsed whole.
const maxStraySize = 4 << 20

// IsStray reports whether a file that was found in a folder is plainly something else than manifests, as a chart's
// values are. One that cannot be parsed, or has any document that resembles an object, may be a broken manifest.
func IsStray(file string) bool {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxStraySize {
		return false
	}

	text, err := source.ReadFile(file)
	if err != nil || objectStart.Match(text) {
		return false
	}

	documents, err := source.Parse(file, text)
	return err == nil && len(documents) > 0 && !slices.ContainsFunc(documents, resemblesObject)
}

// objectStart spares nearly every manifest a second parse.
var objectStart = regexp.MustCompile(`(?m)^apiVersion:.*\nkind:`)

// resemblesObject is false of a map that has at most one of an object's keys, as Chart.yaml has its apiVersion.
func resemblesObject(document source.Node) bool {
	if document.IsList() {
		return slices.ContainsFunc(lists.Filter(document.Items(), source.Node.IsMap), resemblesObject)
	}
	if !document.IsMap() {
		return true // such as a link that git checked out as text, in place of the manifest
	}

	if _, err := document.JSON(); err != nil {
		return true // such as a template
	}

	entries, _ := document.Entries() // it has a JSON form
	signs := lists.Filter(entries, func(entry source.Entry) bool {
		return slices.Contains([]string{"apiversion", "kind", "metadata", "spec", "items"}, strings.ToLower(entry.Key))
	})
	namesAdmission := func(entry source.Entry) bool {
		return Object{Head: jsonval.Head{APIVersion: entry.Value.Text(), Kind: entry.Value.Text()}}.isAdmission()
	}

	return len(signs) > 1 || slices.ContainsFunc(signs, namesAdmission)
}

// passedOverType is that of the object which stands in for a file that is passed over. As an object
// it lasts through a [Snapshot], and is listed with all else that admission does not need.
const passedOverType = `{"apiVersion":"unhook/v1","kind":"File",`

func passedOver(file string) spec.Manifest {
	standIn := fmt.Appendf(nil, `%s"metadata":{"name":%s}}`, passedOverType, jsonval.Encode(file))
	return spec.Manifest{Path: file, Data: standIn}
}

func isPassedOver(content spec.Manifest) bool {
	return bytes.HasPrefix(content.Data, []byte(passedOverType))
}

// findPassedOver names those files in every report, since one of them may have been meant as a manifest.
func (b *Bundle) findPassedOver(objects []Object) {
	var files []string
	for _, object := range objects {
		if isPassedOver(spec.Manifest{Data: object.JSON}) {
			files = append(files, object.Name)
		}
	}
	if len(files) == 0 {
		return
	}

	b.Findings = append(b.Findings, spec.Finding{
		Kind: spec.FindingStrayFile, Status: spec.StatusPass,
		Message: fmt.Sprintf("passed over %s with nothing to install: %s",
			wording.Count(len(lists.Distinct(files)), "file"), strings.Join(lists.Distinct(files), ", ")),
	})
}
