package gosource

import (
	"cmp"
	"slices"
)

// Catalog is what admission can reach in a program's source. Its lists are referred
// to by index, and all but Blocks are in the order of their places.
type Catalog struct {
	Rejections []Rejection
	Branches   []Branch
	Handoffs   []Handoff
	// Blocks are places within the blocks that guards lead into. They show how close a request got to a rejection.
	Blocks []Place
	// Files has the text of each file that holds a rejection, a branch or a handoff.
	Files map[string]string
}

// Counted returns the places whose counters stand for the rejections, and then for the branches.
func (c *Catalog) Counted() []Place {
	var places []Place
	for _, rejection := range c.Rejections {
		places = append(places, *cmp.Or(rejection.MadeAt, &rejection.Place))
	}
	for _, branch := range c.Branches {
		places = append(places, branch.Place)
	}
	return places
}

// Packages returns those that need counters, in order. Blocks add none.
func (c *Catalog) Packages() []string {
	var packages []string
	for _, place := range c.Counted() {
		packages = append(packages, place.Package)
	}

	slices.Sort(packages)
	return slices.Compact(packages)
}

// Place is a point in the source, as the file on disk has it.
type Place struct {
	// Package is an import path, and File an absolute path.
	Package, File string
	// Line and Column count from 1; a column is a byte.
	Line, Column int
	// Function is the one that is declared around it, such as "validate" or "Kiln.validate".
	Function string
}

// Rejection is a place that makes an error with which a request may be refused.
type Rejection struct {
	Place
	// Message is for people. What is only known at run time stands as a verb, such as %s.
	Message string
	// Says are constant pieces of text, each of which is in any error that it makes. There may be none.
	Says []string
	// Follows are the rejections whose error leads here, to be wrapped or replaced. Beside one of
	// those it is no second fault.
	Follows []int
	// MadeAt is nil for a rejection with a block of its own. Otherwise it is the place whose counter stands for it, and
	// only Says tell whether it ran: the inside of a helper such as require(ok, "…"), or a block that others run too.
	MadeAt *Place
	// Routes are a few of the ways that lead here.
	Routes []Route
}

// Branch is a block of a mutating webhook that only some requests run. Its place is within the block.
type Branch struct {
	Place
	// Condition is the source of what leads into it, such as `if spec.Size == 0`, which starts at ConditionLine.
	Condition     string
	ConditionLine int
	// LastLine is the one on which the block's last statement ends.
	LastLine int
}

// LiesIn reports whether a branch is within the block of another.
func (b Branch) LiesIn(outer Branch) bool {
	return b.File == outer.File && b.ConditionLine >= outer.Line && b.LastLine <= outer.LastLine
}

// Handoff is a call that leaves validation to a package outside the source, so that its rejections are not listed.
type Handoff struct {
	Place
	// To is that package's import path.
	To string
	// Standard says that it is one of Go's own, which no source can take in.
	Standard bool
}

// Counts say how often each of a catalog's places ran, by index. One that did not run is absent.
type Counts struct {
	Rejections, Branches, Blocks map[int]int
}

// Source is a catalog, or why there is none.
type Source struct {
	Catalog *Catalog
	// Unseen completes the sentence "its Go source was not read, since …".
	Unseen string
}
