// Package webhook runs a target's webhook, and stands between it and the API
// server, so that every call is counted and every failure is seen.
//
//	API server → Relay → Backend → a command, a URL or an http.Handler
//
// A [Backend] is the target's own webhook. [Start] gives a command a private folder,
// a certificate and a kubeconfig, and waits until it serves. [StartStandalone] does
// so for an engine that has no API server to offer it.
//
// A [Relay] is what the API server calls: [Relay.Redirect] points every registration
// at it. The server tells a client of one webhook's refusal at most, and not which
// webhooks it called. So a request carries the id of a [Trace] in its user's extra
// information, and the relay notes there what each webhook did.
//
// The relay stands in for the server's side of a call too. It posts the review with the
// server's own client, as that of a real request, and keeps the time limit through package
// pace. It checks the answer as the server will, and adds the stack to the failure of a panic.
//
// If a target's source is to be read, a [Build] puts a binary with counters in place of its `go run`.
// Its calls then take turns, and [Relay.Trail] says what a request ran in it.
package webhook
