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

// String returns file:line, or the file alone.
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
