package manifest

import (
	"context"
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// Snapshot returns the suite with the bytes of each file, and the output of each
// command, in place of its manifests. A command then runs once, and every later
// reader sees the same objects, under the same file names and lines.
//
// An entry that fails is left as it is, for the engine to report with its target.
func Snapshot(ctx context.Context, suite *spec.Suite) *spec.Suite {
	frozen := map[string][]spec.Manifest{} // so that targets which share an entry share its bytes

	snapshot := *suite
	snapshot.Targets = slices.Clone(suite.Targets)

	for i, target := range suite.Targets {
		var entries []spec.Manifest
		for _, entry := range target.Manifests {
			if entry.Data != nil {
				entries = append(entries, entry)
				continue
			}

			key := fmt.Sprintf("%q %q %q", target.Dir, entry.Path, entry.Command)
			if frozen[key] == nil {
				frozen[key] = freeze(ctx, target.Dir, entry)
			}
			entries = append(entries, frozen[key]...)
		}
		snapshot.Targets[i].Manifests = entries
	}

	return &snapshot
}

// freeze returns entries with Data that [Read] takes as it does the entry, or else the entry itself.
func freeze(ctx context.Context, dir string, entry spec.Manifest) []spec.Manifest {
	contents, err := contentsOf(ctx, dir, entry)

	// A folder may hold an empty file, which would be a mistake as an entry of its own.
	if len(contents) > 1 {
		contents = lists.Filter(contents, func(content spec.Manifest) bool {
			return isPassedOver(content) || holdsManifests(content)
		})
	}

	if err != nil || len(contents) == 0 {
		return []spec.Manifest{entry}
	}
	return contents
}
