package manifest

import (
	"context"
	"fmt"
	"slices"

	"github.com/unhook/unhook/spec"
)

// Snapshot returns the suite with the output of each manifest command in place of
// the command, so that it runs once and every later reader sees the same bytes.
// An entry that fails is left as it is, for the engine to report with its target.
func Snapshot(ctx context.Context, suite *spec.Suite) *spec.Suite {
	snapshot := *suite
	snapshot.Targets = slices.Clone(suite.Targets)
	outputs := map[string][]byte{}

	for i, target := range snapshot.Targets {
		snapshot.Targets[i].Manifests = slices.Clone(target.Manifests)
		for j, entry := range target.Manifests {
			if entry.Data != nil || len(entry.Command) == 0 {
				continue
			}

			key := fmt.Sprintf("%q %q", target.Dir, entry.Command)
			if _, ran := outputs[key]; !ran {
				outputs[key], _ = commandOutput(ctx, target.Dir, entry.Command)
			}
			if outputs[key] != nil {
				snapshot.Targets[i].Manifests[j] = spec.Manifest{Path: entryName(entry), Data: outputs[key]}
			}
		}
	}

	return &snapshot
}
