// Package scan lists the rejections in a webhook's Go source.
package scan

import (
	"context"
	"errors"

	"github.com/unhook/unhook/internal/gosource"
)

// ErrNoPackage is a pattern that matches no package of the program, which is the suite's mistake.
var ErrNoPackage = errors.New("matches no package of the program")

// Read returns the catalog of those of a program's packages that match the patterns.
func Read(_ context.Context, _ gosource.Command, _ []string) (*gosource.Catalog, error) {
	return nil, errors.ErrUnsupported
}
