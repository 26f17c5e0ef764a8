// Package source reads the YAML and JSON files that people write, as kubectl
// would, and keeps the line of everything so that mistakes can be placed.
package source

import (
	"fmt"
	"strconv"
)

// Position is a place in a file. A Line of zero means the whole file.
type Position struct {
	File string
	Line int
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// Errorf returns a mistake found at p.
func (p Position) Errorf(format string, args ...any) error {
	return &Error{Position: p, Err: fmt.Errorf(format, args...)}
}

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
