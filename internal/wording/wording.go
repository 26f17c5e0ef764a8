// Package wording has the phrases that many messages share.
package wording

import (
	"fmt"
	"strings"

	"github.com/unhook/unhook/internal/lists"
)

// Count returns such as "1 case" or "2 cases".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(lists.Filter(parts, func(part string) bool { return part != "" }), separator)
}
