package report

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/document/describe"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/matrix"
)

// sighting is something that the runs on some versions have in common.
type sighting[T comparable] struct {
	what     T
	versions []string
}

func (s sighting[T]) when() string { return strings.Join(s.versions, ", ") }

// overVersions returns each thing that find sees in any run, once.
func overVersions[T comparable](runs []matrix.Run, find func(*spec.Report) []T) []sighting[T] {
	var sightings []sighting[T]
	indexOf := map[T]int{}

	for _, run := range runs {
		for _, what := range lists.Distinct(find(run.Report)) {
			if _, seen := indexOf[what]; !seen {
				indexOf[what], sightings = len(sightings), append(sightings, sighting[T]{what: what})
			}

			sighted := &sightings[indexOf[what]]
			sighted.versions = append(sighted.versions, run.Kubernetes)
		}
	}
	return sightings
}

func notShownOf(report *spec.Report) []spec.Finding { return report.NotShown }

// joinedNotShown says on which versions a line holds, unless that is all. It is nil if no run knows of the section.
func joinedNotShown(table *matrix.Table) []document.Finding {
	if !slices.ContainsFunc(table.Runs, func(run matrix.Run) bool { return run.Report.NotShown != nil }) {
		return nil
	}

	joined := []document.Finding{}
	for _, line := range overVersions(table.Runs, notShownOf) {
		if len(line.versions) < len(table.Runs) {
			line.what.Message = "on " + line.when() + ": " + line.what.Message
		}
		joined = append(joined, describe.Finding(line.what))
	}
	return joined
}
