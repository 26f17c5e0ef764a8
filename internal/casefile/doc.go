// Package casefile writes the YAML of case files: new ones with [Write], and changes to those that exist with [Update].
//
// Both write a value in the same way. Text is quoted unless it is sure to read back as itself, and a list or a map
// stays on one line if it is short. Both word an answer with [Answers.Expectation].
//
// # How an answer is worded
//
// Targets tell of one fault in different ways. A webhook names spec.taints[1], where a CRD rule can name only
// spec.taints. So each of the baseline's errors is paired with those of the other targets that tell of the same fault
// (pairs.go), and the case gets what they have in common (shared.go). An error that finds no pair is written as the
// baseline gives it, and the case fails.
//
// # How a file is updated
//
// A person's file must keep its comments, quotes, indentation, line ends and encoding. No YAML encoder keeps them
// all, so Update changes the text itself, in rounds:
//
//  1. Parse the text, and find the cases that do not yet expect what they should (read.go).
//  2. Find the bytes of each value (layout.go).
//  3. Choose the smallest entries and items to drop, add or replace (edit.go).
//  4. Turn those into changes to the text (splice.go), in the style of their surroundings (style.go).
//
// The next round's parse is also the proof of the last. Text is returned only once every case reads back with the
// expectation that it should have and the request that it had, so a fault in the editor is a refusal, and never a
// wrong file. More than one edit is needed only where a change reaches another case through an anchor.
package casefile
