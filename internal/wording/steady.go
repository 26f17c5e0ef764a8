package wording

import "regexp"

// fleeting is what a program may print otherwise on each call: an address in memory or
// on loopback, a UID, or the time of day as Go's clock gives it.
var fleeting = regexp.MustCompile(`\b0x[0-9a-f]{6,}\b|\b127\.0\.0\.1:\d+|` +
	`\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|` +
	`\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d| [+-]\d{4} \w+)?(?: m=[+-][\d.]+)?`)

// Steady cuts a message where it may differ between two answers to one request, and returns the other parts.
func Steady(message string) []string { return fleeting.Split(message, -1) }
