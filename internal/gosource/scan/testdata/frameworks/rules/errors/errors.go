// Package errors has the shapes of github.com/pkg/errors and go.uber.org/multierr.
package errors

func AppendInto(into *error, err error) bool { return false }

func Errorf(format string, args ...any) error { return nil }
func Wrap(err error, message string) error    { return nil }
