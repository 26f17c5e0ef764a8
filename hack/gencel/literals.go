package main

import (
	"slices"
	"strings"
)

// joinLiterals turns 'a' + 'b' into 'ab', and [1] + [2] into [1, 2].
func joinLiterals(expression string) string {
	ts := tokenize(expression)
	for start := 0; start < len(ts); {
		joined, end := joinedAt(ts, start)
		if end < 0 {
			start++
			continue
		}
		ts = slices.Replace(ts, start, end+1, tokenize(joined)...)
	}

	return ts.String()
}

// joinedAt returns the sum of two literals of which the first is at start, and the
// index at which the second ends. The index is -1 if there is no such sum.
func joinedAt(ts tokens, start int) (joined string, end int) {
	leftEnd := literalEnd(ts, start)
	if leftEnd < 0 || ts.at(ts.next(leftEnd)) != "+" {
		return "", -1
	}

	rightStart := ts.next(ts.next(leftEnd))
	end = literalEnd(ts, rightStart)
	if end < 0 || ts[start][0] != ts[rightStart][0] {
		return "", -1
	}

	// In 'a' + 'b'.trim() and [1] + [2][0], the second literal is not what is added.
	if after := ts.at(ts.next(end)); after == "." || after == "[" {
		return "", -1
	}

	left, right := ts[start:leftEnd+1].String(), ts[rightStart:end+1].String()
	left, right = left[:len(left)-1], right[1:]
	if ts[start] == "[" {
		return strings.TrimRight(left, " \n") + ", " + strings.TrimLeft(right, " \n"), end
	}

	return left + right, end
}

// literalEnd returns the index at which a string in single quotes, or a list that is
// not empty, ends. It is -1 if neither starts at start.
func literalEnd(ts tokens, start int) int {
	// A bracket that follows an operand, as in a[0], is an index.
	before := ts.at(start - 1)
	startsOperand := before == "" || isSpace(before) || isOpening(before)

	switch {
	case startsOperand && strings.HasPrefix(ts.at(start), "'"):
		return start
	case startsOperand && ts.at(start) == "[":
		if items, end := ts.enclosed(start); len(items) > 0 {
			return end
		}
	}

	return -1
}
