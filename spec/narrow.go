package spec

import (
	"errors"
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/wording"
)

// Filter returns a suite with the cases that keep accepts. It is partial if that leaves any out.
func (s *Suite) Filter(keep func(Case) bool) *Suite {
	filtered := *s
	filtered.Cases = lists.Filter(s.Cases, keep)
	filtered.Partial = s.Partial || len(filtered.Cases) < len(s.Cases) || len(s.Cases) == 0

	return &filtered
}

// Shard returns one of several parts of the suite, counted from 1. The cases are
// dealt out in turn, so that the parts are of one size. It is an error if the
// part has no case.
func (s *Suite) Shard(part, parts int) (*Suite, error) {
	if part < 1 || part > parts {
		return nil, fmt.Errorf("shard %d/%d does not exist; count the parts from 1", part, parts)
	}
	if part > len(s.Cases) {
		return nil, fmt.Errorf("shard %d/%d holds no case, since there are only %d; use fewer shards",
			part, parts, len(s.Cases))
	}

	shard := *s
	shard.Cases, shard.Partial = nil, s.Partial || parts > 1
	for i, c := range s.Cases {
		if i%parts == part-1 {
			shard.Cases = append(shard.Cases, c)
		}
	}

	return &shard, nil
}

// Select returns the suite with only the named targets, in the suite's order,
// and with only the gaps and waivers that are about them.
func (s *Suite) Select(names ...string) (*Suite, error) {
	if len(names) == 0 {
		return nil, errors.New("no target is selected; name at least one")
	}
	for _, name := range names {
		if !slices.Contains(s.targetNames(), name) {
			return nil, s.noSuchTarget(Position{}, name)
		}
	}

	selected := *s
	selected.Targets = lists.Filter(s.Targets, func(target Target) bool { return slices.Contains(names, target.Name) })
	selected.TargetsLeftOut = s.TargetsLeftOut || len(selected.Targets) < len(s.Targets)
	selected.BaselineLeftOut = s.BaselineLeftOut || !slices.Contains(names, s.Targets[0].Name)

	// A crash is the only thing that a gap can say of a target without the baseline.
	selected.Gaps = lists.Filter(s.Gaps, func(gap Gap) bool {
		return slices.Contains(names, gap.Target) && (gap.Kind == KindCrash || !selected.BaselineLeftOut)
	})
	selected.Waivers = lists.Filter(s.Waivers, func(waiver Waiver) bool {
		return waiver.Target == "" || slices.Contains(names, waiver.Target)
	})

	return &selected, nil
}

// Against returns the suite with its baseline and one candidate, named "against",
// which is made of the manifests.
func (s *Suite) Against(manifests ...Manifest) (*Suite, error) {
	const name = "against"

	if err := s.validate(); err != nil {
		return nil, err
	}
	if s.Targets[0].Name == name {
		return nil, errors.New("the new target is named against, and the baseline has that name; rename the baseline")
	}
	for _, manifest := range manifests {
		if manifest.Data != nil || len(manifest.Command) > 0 {
			continue
		}
		if _, err := (source.Files{}).Expand(manifest.Path); err != nil {
			return nil, err
		}
	}

	narrowed, err := s.Select(s.Targets[0].Name)
	if err != nil {
		return nil, err
	}

	// The new target has no webhook, so it can keep a conversion webhook only as the others do.
	strips := slices.ContainsFunc(s.Targets, func(target Target) bool { return target.StripConversion })

	narrowed.Targets = append(narrowed.Targets, Target{Name: name, Manifests: manifests, StripConversion: strips})
	return narrowed, nil
}

func (s *Suite) targetNames() []string {
	return lists.Map(s.Targets, func(target Target) string { return target.Name })
}

func (s *Suite) noSuchTarget(at Position, name string) error {
	return at.errorf("no target is named %q; %s", name, wording.Suggest(name, s.targetNames()))
}
