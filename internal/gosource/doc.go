// Package gosource is what unhook knows of a webhook's Go source, as plain data.
//
// A [Catalog] lists the places in the source that reject a request, and the branches that mutate one.
// Package scan makes it, from types alone. Package counters builds the program with Go's coverage, and
// says which of those places ran in one call. [Catalog.Trace] holds that against the call's answer, and
// gives a [Trail]: which rejections refused the request, and whether one did so alone.
//
//	go run ./cmd ─┬─ scan ────── Catalog ─┐
//	              └─ counters ── Counts ──┴─ Trail
//
// Package spec judges the trails of all cases, and gives each rejection its status.
//
// A rejection also has its [Route]s: what a request needs to get there. A trail says which of their
// guards were passed. They steer a hunt, and have no bearing on any status.
package gosource
