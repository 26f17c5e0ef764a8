package hunt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/document/describe"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// Untried is the fields of one kind of which a hunt shows little. Only requests that got past
// the schema count. A field stands for all that is beneath it, and is in one list at most.
type Untried struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	// NeverSet holds the fields that no request had.
	NeverSet []string `json:"neverSet,omitempty"`
	// NeverAccepted holds those with which the baseline accepted no request, so that one rule may hide others.
	NeverAccepted []string `json:"neverAccepted,omitempty"`
	// NeverUpdated holds those that no update added, removed or changed.
	NeverUpdated []string `json:"neverUpdated,omitempty"`
}

// untried returns [Report.Untried].
func (s *search) untried() []Untried {
	others := lists.Filter(s.hunted, func(kind *shape.Kind) bool { return !s.world.IsWatched(kind) })

	var all []Untried
	for _, kind := range append(lists.Filter(s.hunted, s.world.IsWatched), others...) {
		fields := s.generator.Untried(kind)
		if len(slices.Concat(fields.NeverSet, fields.NeverAccepted, fields.NeverUpdated)) > 0 {
			all = append(all, Untried{
				APIVersion: kind.APIVersion, Kind: kind.Name,
				NeverSet: fields.NeverSet, NeverAccepted: fields.NeverAccepted, NeverUpdated: fields.NeverUpdated,
			})
		}
	}
	return all
}

// finding says it in one line.
func (u Untried) finding() spec.Finding {
	const maxFields = 2

	var parts []string
	add := func(what string, fields []string) {
		named, omitted := describe.Abridge(fields, maxFields)
		switch part := what + " " + strings.Join(named, ", "); {
		case omitted > 0:
			parts = append(parts, fmt.Sprintf("%s and %d more", part, omitted))
		case len(named) > 0:
			parts = append(parts, part)
		}
	}

	add("no request had", u.NeverSet)
	add("no accepted request had", u.NeverAccepted)
	add("no update changed", u.NeverUpdated)

	version := u.APIVersion[strings.IndexByte(u.APIVersion, '/')+1:]
	return spec.Finding{
		Kind: spec.FindingUntried, Status: spec.StatusPass,
		Message: fmt.Sprintf("%s %s: %s; allow more tries, or add a case", u.Kind, version, strings.Join(parts, "; ")),
	}
}
