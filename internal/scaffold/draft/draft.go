// Package draft has what each part of init hands back: files to write, and things to tell the user.
package draft

import (
	"fmt"

	"github.com/unhook/unhook/internal/lists"
)

// File is one to write. Its path is within the project, with slashes.
type File struct{ Path, Content string }

// Notes are what the user is told, a line each. A line is said once, however often it is noted.
type Notes struct {
	// Found and LeftOut finish the sentences "init found…" and "init left out…". LeftOut says why.
	Found, LeftOut []string
	// Guessed has each choice that the project did not settle, and Next what the user must do.
	Guessed, Next []string
}

// Find notes something that the suite is made from.
func (n *Notes) Find(format string, args ...any) { n.Found = with(n.Found, format, args) }

// LeaveOut notes something that is not in the suite, and why.
func (n *Notes) LeaveOut(format string, args ...any) { n.LeftOut = with(n.LeftOut, format, args) }

// Guess notes a choice that may be wrong.
func (n *Notes) Guess(format string, args ...any) { n.Guessed = with(n.Guessed, format, args) }

// Advise notes a step for the user.
func (n *Notes) Advise(format string, args ...any) { n.Next = with(n.Next, format, args) }

func with(lines []string, format string, args []any) []string {
	return lists.Distinct(append(lines, fmt.Sprintf(format, args...)))
}
