package report

import (
	"cmp"
	"maps"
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

// joinedSource tells each count and each mark once, and says on which versions it holds, unless that is all.
func joinedSource(table *matrix.Table) document.Source {
	joined := document.Source{Legend: map[string]string{}, Files: map[string]string{}}
	sources := map[*spec.Report]document.Source{}
	for _, run := range table.Runs {
		source := describe.RunOf(run.Report, false).Source()
		sources[run.Report] = source

		maps.Copy(joined.Legend, source.Legend)
		maps.Copy(joined.Files, source.Files)
		if joined.Lists == nil {
			joined.Lists = slices.Clone(source.Lists)
		}
	}

	counts := overVersions(table.Runs, func(report *spec.Report) []string { return sources[report].Counts })
	for _, count := range counts {
		if len(count.versions) < len(table.Runs) {
			count.what = "on " + count.when() + ": " + count.what
		}
		joined.Counts = append(joined.Counts, count.what)
	}

	for i := range joined.Lists {
		joined.Lists[i].Marks = joinedMarks(table.Runs, func(report *spec.Report) []document.Mark {
			if len(sources[report].Lists) == 0 {
				return nil
			}
			return sources[report].Lists[i].Marks
		})
	}
	return joined
}

// joinedMarks links each mark to its case on the newest version that has the mark.
func joinedMarks(runs []matrix.Run, marksOf func(*spec.Report) []document.Mark) []document.Mark {
	marks := lists.Map(overVersions(runs, marksOf), func(seen sighting[document.Mark]) document.Mark {
		mark := seen.what
		mark.Evidence.Part = seen.versions[len(seen.versions)-1]
		if len(seen.versions) < len(runs) {
			mark.Only = seen.when()
		}
		return mark
	})

	slices.SortStableFunc(marks, func(a, b document.Mark) int {
		return cmp.Or(cmp.Compare(a.Position.File, b.Position.File), cmp.Compare(a.Position.Line, b.Position.Line))
	})
	return marks
}
