package source

import (
	"cmp"
	"errors"
	"slices"
)

// Error is a mistake in a file.
type Error struct {
	Position
	Err error
}

func (e *Error) Error() string {
	if e.File == "" {
		return e.Err.Error()
	}
	return e.String() + ": " + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// Flatten returns the single errors inside joined ones.
func Flatten(errs ...error) []error {
	var flat []error
	for _, err := range errs {
		if joined, ok := err.(interface{ Unwrap() []error }); ok {
			flat = append(flat, Flatten(joined.Unwrap()...)...)
		} else if err != nil {
			flat = append(flat, err)
		}
	}
	return flat
}

// PositionOf returns where a mistake is, if it says.
func PositionOf(err error) Position {
	if placed, ok := errors.AsType[*Error](err); ok {
		return placed.Position
	}
	return Position{}
}

// Sorted joins mistakes in the order of their places, each once.
func Sorted(errs ...error) error {
	flat := Flatten(errs...)
	slices.SortFunc(flat, func(a, b error) int {
		at, bt := PositionOf(a), PositionOf(b)
		return cmp.Or(cmp.Compare(at.File, bt.File), cmp.Compare(at.Line, bt.Line), cmp.Compare(a.Error(), b.Error()))
	})

	return errors.Join(slices.CompactFunc(flat, func(a, b error) bool { return a.Error() == b.Error() })...)
}
