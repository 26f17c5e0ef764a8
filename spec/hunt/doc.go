// Package hunt searches for the differences between a suite's targets that its
// corpus lacks. It changes the corpus's objects as the schemas and rules suggest,
// and hands each fault back as the smallest change of a valid object.
//
//	report, err := hunt.Run(ctx, suite, inprocess.Engine{}, hunt.Options{Seed: 1, Tries: 5000})
//	...
//	if !report.Status().Holds() { ... }
//
// [Write] renders the report, and [Report.WriteCases] saves its findings as cases.
//
// # How a hunt works
//
// Suppose that a webhook refuses a spec.width over 50, and that the policy which is
// to replace it is registered for creates alone. The corpus has only creates, so it passes.
//
//  1. Read. The targets' schemas are merged into one tree for each kind. Each node of the
//     tree gets the literals of the CEL rules that may read it, so spec.width gets 50.
//  2. Seed. The targets are asked about the corpus. An object that the baseline accepts
//     becomes a host of each field that it has: the place where that field is changed.
//  3. Fill. Fields that no valid object has are added, many at once, and singly where that is
//     refused. After an eighth of the tries this goes on beside the rest.
//  4. Aim. If the webhook's source was read, each rejection has the conditions that lead to it.
//     Up to half of the tries are built to pass those, so a width of 51 is among the first.
//  5. Vary. The other tries are dealt out among strategies. A sweep updates every field, and a single
//     change puts a likely value into a host, such as a width of 49, 50 or 51. A follow-up carries a
//     change that had a new outcome into other requests: 51 was refused, so it is tried in an update,
//     in another version and by another user. A random change combines several of these.
//  6. Learn. Each answer may give a better host, new follow-ups, or more values to try, from
//     the words of a rejection. That all targets refuse a width of 9000 does not show that they draw the
//     line in one place. So small steps are taken from each rule's cleanest refusal.
//  7. Shrink. A request on which the targets differ is split into symptoms, one for each rule
//     that no gap excuses. For each new symptom, all that it does not need is taken out of the
//     request. What is left here is an update of a valid object to a width of 51.
//  8. Group. Symptoms of one rule in one field become one [Finding], whatever their
//     values, kinds and sorts of request.
//
// Steps 4 to 7 repeat in batches of a fixed size. The requests of a batch are asked side
// by side, and learnt from in order. So a seed gives the same findings on any number of cores.
//
// # When a hunt proves nothing
//
// A hunt with no findings passes only if it has no [Report.Problems] either. It is a
// problem if a target's answers do not count, by the rule of [spec.TargetReport.Trust], if
// a gap would excuse anything, or if the baseline accepted nothing. So is a webhook that
// dies or hangs. The hunt then starts the targets again, and goes on without changing that field.
//
// # The code
//
// This package runs the search and watches the targets. Among its internal packages, shape does
// step 1, aim step 4, generate the others up to 6, and triage steps 7 and 8. Package probe holds
// the request that they pass around, and text makes the strings.
package hunt
