package gosource

import (
	"slices"

	"github.com/unhook/unhook/internal/lists"
)

// Fault is the way that one error took: the rejection that made it, and then those that wrapped or replaced it.
type Fault []int

// Faults takes the rejections that refused a request apart. Each is in at least one fault.
func (c *Catalog) Faults(trail *Trail) []Fault {
	var faults []Fault
	isTaken := func(i int) bool {
		return slices.ContainsFunc(faults, func(fault Fault) bool { return slices.Contains(fault, i) })
	}

	// Rejections that follow each other in a circle have no first, and come last.
	for _, first := range slices.Concat(c.faults(trail.Refused), trail.Refused) {
		if !isTaken(first) {
			faults = append(faults, c.extend(Fault{first}, trail.Refused)...)
		}
	}
	return faults
}

// extend follows an error to its ends. It has several if two callers each wrap it.
func (c *Catalog) extend(fault Fault, refused []int) []Fault {
	follows := func(later, earlier int) bool {
		return later != earlier && slices.Contains(c.Rejections[later].Follows, earlier)
	}
	next := lists.Filter(refused, func(i int) bool {
		return follows(i, fault[len(fault)-1]) && !slices.Contains(fault, i)
	})

	var ends []Fault
	for _, i := range next {
		isFurtherOut := slices.ContainsFunc(next, func(other int) bool { return follows(i, other) })
		if !isFurtherOut {
			ends = append(ends, c.extend(append(slices.Clip(fault), i), refused)...)
		}
	}

	if ends == nil {
		return []Fault{fault}
	}
	return ends
}

// Likeness says how much of a fault's constant text is in a message. Zero is none, or that the fault has none.
func (c *Catalog) Likeness(fault Fault, message string) int {
	likeness := 0
	for _, i := range fault {
		if rejection := c.Rejections[i]; rejection.isTold(message) {
			for _, piece := range rejection.Says {
				likeness += len(piece)
			}
		}
	}
	return likeness
}
