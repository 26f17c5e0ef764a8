// Package errors has the shape of github.com/pkg/errors.
package errors

func Errorf(format string, args ...any) error { return nil }
func Wrap(err error, message string) error    { return nil }
