// Package policytrace installs a target's admission policies on a real server,
// and finds out what they did with a request.
//
// A server tells very little of that: the first failed validation of one policy,
// which it picks at random. It tells nothing of the other failures, of a crash
// under failurePolicy: Ignore, or of which policies matched at all. So unhook
// installs policies of its own beside the target's, and repeats the request for
// them. The verdict is always that of the request under test; a repeat only adds detail.
//
// # Modes
//
// A request carries its mode in userInfo.extra, under unhook/probe. Each policy,
// the target's too, gets one more match condition, on the mode:
//
//	mode             what runs
//	(none)           the target's policies
//	reach            the target's policies, and the reach probes
//	trace-mutations  the condition probes
//	trace|…          the target's mutating policies, and the tracing copies
//	trace-list       the ordering copies, which all crash
//	trace-order|…    the ordering copies that it lists, and the target's validating policies
//	system           the readiness and parameter probes
//
// # Which policies were reached
//
// A reach probe is a validating policy that matches what one of the target's
// does, and only warns. [Tracer.Send] makes the request under test in reach
// mode, notes those warnings, and removes them.
//
// A mutating policy's match conditions may no longer hold once it has mutated, so
// its reach probe leaves them out. They go to a condition probe: a mutating
// policy whose patch always fails. Its denial of a repeat shows that they held.
//
// # Which validations failed
//
// A tracing copy stands for one binding of a validating policy. It always denies,
// its messages start with the id of the validation, and it skips whatever ids the
// mode lists. So each repeat shows one more failure. If validations 1 and 3 of
// copy 0 fail, there are three repeats:
//
//	trace|                      denied: "#0.1 too hot"
//	trace|#0.1|#0.0|            denied: "#0.3 no fuel"
//	trace|#0.1|#0.0|#0.3|#0.2|  accepted
//
// Warnings would show many failures at once, but the server cuts them, and drops
// those that hold a line break.
//
// A mutating policy that ignores its crashes has a strict copy, which takes its
// place in these repeats until the copy's crash has been seen.
//
// # Whether the order of mutating policies matters
//
// A server shuffles its mutating policies whenever it loads them, and nothing can
// ask for an order. So each binding that may share a request with another has many
// ordering copies, which the server shuffles too. In trace-list mode they all crash,
// and the causes of the denial show the server's order, such as
//
//	a a b a b b a
//
// A repeat that lists the first and third runs a before b, and one that lists the
// third and fourth runs b before a. Reinvocation and validation are the server's own.
//
// # When the server is ready
//
// A policy's status stays empty without a controller manager. So a readiness
// probe of each kind is created last, and polled until it answers. A parameter
// probe answers with the resourceVersion at which the policies see a parameter.
package policytrace
