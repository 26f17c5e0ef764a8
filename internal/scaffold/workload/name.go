package workload

import (
	"regexp"
	"slices"
	"strings"
)

// name is the words of a flag's or a variable's name, in lower case: tlsCertFile, tls-cert-file and TLS_CERT_FILE
// have the same. Its methods take a set of words as one string, with spaces between them.
type name []string

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)
	// joined matches two words that are often written as one, as in certfile.
	joined = regexp.MustCompile(`\b(tls|cert|key)(cert|key|file|dir|path)\b`)
	word   = regexp.MustCompile(`[a-z0-9]+`)
)

func nameOf(written string) name {
	spaced := strings.ToLower(wordStart.ReplaceAllString(written, "$1$3 $2$4"))
	spaced = strings.Join(word.FindAllString(spaced, -1), " ")

	return strings.Fields(joined.ReplaceAllString(spaced, "$1 $2"))
}

func among(set string) func(string) bool {
	words := strings.Fields(set)
	return func(word string) bool { return slices.Contains(words, word) }
}

// has reports whether any of the name's words is in the set.
func (n name) has(set string) bool { return slices.ContainsFunc(n, among(set)) }

// hasOnly reports whether all of the name's words are in the set.
func (n name) hasOnly(set string) bool {
	isAmong := among(set)
	return len(n) > 0 && !slices.ContainsFunc(n, func(word string) bool { return !isAmong(word) })
}

func (n name) endsIn(set string) bool { return len(n) > 0 && among(set)(n[len(n)-1]) }

// These sets start and end with a space, so that they can be added together.
const (
	webhookWords = " webhook webhooks admission "
	// serverWords say no more than that an option is about the program's main server.
	serverWords = webhookWords + " server serving serve web http https secure tls ssl "
	debugWords  = " pprof profile profiler profiling debug "
	asideWords  = debugWords + ` metric metrics monitoring telemetry diagnostics stats status
		health healthz healthcheck probe probes ready readyz readiness live livez liveness `
)

// isAside reports whether the name is about a server that runs beside the webhook's.
func (n name) isAside() bool { return n.has(asideWords) }
