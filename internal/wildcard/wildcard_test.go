package wildcard_test

import (
	"testing"

	"github.com/unhook/unhook/internal/wildcard"
)

func TestMatch(t *testing.T) {
	for _, test := range []struct {
		name, pattern, text string
		want                bool
	}{
		{"only * is special", "a/b [1]?", "a/b [1]?", true},
		{"* may be nothing", "*", "", true},
		{"* crosses a slash", "a*c*e", "a/bcde", true},
		{"a prefix is not enough", "a", "ab", false},
		{"two parts cannot share a letter", "a*a", "a", false},
		{"the parts keep their order", "*b*a*", "ab", false},
		{"the last part ends the text", "*b", "ba", false},
	} {
		if got := wildcard.Match(test.pattern, test.text); got != test.want {
			t.Errorf("%s: Match(%q, %q) = %t", test.name, test.pattern, test.text, got)
		}
	}
}
