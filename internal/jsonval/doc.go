// Package jsonval reads, edits and compares JSON without changing what it does not
// touch: numbers keep their spelling, and absent, null and empty stay distinct.
package jsonval
