package triage

import (
	"regexp"
	"slices"
	"strings"
)

// This file has the searches for less: fewer items, a shorter string, a smaller number.

// thin drops as many items as it can: all at once, then by halves, the later first.
// So its tries grow with the number of items that are needed, and hardly with the others.
func thin[T any](items []T, drop func([]T) bool) {
	// After so many failures in a row, it is the number of items that matters.
	const maxFailures, few = 24, 3

	failures := 0
	var visit func(part []T)
	visit = func(part []T) {
		switch {
		case len(part) == 0 || failures >= maxFailures:
			return
		case drop(part):
			failures = 0
			return
		}
		failures++

		size := (len(part) + 1) / 2
		if len(part) <= few {
			size = 1
		}
		if size < len(part) {
			for _, smaller := range slices.Backward(slices.Collect(slices.Chunk(part, size))) {
				visit(smaller)
			}
		}
	}
	visit(items)
}

var hugeNumber = regexp.MustCompile(`\d{7,}`)

// shorten takes a huge number out of a string, and the middle out of a long one. A short near miss
// reads best as it is. holds tries a string, and the last one for which it is true stays.
func shorten(s string, holds func(string) bool) {
	const readable, shortest = 48, 4

	if small := hugeNumber.ReplaceAllString(s, "1"); small != s {
		kept := holds(small)
		if kept {
			s = small
		}
	}

	runes := []rune(s)
	if len(runes) <= readable {
		return
	}

	cutTo := func(length int64) bool {
		head, tail := runes[:(length+1)/2], runes[int64(len(runes))-length/2:]
		return holds(string(head) + string(tail))
	}
	if cutTo(shortest) {
		return
	}

	// A run of one character can matter only by its length, so its exact bound is sought.
	isOneCharacter := strings.Count(s, s[:1]) == len(s)
	if !isOneCharacter && cutTo(readable/2) {
		return
	}
	bisect(shortest, int64(len(runes)), cutTo)
}

// approach seeks the number nearest to goal that holds, as start does. The last one that holds is the result.
func approach(goal, start int64, holds func(int64) bool) {
	// Between numbers of one sign, no distance overflows.
	if (goal < 0) != (start < 0) {
		goal = 0
		if holds(0) {
			return
		}
	}

	away := int64(1)
	if start < goal {
		away = -1
	}
	if start == goal || !holds(start-away) {
		return // start is at a bound already
	}

	// Most bounds are small, so growing steps from the goal find them sooner than halving from a huge start.
	for step := int64(1); step > 0 && step < (start-goal)*away; step *= 4 {
		if holds(goal + away*step) {
			start = goal + away*step
			break
		}
	}
	bisect(goal, start, holds)
}

// bisect closes in from good, which holds, toward bad, which is taken not to.
func bisect(bad, good int64, holds func(int64) bool) {
	for {
		middle := bad + (good-bad)/2
		switch {
		case middle == bad || middle == good:
			return
		case holds(middle):
			good = middle
		default:
			bad = middle
		}
	}
}
