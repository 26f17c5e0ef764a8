package wording_test

import (
	"testing"

	"github.com/unhook/unhook/internal/wording"
)

func TestSuggest(t *testing.T) {
	const all = "use one of: name, note, oldObject"

	for _, test := range []struct{ name, word, want string }{
		{"two letters swapped", "anme", `did you mean "name"?`},
		{"another case", "OLDOBJECT", `did you mean "oldObject"?`},
		{"the nearest of two", "nots", `did you mean "note"?`},
		{"the first of two as near", "nate", `did you mean "name"?`},
		{"three edits in a long word", "object", `did you mean "oldObject"?`},
		{"two edits in a short word", "no", all},
		{"nothing near", "warnings", all},
	} {
		if got := wording.Suggest(test.word, []string{"name", "note", "oldObject"}); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}
