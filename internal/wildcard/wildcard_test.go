package wildcard_test

import (
	"testing"

	"github.com/unhook/unhook/internal/wildcard"
)

func TestMatch(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"a/b [1]?", "a/b [1]?"}: true, {"*", ""}: true, {"a*c*e", "a/bcde"}: true,
		{"a", "ab"}: false, {"a*a", "a"}: false, {"*b", "ba"}: false,
	} {
		if got := wildcard.Match(pair[0], pair[1]); got != want {
			t.Errorf("Match(%q, %q) = %t", pair[0], pair[1], got)
		}
	}
}
