// Package lists has the operations on slices that package slices lacks.
package lists

import "slices"

// Filter returns the items that keep accepts, in a new slice that is nil if there are none.
func Filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Map returns what convert makes of each item.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Interleave takes one from each list in turn, so that any prefix draws on all of them.
func Interleave[T any](lists ...[]T) []T {
	longest := 0
	for _, list := range lists {
		longest = max(longest, len(list))
	}

	var mixed []T
	for i := range longest {
		for _, list := range lists {
			if i < len(list) {
				mixed = append(mixed, list[i])
			}
		}
	}
	return mixed
}

// Distinct returns the first of each item, in order. Items that are interfaces must hold no map or slice.
func Distinct[T comparable](items []T) []T {
	var distinct []T
	seen := make(map[T]bool, len(items))

	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			distinct = append(distinct, item)
		}
	}
	return distinct
}

// First returns at most n items.
func First[T any](items []T, n int) []T { return slices.Clip(items[:min(n, len(items))]) }

// Pair gives as many wanted items as it can a different found item that fits,
// and returns what is left of both. It moves earlier pairs where that makes
// room: "o" gives up "old" for "slow", if "old" is wanted too.
func Pair[W, F any](wanted []W, found []F, fits func(W, F) bool) (lacking []W, surplus []F) {
	owner := map[int]int{} // from an index of found to one of wanted

	var place func(w int, tried map[int]bool) bool
	place = func(w int, tried map[int]bool) bool {
		for f := range found {
			if tried[f] || !fits(wanted[w], found[f]) {
				continue
			}
			tried[f] = true

			other, taken := owner[f]
			if !taken || place(other, tried) {
				owner[f] = w
				return true
			}
		}
		return false
	}

	for w := range wanted {
		placed := place(w, map[int]bool{})
		if !placed {
			lacking = append(lacking, wanted[w])
		}
	}

	for f := range found {
		if _, taken := owner[f]; !taken {
			surplus = append(surplus, found[f])
		}
	}

	return lacking, surplus
}
