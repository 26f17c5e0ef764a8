// Package hookmain writes a main that serves an operator's webhooks, and runs nothing else of it.
//
// The new main is made of the old one's own statements:
//
//  1. The operator's way from main to its webhooks is laid flat, as one list of steps. A function
//     that sets up webhooks alone is one step; one that sets up controllers too is opened (trace, search, branches).
//  2. The steps that register webhooks are kept. So is each step that writes a variable which a kept
//     step reads, or a package's variable which the webhooks read, such as a feature gate (slice).
//  3. The kept steps are written out (step, rewrite, globals) in a frame that makes the manager or knative's
//     server, on loopback (frame). What cannot be imported is copied.
//  4. The result is type-checked. A step that fails is left out, and the rest is sliced again (check).
//
// A step that would start a controller or use the network is refused. A variable that only such a step
// gives has its zero value. That, and each step left out, is told to the user and stands in the file.
package hookmain
