package spec

import (
	"fmt"

	"github.com/unhook/unhook/internal/dump"
	"github.com/unhook/unhook/internal/source"
)

// Position is a place in a file. It is zero for what is built in Go.
//
// A type that embeds it prints as file:line with %v, and whole with %+v.
type Position struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// String returns file:line.
func (p Position) String() string { return source.Position(p).String() }

func (p Position) errorf(format string, args ...any) error {
	return source.Position(p).Errorf(format, args...)
}

// Format prints the whole of c for %+v.
func (c Case) Format(state fmt.State, verb rune) { dump.Format(state, verb, c) }

// Format prints the whole of t for %+v.
func (t Target) Format(state fmt.State, verb rune) { dump.Format(state, verb, t) }

// Format prints the whole of g for %+v.
func (g Gap) Format(state fmt.State, verb rune) { dump.Format(state, verb, g) }

// Format prints the whole of g for %+v.
func (g GapUse) Format(state fmt.State, verb rune) { dump.Format(state, verb, g) }

// Format prints the whole of w for %+v.
func (w Waiver) Format(state fmt.State, verb rune) { dump.Format(state, verb, w) }

// Format prints the whole of e for %+v.
func (e Exemption) Format(state fmt.State, verb rune) { dump.Format(state, verb, e) }

// Format prints the whole of e for %+v.
func (e Enforcer) Format(state fmt.State, verb rune) { dump.Format(state, verb, e) }

// Format prints the whole of c for %+v.
func (c CRD) Format(state fmt.State, verb rune) { dump.Format(state, verb, c) }

// Format prints the whole of c for %+v.
func (c CallCount) Format(state fmt.State, verb rune) { dump.Format(state, verb, c) }

// Format prints the whole of r for %+v.
func (r Result) Format(state fmt.State, verb rune) { dump.Format(state, verb, r) }

// Format prints the whole of f for %+v.
func (f Finding) Format(state fmt.State, verb rune) { dump.Format(state, verb, f) }
