// Package counters builds a webhook's program with Go's own coverage, and says which places of a catalog ran in a call.
//
//	Find ── Program ── Build ── Binary ── Command ── Probe ── Connect ── Meter ── Begin … End ── Counts
//
// Go writes counters to a file only as a program ends. So [Program.Build] adds one file to package main, by an
// overlay, which hands them over on request through two pipes that the process inherits. Nothing is written to the
// program's own tree, and its arguments and environment have no trace of this.
//
// Counters belong to the whole process, and only ever rise. A [Meter] reads them
// as each call begins and ends. The difference is what ran in it.
//
// The errors of this package are clauses for [gosource.Source.Unseen], and the same on every run.
package counters
