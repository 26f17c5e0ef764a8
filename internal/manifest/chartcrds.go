package manifest

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// findChartCRDs is for a target with no webhook. `helm upgrade` leaves alone what comes from a chart's crds
// folder, so the release that deletes the webhook would leave the old CRD behind, without its new rules.
func (b *Bundle) findChartCRDs() {
	for _, crd := range b.CRDs {
		if !crd.inChartCRDs {
			continue
		}

		hasRules := false
		crdschema.Walk(crd.Value, func(node *crdschema.Node) { hasRules = hasRules || len(node.Rules()) > 0 })
		if hasRules {
			b.addFinding(spec.FindingUpgrade, spec.StatusPass, crd.Object, "is in a chart's crds folder, "+
				"so helm upgrade does not install its rules; apply it before the release that removes the webhook")
		}
	}
}

// crdsSource is helm's note of a file in a crds folder, and not of one in templates/crds.
var crdsSource = regexp.MustCompile(`^# Source: (?:[^/]+/(?:charts/[^/]+/)*)?crds/`)

// isInChartCRDs reports whether an object of a file, or of helm's output, comes from a chart's crds folder.
func isInChartCRDs(content spec.Manifest, object source.Node) bool {
	if len(content.Command) > 0 {
		return crdsSource.Match(sourceNote(content.Data, object.Position().Line))
	}

	file, _ := filepath.Abs(content.Path) // with no working folder, there is no chart
	return slices.ContainsFunc(foldersAbove(file), func(folder string) bool {
		if filepath.Base(folder) != "crds" {
			return false
		}
		_, err := os.Stat(filepath.Join(filepath.Dir(folder), "Chart.yaml"))
		return err == nil
	})
}

// sourceNote returns the last line above this one in which helm names a file.
func sourceNote(output []byte, line int) (note []byte) {
	number := 1
	for text := range bytes.Lines(output) {
		if number == line {
			break
		}
		if bytes.HasPrefix(text, []byte("# Source: ")) {
			note = text
		}
		number++
	}
	return note
}
