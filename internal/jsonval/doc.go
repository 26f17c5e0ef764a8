// Package jsonval reads, edits and compares JSON without changing what it does not touch: numbers keep their
// spelling, and absent, null and empty stay distinct.
//
// # Values
//
// JSON has two forms here. As bytes, it is what requests and outcomes hold. As a [Value], it is a tree of [Map],
// [List] and scalars, in which a number is a json.Number, so that 9223372036854775807 is not rounded. [Decode] and
// [Encode] go between the two. [Absent] is the value of a place that holds nothing.
//
// No function changes a value that it is given. [Set] copies what lies on the way to the change and shares the rest,
// so many variants of one object are cheap, and safe to read from several goroutines.
//
// # Paths and fields
//
// A [Path] leads to a place, step by step. A field is a path as text, such as spec.taints[0].key: what a server puts
// in an error, and a person in a case or a gap. [Path.String] and [ParsePath] go between the two.
//
// Servers do not escape keys, so labels.example.com/team may be one key or two. A field that came from a server is
// therefore matched as text, by [Within], [At] and [Path.Matches].
//
// # Comparing
//
// [Equal] asks whether two values are spelled alike, and [Equivalent] whether they mean the same, as 10 and 10.0 do.
// [Diff] lists where two stored objects are not equivalent, and [Lacking] where one lacks what a case expects.
//
// # Patches
//
// [Merge] and [Patch] apply the two kinds of patch that a case may hold. [PatchBetween] makes one.
package jsonval
