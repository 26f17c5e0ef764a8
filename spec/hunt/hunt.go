package hunt

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// DefaultTries bounds a hunt whose options set no bound.
const DefaultTries = 10000

// Options bound and steer a hunt.
type Options struct {
	// Seed chooses the random changes. The same Seed and Tries give the same
	// findings, on any number of cores.
	Seed uint64
	// Tries is the number of requests to make up. Those of the corpus, and those
	// that shrink a finding, come on top. Zero means DefaultTries, or no bound if Time is set.
	Tries int
	// Time bounds the search, from when the targets have started. Zero means no bound.
	Time time.Duration
	// KeepMatches fills [Report.Matches], at the cost of shrinking them.
	KeepMatches bool
	// Progress, if set, is called with the counts so far, one call at a time.
	Progress func(tries, findings int)
}

// Run hunts until the options' bound is reached or ctx ends. Either way the
// report holds what was found.
//
// The error is for a hunt that cannot start. What goes wrong later is among the
// report's Problems, and makes its status an error.
func Run(ctx context.Context, suite *spec.Suite, engine spec.Engine, options Options) (*Report, error) {
	if options.Tries < 0 || options.Time < 0 {
		return nil, errors.New("a hunt's tries and time cannot be negative")
	}
	if options.Tries == 0 && options.Time == 0 {
		options.Tries = DefaultTries
	}
	if err := checkTargets(suite); err != nil {
		return nil, err
	}

	// The search must read the same manifests as the targets run, also after a restart.
	suite = manifest.Snapshot(ctx, suite)
	suite.ReadSource, suite.MinAccounted = true, 0

	targets, err := startTargets(ctx, suite, engine)
	if err != nil {
		return nil, err
	}
	world, err := readWorld(ctx, suite)
	if err != nil {
		return nil, errors.Join(err, targets.session.Close())
	}

	s := newSearch(targets, world, options)
	s.run(ctx)
	groups := s.ledger.Groups()
	again := s.askAgain(ctx, groups)
	if options.KeepMatches {
		s.report.Matches = s.shrinkMatches(ctx, groups)
	}
	s.stopTargets()

	return s.finish(groups, again), nil
}

func checkTargets(suite *spec.Suite) error {
	if suite.BaselineLeftOut {
		return errors.New("the baseline is left out, so a hunt would compare nothing; select it too")
	}

	for _, target := range suite.Targets {
		if target.Recording != "" {
			return fmt.Errorf("target %s is a recording, which cannot answer a new request; "+
				"hunt in a suite whose targets all run", target.Name)
		}
	}
	return nil
}

func readWorld(ctx context.Context, suite *spec.Suite) (*shape.World, error) {
	var bundles []*manifest.Bundle
	for _, target := range suite.Targets {
		bundle, err := manifest.Load(ctx, target)
		if err != nil {
			return nil, fmt.Errorf("target %s: %w", target.Name, err)
		}
		bundles = append(bundles, bundle)
	}

	return shape.Read(bundles), nil
}
