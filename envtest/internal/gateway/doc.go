// Package gateway stands between a webhook's program and the API server. It keeps the
// program's writes from outliving a case, and proves that the program's caches are current.
//
// The proof rests on how a cache resumes. When a watch ends, its client opens another
// from the last resourceVersion that it has taken in. So once a watch has been sent a
// write of unhook's, the gateway ends it, and reads the acknowledgement:
//
//	program: watch kilns from 40
//	gateway: ADDED kiln "a" at 41, and the end of the watch
//	program: watch kilns from 41
//
// A program that cannot decode the kiln never sends the last line. It falls silent, or
// lists the kilns again and again without watching them, and [Gateway.AwaitCaches] fails.
//
// A plain get or list is made a consistent one, but the program may keep the answer: it may load
// its settings once, or poll. [Gateway.Missed] tells what has changed since. A program that reads
// again when a call is repeated keeps nothing, and needs no proof; see [Gateway.LearnHabits].
package gateway
