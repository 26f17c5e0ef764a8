package scan

import (
	"context"
	"errors"
	"fmt"

	"github.com/unhook/unhook/internal/gosource"
)

// ErrNoPackage is a pattern that matches no package of the program, which is the suite's mistake.
var ErrNoPackage = errors.New("matches no package of the program")

// Read returns the catalog of those of a program's packages that match the patterns.
func Read(ctx context.Context, command gosource.Command, patterns []string) (catalog *gosource.Catalog, err error) {
	packages, err := list(ctx, command)
	if err != nil {
		return nil, err
	}
	if err := choose(packages, command.Dir, patterns); err != nil {
		return nil, err
	}

	// The libraries that read Go panic at what they do not know, such as a newer release's syntax.
	defer func() {
		if cause := recover(); cause != nil {
			catalog, err = nil, fmt.Errorf("analyzing the program: %v", cause)
		}
	}()

	program, err := load(ctx, packages)
	if err != nil {
		return nil, err
	}

	flow := newFlow(ctx, newAdmission(newGraph(program)))
	catalog = flow.catalog(ctx)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case flow.steps > maxSteps:
		return nil, errors.New("its errors take more paths than can be followed")
	}
	return catalog, nil
}
